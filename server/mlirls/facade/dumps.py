"""Comparing programs, and the passes of a log."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlirls.dumps.comparison import compare
from mlirls.dumps.folders import in_order as in_order
from mlirls.dumps.passes import Passes, Run
from mlirls.dumps.program import Line, Piece, Source, op_names, read_program

_NO_DUMP = "This part of the file is no pass dump.\n"


class Sides(NamedTuple):
    before: str
    after: str
    notes: list[str]


class PassSummary(NamedTuple):
    name: str
    argument: str
    op: str
    line: int
    """Of its dump's header, from 1."""
    has_failed: bool
    has_changed: bool | None
    """None if the log does not tell."""
    added: dict[str, int]
    removed: dict[str, int]
    dialects: dict[str, int]
    """How many ops of each the dump has."""
    notes: list[str]


def difference(old: str, new: str, titles: tuple[str, str], *, with_locations: bool = False) -> str:
    """A unified diff of two files, empty if they hold the same program."""
    sources = Source.of_file(old), Source.of_file(new)
    return compare(*(read_program([Piece(each, 0, len(each.text))], with_locations) for each in sources)).unified(
        *titles
    )


def pass_changes(log: str, offset: int) -> str:
    run = _run_at(log, offset)
    return run.report() if run else _NO_DUMP


def pass_sides(log: str, offset: int) -> Sides | str:
    """For an editor's own diff view. A sentence, if the two would not differ."""
    if (run := _run_at(log, offset)) is None:
        return _NO_DUMP
    if (comparison := run.comparison()) is None or not comparison.gaps:
        return run.report()
    before, after = ("".join(f"{line}\n" for line in side) for side in comparison.sides())
    return Sides(before, after, run.notes)


def _run_at(log: str, offset: int) -> Run | None:
    passes = Passes(log)
    dump = next((each for each in reversed(passes.dumps) if each.start <= offset), None)
    return passes.run_of(dump) if dump else None


def pass_report(log: str, number: int, *, with_locations: bool = False) -> str | None:
    """What the pass changed that `summaries` has at this place, counted from 1."""
    run = next((each for at, each in enumerate(Passes(log), 1) if at == number), None)
    return run.report(with_locations) if run else None


def summaries(log: str) -> Iterator[PassSummary]:
    line, position = 1, 0
    for run in Passes(log):
        line, position = line + log.count("\n", position, run.dump.start), run.dump.start
        yield _summary(run, line)


def _summary(run: Run, line: int) -> PassSummary:
    comparison, header = run.comparison(), run.dump.header
    new = _ops(comparison.new if comparison else read_program(run.after or run.before or ()))
    old = _ops(comparison.old) if comparison else new
    has_changed = None if comparison is None or (run.is_partial and not comparison.gaps) else bool(comparison.gaps)
    dialects: Counter[str] = Counter()
    for name, count in new.items():
        dialects[name.partition(".")[0]] += count
    counts = (dict(each.most_common()) for each in (new - old, old - new, dialects))
    added, removed, by_dialect = counts
    return PassSummary(
        header.pass_name,
        header.argument,
        run.path,
        line,
        header.has_failed,
        has_changed,
        added,
        removed,
        by_dialect,
        run.notes,
    )


def _ops(lines: Sequence[Line]) -> Counter[str]:
    return Counter(op_names(lines))
