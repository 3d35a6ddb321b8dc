"""Writing a test's CHECK lines from the real output. Nothing here touches a document or a file."""

from __future__ import annotations

from functools import partial

from mlirls.ir.problems import Span
from mlirls.lit.writing.chunk import Place, Remarks, Trial
from mlirls.lit.writing.draft import Unsafe
from mlirls.lit.writing.update import Update, update
from mlirls.opt.runs.results import CannotRun
from mlirls.opt.runs.runner import Reading, Runner

__all__ = ["Update", "update_checks"]


def update_checks(text: str, runner: Runner, offset: int | None = None) -> Update:
    """For the chunk at `offset`, or for all. Raises `CannotRun` and `process.Cancelled`."""

    def run(draft: str) -> list[Trial]:
        try:
            readings = runner.readings(draft)
        except CannotRun as error:
            raise CannotRun(f"{'with the new CHECK lines, ' * (draft != text)}{error}") from None
        return [Trial(each.call, each.output, partial(_filecheck, runner, each)) for each in readings]

    try:
        return update(text, run, runner.switches, offset)
    except Unsafe as error:
        raise CannotRun(str(error)) from None


def _filecheck(runner: Runner, reading: Reading, directives: str, output: str, is_a_part: bool) -> Remarks:
    if is_a_part:
        reading = reading._replace(data=output.encode() or b"\n")  # FileCheck refuses an empty input
    report = runner.check(reading, directives, Span(0, len(directives)) if is_a_part else None)
    return Remarks(
        {each.line: each.message.partition("\n")[0] for each in report.failures},
        {line: Place(at, column + length if length else None) for line, at, column, length in report.matches},
        {(line, name): value for line, name, value in report.values},
    )
