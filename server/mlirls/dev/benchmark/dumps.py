"""Prints the table of waits in docs/dumps.md: `python -m mlirls.dev.benchmark.dumps [LOG]`."""

from __future__ import annotations

import argparse
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from mlirls.dev.benchmark.workloads import PROBE, many_functions
from mlirls.dev.client import Client

_LINES = 500_000


def generated_log(lines_of_a_module: int) -> list[str]:
    """Passes on a module take turns with passes on each of its functions. One in three changes a function."""
    chance = random.Random(0)
    text = "\n".join(many_functions(lines_of_a_module)[:-1]).replace("\n      ins", " ins")
    functions = [f"func.func{each}".splitlines() for each in text.split("func.func")[1:]]
    lines: list[str] = []

    def run(name: str, on: list[list[str]]) -> None:
        if chance.random() < 1 / 3:
            chance.choice(on).insert(1, f"  %new{len(lines)} = arith.constant {len(lines)} : i64")
        ir = [line for function in on for line in function]
        ir = ["module {", *(f"  {line}" for line in ir), "}"] if on is functions else ir
        lines.extend([f"// -----// IR Dump After {name.title()} ({name}) //----- //", *ir, ""])

    while len(lines) < _LINES:
        for function in functions:
            run("cse", [function])
        for name in ("sccp", "symbol-dce", "canonicalize"):
            run(name, functions)
    functions[0].insert(1, "  %last = arith.constant -1 : i64")
    run("last", functions)
    return lines


def _waits(client: Client, lines: list[str]) -> Iterator[tuple[str, Callable[[], object]]]:
    small_lines = many_functions(200)
    small = client.open(small_lines)
    client.error_lines(small)
    listed: list[dict[str, Any]] = []
    uris: list[str] = []

    def execute(command: str, *rest: object) -> Any:
        return client.request("workspace/executeCommand", {"command": command, "arguments": [*uris, *rest]})

    def open_and_list() -> None:
        uris.append(client.open(lines))
        listed.extend(execute("mlirls.passes")["passes"])

    def count(done: int = 0) -> None:
        while page := execute("mlirls.passes", done)["passes"]:
            listed[done : done + len(page)] = page
            done += len(page)

    def diff(line: int) -> None:
        execute("mlirls.showPassChanges", {"line": line, "character": 0}, "sides")

    yield "opening the log and listing its passes", open_and_list
    yield "the diff of the last pass", lambda: diff(listed[-1]["line"])
    yield "a hover in another file", lambda: client.ask("hover", small, small_lines.index(PROBE), 4)
    yield "the first counts", lambda: execute("mlirls.passes", 0)
    yield f"the counts of all {len(listed):,} passes", count
    largest = max((each for each in listed if each["changed"]), key=lambda each: sum(each["dialects"].values()))
    yield "the diff of the largest dump that changed", lambda: diff(largest["line"])
    op = next(at for at in range(largest["line"], len(lines)) if lines[at].lstrip().startswith("%"))
    yield "following an op of that dump", lambda: execute("mlirls.followOp", {"line": op, "character": 0})


def _processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m mlirls.dev.benchmark.dumps", description=__doc__)
    parser.add_argument("log", nargs="?", type=Path, help="a log of your own, in place of the generated one")
    parser.add_argument("--module", type=int, default=2000, metavar="LINES", help="the size of the generated module")
    options = parser.parse_args()
    lines = options.log.read_text(encoding="utf-8").split("\n") if options.log else generated_log(options.module)
    print(f"| in {len(lines):,} lines | seconds | the server's processor time |\n| --- | --- | --- |")
    with Client([sys.executable, "-m", "mlirls"]) as client:
        for name, work in _waits(client, lines):
            start, used = time.perf_counter(), _processor_seconds(client.process.pid)
            work()
            wall, processor = time.perf_counter() - start, _processor_seconds(client.process.pid) - used
            print(f"| {name} | {wall:.2f} | {processor:.2f} |", flush=True)


if __name__ == "__main__":
    main()
