"""`mlirls passes`."""

from __future__ import annotations

import argparse
import json
import os
import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from mlirls.cli.diff import print_diff, read
from mlirls.cli.inputs import STANDARD_INPUT, shown_name
from mlirls.cli.outcome import CLEAN, Misuse
from mlirls.cli.terminal import FAINT, RED, printable, wants_colour
from mlirls.facade.dumps import PassSummary, in_order, pass_report, summaries
from mlirls.project import walking
from mlirls.support.files import reason

_BAR_WIDTH = 30
_WIDEST_NAME = 40
_MARKS = "#=*+o%"
_OTHER_MARK = "."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="FILE", help="a log of pass dumps, a folder of them, or - for standard input")
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--format", choices=("text", "json"), default="text", help="how to list the passes")
    shown.add_argument("--diff", type=int, metavar="N", help="show what pass number N of the list changed")
    parser.add_argument("--locations", action="store_true", help="with --diff, compare locations too")


def run(options: argparse.Namespace) -> int:
    texts, name = _texts(options.log), shown_name(options.log)
    log = "".join(texts.values())
    if options.diff is not None:
        if (report := pass_report(log, options.diff, with_locations=options.locations)) is None:
            raise Misuse(f"{name}: there is no pass number {options.diff}")
        print_diff(report)
    elif not (passes := list(summaries(log))):
        raise Misuse(f"{name}: no pass dumps; --mlir-print-ir-after-all prints them to standard error")
    elif options.format == "json":
        placed = enumerate(_in_their_files(passes, texts), 1)
        print(json.dumps({"passes": [_as_json(number, *each) for number, each in placed]}, indent=2))
    else:
        print(*_table([each for _, each in _in_their_files(passes, texts)]), sep="\n")
    return CLEAN


def _texts(name: str) -> dict[str, str]:
    """By the names of their files, in the order of the dumps."""
    if name == STANDARD_INPUT or not os.path.isdir(name):
        return {shown_name(name): read(name)}

    def give_up(error: OSError) -> None:
        raise Misuse(f"{error.filename}: {reason(error)}")

    files = (folder / file for folder, names in walking.folders(Path(name), lambda _: False, give_up) for file in names)
    return {str(file): read(str(file)) + "\n" for file in in_order(each for each in files if each.is_file())}


def _in_their_files(passes: Sequence[PassSummary], texts: dict[str, str]) -> Iterator[tuple[str, PassSummary]]:
    names, starts = list(texts), [0, *accumulate(text.count("\n") for text in texts.values())][:-1]
    for each in passes:
        at = bisect_left(starts, each.line) - 1
        yield names[at], each._replace(line=each.line - starts[at])


def _as_json(number: int, file: str, summary: PassSummary) -> dict[str, object]:
    return {
        "number": number,
        "name": summary.name,
        "argument": summary.argument,
        "op": summary.op,
        "file": file,
        "line": summary.line,
        "failed": summary.has_failed,
        "changed": summary.has_changed,
        "added": summary.added,
        "removed": summary.removed,
        "dialects": summary.dialects,
        "notes": summary.notes,
    }


def _table(passes: Sequence[PassSummary]) -> Iterator[str]:
    totals: Counter[str] = Counter()
    for each in passes:
        totals.update(each.dialects)
    marks = {dialect: mark for (dialect, _), mark in zip(totals.most_common(), _MARKS, strict=False)}
    most = max(1, *(sum(each.dialects.values()) for each in passes))
    rows = [("", "line", "pass", "on", "change", "ops", "")]
    for number, each in enumerate(passes, 1):
        name, op = (printable(text)[:_WIDEST_NAME] for text in (each.argument or each.name, each.op))
        count, bar = sum(each.dialects.values()), _bar(each.dialects, marks, most)
        rows.append((str(number), str(each.line), name, op, _change(each), str(count), bar))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    styles = ["", *(RED if each.has_failed else FAINT if each.has_changed is False else "" for each in passes)]
    for row, style in zip(rows, styles, strict=True):
        line = "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, ">><<<><", widths, strict=True))
        yield f"\x1b[{style}m{line.rstrip()}\x1b[0m" if style and wants_colour(sys.stdout) else line.rstrip()
    legend = [f"{mark} {dialect}" for dialect, mark in marks.items()]
    yield "\n" + "  ".join(legend + [f"{_OTHER_MARK} others"] * (len(totals) > len(marks)))


def _change(summary: PassSummary) -> str:
    counts = {"+": sum(summary.added.values()), "-": sum(summary.removed.values())}
    words = " ".join(f"{sign}{count}" for sign, count in counts.items() if count)
    words = words or {True: "changed", False: "nothing", None: "?"}[summary.has_changed]
    return f"FAILED {words}" if summary.has_failed else words


def _bar(dialects: dict[str, int], marks: dict[str, str], most: int) -> str:
    bar, count = "", 0
    others = sum(ops for dialect, ops in dialects.items() if dialect not in marks)
    for mark, ops in [*((mark, dialects.get(dialect, 0)) for dialect, mark in marks.items()), (_OTHER_MARK, others)]:
        count += ops
        bar = bar.ljust(-(-count * _BAR_WIDTH // most), mark)
    return bar
