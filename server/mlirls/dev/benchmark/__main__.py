"""Prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from mlirls.dev.benchmark.timing import PEER, SERVER, Rows, since, timed
from mlirls.dev.benchmark.waits import awkward, first_answers, long_requests
from mlirls.dev.benchmark.workloads import PROBE, PROBE_CHECK, dense_constant, lit_test, many_functions, one_function
from mlirls.dev.client import Client
from mlirls.opt.programs import find_program

_TYPE = PROBE.index("i32")
_ROUNDS_OF_KEYS = 30


class _Session:
    """One document, open and checked to its last line."""

    def __init__(self, client: Client, lines: list[str]) -> None:
        self.client, self.probe = client, lines.index(PROBE)
        start = time.perf_counter()
        self.uri = client.open(lines)
        client.error_lines(self.uri, lambda found: len(lines) - 1 in found)
        self.open_time = since(start)

    def edit(self) -> None:
        """Makes the probe's type wrong, or right again, and waits for the verdict."""
        is_right = self.client.lines[self.uri][self.probe].endswith("i32")
        self.client.replace(self.uri, self.probe, _TYPE, _TYPE + 3, "i64" if is_right else "i32")
        self.client.error_lines(self.uri, lambda found: (self.probe in found) == is_right)

    def type(self, column: int, text: str, replaced: int = 0) -> None:
        self.client.replace(self.uri, self.probe, column, column + replaced, text)
        self.client.error_lines(self.uri)


def _median(work: Callable[[], object]) -> float:
    return statistics.median(timed(work) for _ in range(6))


def _figures(command: Sequence[str], lines: list[str]) -> tuple[float, float, float]:
    with Client(command) as client:
        session = _Session(client, lines)
        return _median(session.edit), session.open_time, client.megabytes()


def sizes() -> Rows:
    """How time and memory grow with the text, beside the peer if it is installed."""
    documents: dict[str, Callable[[], list[str]]] = {
        "10k lines": lambda: many_functions(10_000),
        "100k lines": lambda: many_functions(100_000),
        "1M lines": lambda: many_functions(1_000_000),
        "one function of 50k lines": lambda: one_function(50_000),
        "10 MB hex constant": lambda: dense_constant(10, is_hex=True),
        "100 MB hex constant": lambda: dense_constant(100, is_hex=True),
        "10 MB list constant": lambda: dense_constant(10, is_hex=False),
        "100 MB list constant": lambda: dense_constant(100, is_hex=False),
    }
    yield "document", "edit, ms", "open, ms", "peak MB"
    for name, make in documents.items():
        lines = make()
        ours = [f"{figure:,.0f}" for figure in _figures(SERVER, lines)]
        if find_program(PEER[0]) and "lines" in name:
            ours = [f"{own} ({peer:,.0f})" for own, peer in zip(ours, _figures(PEER, lines), strict=True)]
        yield name, *ours


def latency() -> Rows:
    """What a person waits for in a file of 100k lines."""
    yield "in a file of 100k lines", "ms"
    lines = many_functions(100_000)
    started = time.perf_counter()
    with Client(SERVER) as client:
        yield "starting the server", f"{since(started):.0f}"
        small, waits = _Session(client, many_functions(200)), []
        large = client.open(lines)
        while not client.has_error_on(large, len(lines) - 1):
            waits += [timed(small.edit), timed(lambda: client.ask("hover", small.uri, small.probe, 4))]
            time.sleep(0.02)
        yield (
            "hover or edit in another file while it opens: median, worst",
            f"{statistics.median(waits):.0f}, {max(waits):.0f}",
        )
        client.close(large)
        session = _Session(client, lines)
        uri, probe = session.uri, session.probe
        view = {"start": {"line": probe - 50, "character": 0}, "end": {"line": probe + 50, "character": 0}}
        in_view = {"textDocument": {"uri": uri}, "range": view}

        def burst() -> None:
            for count in range(100):
                client.replace(uri, probe, 3 + count, 3 + count, "x")
            session.type(3, "", 100)

        def unclosed(character: str) -> None:
            session.type(len(PROBE), character)
            session.type(len(PROBE), "", 1)

        for name, work in {
            "hover": lambda: client.ask("hover", uri, probe, 4),
            "completing a value": lambda: client.ask("completion", uri, probe, PROBE.index("%a") + 1),
            "completing an op": lambda: client.ask("completion", uri, probe, PROBE.index("addi")),
            "semantic tokens of 100 lines": lambda: client.request("textDocument/semanticTokens/range", in_view),
            "a burst of 100 keystrokes": burst,
            'typing and deleting an unclosed `"`': lambda: unclosed('"'),
            "typing and deleting an unclosed `{`": lambda: unclosed("{"),
        }.items():
            yield name, f"{_median(work):.0f}"


def lit_tests() -> Rows:
    """A keystroke in a comment of a test, beside one in its IR."""
    yield "a keystroke in a test of 5,000 lines, ms", "in chunks", "in one piece"
    figures: dict[str, list[str]] = {}
    for is_split in (True, False):
        lines = lit_test(5000, is_split)
        probe, check = lines.index(PROBE), lines.index(PROBE_CHECK)
        label = max(number for number in range(check) if "-LABEL" in lines[number])
        places = {
            "in the IR: a type": (probe, _TYPE + 1),
            "in the IR: a value's name": (probe, PROBE.index("%a") + 2),
            "in a CHECK line: text": (check, len(PROBE_CHECK)),
            "in a CHECK line: a variable's name": (check, PROBE_CHECK.index("A]]") + 1),
            "in a label between two functions": (label, len(lines[label]) - 1),
            "in the RUN line: a pass": (0, lines[0].index(" |")),
            "in the RUN line: a prefix": (0, len(lines[0])),
        }
        with Client(SERVER) as client:
            uri = _Session(client, lines).uri

            def press(line: int, column: int, key: str) -> None:
                client.replace(uri, line, column, column + (not key), key)  # noqa: B023
                client.error_lines(uri)  # noqa: B023

            # The places take turns, so that a busy machine slows them alike.
            times: dict[str, list[float]] = {name: [] for name in places}
            for digit in range(_ROUNDS_OF_KEYS):
                for name, place in places.items():
                    times[name] += [timed(partial(press, *place, key)) for key in (str(digit % 10), "")]
        for name in places:
            figures.setdefault(name, []).append(f"{statistics.median(times[name]):.1f}")
    yield from ((name, *both) for name, both in figures.items())


def endurance() -> Rows:
    """Whether memory stays level."""
    yield "MB in use", "after a tenth", "after all"
    with Client(SERVER) as client:
        session = _Session(client, many_functions(1000))

        def edit(count: int) -> None:
            session.type(_TYPE, f"tensor<{count + 1}xi32>", len(client.lines[session.uri][session.probe]) - _TYPE)

        def reopen(count: int) -> None:
            client.close(_Session(client, many_functions(100 + count % 200)).uri)

        for name, step, total in (("10,000 edits", edit, 10_000), ("1,000 files opened and closed", reopen, 1000)):
            used = []
            for count in range(total):
                step(count)
                used += [f"{client.megabytes('VmRSS'):.0f}"] if count + 1 in (total // 10, total) else []
            yield name, *used


def main() -> None:
    every: list[Callable[[], Rows]] = [sizes, first_answers, latency, awkward, long_requests, lit_tests, endurance]
    tables = {table.__name__: table for table in every}
    parser = argparse.ArgumentParser(prog="python -m mlirls.dev.benchmark", description=__doc__)
    parser.add_argument("--only", choices=tables)
    parser.add_argument("--log", type=Path, help="only open this log of dumps")
    options = parser.parse_args()
    chosen = [tables[options.only]] if options.only else every
    for table in [partial(first_answers, options.log)] if options.log else chosen:
        for index, row in enumerate(table()):
            print(f"| {' | '.join(row)} |" + f"\n|{' --- |' * len(row)}" * (index == 0), flush=True)
        print()


if __name__ == "__main__":
    main()
