"""The waits that a median over easy edits hides: the first answer, awkward keys, and long requests."""

from __future__ import annotations

import statistics
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from mlirls.dev.benchmark.timing import SERVER, Rows, since, timed
from mlirls.dev.benchmark.workloads import MISTAKE, PROBE, located, log_of_dumps, many_functions, unknown_ops
from mlirls.dev.client import Client

_SECONDS_BETWEEN_SAMPLES = 0.1
_Key = tuple[int, int, str]


def first_answers(log: Path | None = None) -> Rows:
    """The memory is that of the server and its helpers together, with shared pages counted once."""
    documents: dict[str, Callable[[], list[str]]] = {
        "100k lines": lambda: many_functions(100_000),
        "a log of 500k lines": lambda: log_of_dumps(500_000),
    }
    if log:
        documents = {log.name: lambda: [*log.read_text("utf-8").split("\n"), "// -----", MISTAKE]}
    yield "document", "first hover, ms", "all checked, ms", "an edit then, ms", "peak MB"
    for name, make in documents.items():
        yield name, *(f"{figure:,.0f}" for figure in _opening(make()))


def _opening(lines: list[str]) -> tuple[float, float, float, float]:
    probe = next(at for at in range(len(lines) // 2, len(lines)) if lines[at].lstrip().startswith("%"))
    column = lines[probe].index("%")
    with Client(SERVER) as client:
        samples, is_over = [0.0], threading.Event()

        def sample() -> None:
            while not is_over.wait(_SECONDS_BETWEEN_SAMPLES):
                samples.append(client.megabytes_with_helpers())

        (sampler := threading.Thread(target=sample, daemon=True)).start()
        uri = client.open(lines)
        if not client.ask("hover", uri, probe, column + 1):
            raise SystemExit(f"no hover on line {probe + 1}")
        first_hover = since(client.last_opened)
        client.wait_until_checked(uri)
        whole = since(client.last_opened)
        edit = timed(partial(_press, client, uri, [(probe, column, " ")]))
        is_over.set()
        sampler.join()
        return first_hover, whole, edit, max(*samples, client.megabytes())


def _press(client: Client, uri: str, keys: Sequence[_Key]) -> None:
    for line, column, key in keys:
        client.replace(uri, line, column, column, key)
    client.error_lines(uri)


def awkward() -> Rows:
    """Each key is pressed once, after the whole document is checked."""
    yield "wait", "ms"
    yield "from no process to a squiggle in 200 lines", f"{statistics.median(_cold() for _ in range(5)):,.0f}"
    aliased, unknown = located(25_000), unknown_ops(50_000)
    alias, brace = len(aliased) - 9, unknown[9000].index(" :")
    broken = [line.replace("%v0 :", "%none :") for line in located(55_000)]
    broken[100:1300] = [line.replace(": i32", ": f32") for line in broken[100:1300]]
    cases: dict[str, tuple[list[str], list[_Key]]] = {
        "a key in the RUN line, above 25k ops with locations": (aliased, [(0, len(aliased[0]), " ")]),
        "in one of their aliases": (aliased, [(alias, aliased[alias].index(":4)"), "1")]),
        "in their function's signature": (aliased, [(1, aliased[1].index(")"), ", %more: i1")]),
        "at two distant cursors among them": (aliased, [(24_000, 0, " "), (100, 0, " ")]),
        "an open brace in one of 50k unknown ops": (unknown, [(9000, brace, " {")]),
        "a key among 55k aliases and over 1,000 errors": (broken, [(9000, 0, " ")]),
    }
    for name, (lines, keys) in cases.items():
        with Client(SERVER) as client:
            client.wait_until_checked(uri := client.open(lines))
            yield name, f"{timed(partial(_press, client, uri, keys)):,.0f}"
    for name, lines in (("opening the 25k ops", aliased), ("with their aliases cut off", aliased[:25_100])):
        with Client(SERVER) as client:
            client.wait_until_checked(client.open(lines))
            yield name, f"{since(client.last_opened):,.0f}"


def _cold() -> float:
    lines, start = many_functions(200), time.perf_counter()
    with Client(SERVER) as client:
        client.error_lines(client.open(lines), bool)
        return since(start)


def long_requests() -> Rows:
    """In 120,000 lines that have just been opened, none of them indented."""
    yield "request", "ms", "slowest hover in another file meanwhile, ms", "the one behind its answer, ms"
    lines = [f"#map{n} = affine_map<(i) -> (i + {n})>" for n in range(20_000)]
    lines += [line.lstrip() for line in many_functions(100_000)]
    small = many_functions(200)
    for method in ("documentSymbol", "foldingRange", "formatting", "workspace/symbol"):
        with Client(SERVER) as client:
            hover = partial(client.ask, "hover", client.open(small), small.index(PROBE), 4)
            hover()
            params = {"textDocument": {"uri": client.open(lines)}, "options": {"tabSize": 2, "insertSpaces": True}}
            start, waits = time.perf_counter(), [0.0]
            asked = client.send_request(method if "/" in method else f"textDocument/{method}", params | {"query": "k1"})
            while asked not in client.answers:
                time.sleep(0.02)
                waits.append(timed(hover))
            yield method, f"{since(start):,.0f}", f"{max(waits[:-1]):,.0f}", f"{waits[-1]:,.0f}"
