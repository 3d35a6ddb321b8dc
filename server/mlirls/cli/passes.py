"""`mlirls passes`."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlirls.cli.diff import print_diff, read
from mlirls.cli.inputs import STANDARD_INPUT, Inputs, folder_of, shown_name
from mlirls.cli.outcome import CLEAN, Misuse, complain
from mlirls.cli.terminal import BOLD, FAINT, RED, ProgressBar, printable, wants_colour
from mlirls.facade.dumps import Counts, Pass, PassLog, Place, Step, dump_files
from mlirls.project.mlir_version import InUse
from mlirls.support.files import reason
from mlirls.text.buffer import TextBuffer

_NOT_FOUND = 1
_BAR_WIDTH = 30
_WIDEST_NAME = 40
_MARKS = "#=*+o%"
_OTHER_MARK = "."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="FILE", help="a log of pass dumps, a folder of them, or - for standard input")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="how to list passes or steps")
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--diff", type=int, metavar="N", help="show what pass number N of the list changed")
    shown.add_argument("--first", metavar="OP", help="follow the first op of this name, or the op on this line")
    parser.add_argument("--locations", action="store_true", help="with --diff, compare locations too")
    parser.add_argument("--no-verify", action="store_true", help="do not look for the first dump with an error")


def run(options: argparse.Namespace) -> int:
    if options.diff is not None and options.format == "json":
        raise Misuse("--diff has no JSON format")
    log, name = PassLog(log_texts(options.log)), shown_name(options.log)
    if not log.passes:
        raise Misuse(f"{name}: no pass dumps; --mlir-print-ir-after-all prints them to standard error")
    if options.first is not None:
        return _follow(log, name, options)
    if options.diff is None:
        _list(log, options)
    elif 1 <= options.diff <= len(log.passes):
        print_diff(log.report(options.diff, with_locations=options.locations))
    else:
        raise Misuse(f"{name}: there is no pass number {options.diff}")
    return CLEAN


def log_texts(name: str) -> dict[str, str]:
    """By the names of their files, in the order of the dumps."""
    if name == STANDARD_INPUT or not os.path.isdir(name):
        return {shown_name(name): read(name)}

    def give_up(error: OSError) -> None:
        raise Misuse(f"{error.filename}: {reason(error)}")

    return {str(file): read(str(file)) for file in dump_files(Path(name), give_up)}


def _follow(log: PassLog, name: str, options: argparse.Namespace) -> int:
    file, _, line = options.first.rpartition(":")
    if line.isascii() and line.isdigit():
        file = str(Path(file)) if file and file not in log.texts else file or name
        if file not in log.texts:
            raise Misuse(f"{name}: '{options.first}' is no line of a dump; in a folder, write FILE:LINE")
        offset = TextBuffer(log.texts[file]).line_start(int(line[:18]) - 1)
        steps = log.follow(file, offset) if offset < len(log.texts[file]) else []
        lack = f"line {line} is no part of an op in a whole dump"
    elif "." in options.first:
        steps, lack = log.follow_first(options.first), f"no dump has an op called '{options.first}'"
    else:
        raise Misuse(f"--first takes an op's full name, such as func.call, or a line's number, not '{options.first}'")
    if options.format == "json":
        print(json.dumps({"steps": [each.as_json() | each.place._asdict() for each in steps]}, indent=2))
    elif steps:
        print(*_story(steps), sep="\n")
    if not steps:
        complain(f"{name}: {lack}")
    return CLEAN if steps else _NOT_FOUND


def _story(steps: Sequence[Step]) -> Iterator[str]:
    shown = None
    for step in steps:
        line = printable(f"{_spelled(step.place)}: {step.title}{' (a guess)' * step.is_guess}")
        yield _styled(line, BOLD * (step.kind in ("introduced", "removed", "rewritten")))
        if step.text and step.place != shown:
            yield f"    {printable(step.text)}"
        shown = step.place


def _list(log: PassLog, options: argparse.Namespace) -> None:
    total, rounds = len(log.passes), 1 if options.no_verify else 2
    bar, counts, invalid = ProgressBar(total), [], None
    for each in log.passes:
        counts.append(log.counts(each.number))
        bar.show(each.number / rounds)
    if not options.no_verify:
        file = log.passes[0].place.file
        project = Inputs(complain, tblgen="").project_of(file)
        setup = project.setup(version=project.version_in(folder_of(file)) or InUse())
        invalid = log.first_invalid(setup, lambda number: bar.show((total + number) / rounds))
    bar.clear()
    if options.format == "json":
        passes = [each.as_json() | each.place._asdict() | counts[each.number - 1].as_json() for each in log.passes]
        error = invalid and {"number": invalid.number, **invalid.place._asdict(), "message": invalid.message}
        print(json.dumps({"passes": passes} | ({} if options.no_verify else {"firstInvalid": error}), indent=2))
        return
    print(*_table(log.passes, counts, invalid.number if invalid else None), sep="\n")
    if invalid:
        print(f"\nThe dump of pass {invalid.number} is the first that does not verify:")
        print(printable(f"{_spelled(invalid.place)}: {invalid.message}"))


def _spelled(place: Place) -> str:
    return f"{place.file}:{place.line}"


def _styled(line: str, style: str) -> str:
    return f"\x1b[{style}m{line}\x1b[0m" if style and wants_colour(sys.stdout) else line


def _table(passes: Sequence[Pass], all_counts: Sequence[Counts], invalid: int | None) -> Iterator[str]:
    totals: Counter[str] = Counter()
    for counts in all_counts:
        totals.update(counts.dialects)
    marks = {dialect: mark for (dialect, _), mark in zip(totals.most_common(), _MARKS, strict=False)}
    most = max(1, *(sum(counts.dialects.values()) for counts in all_counts))
    rows, styles = [("", "line", "pass", "on", "change", "ops", "")], [""]
    for each, counts in zip(passes, all_counts, strict=True):
        name, op = (printable(text)[:_WIDEST_NAME] for text in (each.argument or each.name, each.op))
        count, bar = sum(counts.dialects.values()), _bar(counts.dialects, marks, most)
        trouble = "FAILED " * each.has_failed + "INVALID " * (each.number == invalid)
        rows.append((str(each.number), str(each.place.line), name, op, trouble + _change(counts), str(count), bar))
        styles.append(RED if trouble else FAINT if counts.has_changed is False else "")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row, style in zip(rows, styles, strict=True):
        line = "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, ">><<<><", widths, strict=True))
        yield _styled(line.rstrip(), style)
    legend = [f"{mark} {dialect}" for dialect, mark in marks.items()]
    yield "\n" + "  ".join(legend + [f"{_OTHER_MARK} others"] * (len(totals) > len(marks)))


def _change(counts: Counts) -> str:
    sums = {"+": sum(counts.added.values()), "-": sum(counts.removed.values())}
    words = [f"{sign}{count}" for sign, count in sums.items() if count] + ["?"] * (counts.has_changed is None)
    return " ".join(words) or ("changed" if counts.has_changed else "nothing")


def _bar(dialects: dict[str, int], marks: dict[str, str], most: int) -> str:
    bar, count = "", 0
    others = sum(ops for dialect, ops in dialects.items() if dialect not in marks)
    for mark, ops in [*((mark, dialects.get(dialect, 0)) for dialect, mark in marks.items()), (_OTHER_MARK, others)]:
        count += ops
        bar = bar.ljust(-(-count * _BAR_WIDTH // most), mark)
    return bar
