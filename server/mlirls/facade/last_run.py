"""What a run of a test found, kept in its place while the text is edited."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.ide.checks.places import checks_in
from mlirls.ir.problems import Code, Severity, Span
from mlirls.lit.chunks import chunk_around, find_code, runnable_chunks
from mlirls.lit.model import LitTest
from mlirls.lit.script import find_keyword
from mlirls.text.buffer import Change, TextBuffer, difference

if TYPE_CHECKING:
    from mlirls.opt.runs.results import Failure, Report

_MOST_MARKS = 100
_MOST_EDITS = 2000
_unknown_name = re.compile(r"argument '-*([\w.-]+)|'([\w.-]+)' does not refer to a|no such option ([\w.-]+)").search
_meant_name = re.compile(r"Did you mean '-*([\w.-]+)").search


class Edit(NamedTuple):
    change: Change
    changes_ir: bool
    changes_commands: bool

    @staticmethod
    def of(old: TextBuffer, span: Span, new: str) -> Edit:
        start, end = old.line_start(old.line_of(span.start)), old.line_end(old.line_of(span.end))
        text = old.text
        before = text[start:end].splitlines()
        after = (text[start : span.start] + new + text[span.end : end]).splitlines()
        lines = "\n".join(set(before) ^ set(after))
        return Edit(Change(*span, span.start + len(new)), bool(find_code(lines)), bool(find_keyword(lines)))

    @staticmethod
    def between(old: TextBuffer, new: str) -> Edit:
        start, old_end, new_end = difference(old.text, new)
        return Edit.of(old, Span(start, old_end), new[start:new_end])


class Mark(NamedTuple):
    diagnostic: Diagnostic
    line: str
    """Its text, which must still be there."""
    chunk: Span

    def after(self, edit: Edit) -> Mark | None:
        """`None` if the run might now end otherwise here."""
        change, span, chunk = edit.change, self.diagnostic.span, self.chunk
        is_in_chunk = change.start <= chunk.end and chunk.start <= change.old_end
        is_in_span = change.start < span.end and span.start < change.old_end
        if is_in_span or edit.changes_commands or (edit.changes_ir and is_in_chunk):
            return None
        start = (
            min(chunk.start, change.start)
            if is_in_chunk
            else chunk.start + change.growth * (change.start < chunk.start)
        )
        end = max(chunk.end, change.old_end) + change.growth if change.start <= chunk.end else chunk.end
        moved = self.diagnostic.shifted(change.growth * (change.old_end <= span.start))
        return Mark(moved, self.line, Span(start, end))


class LastRun:
    """It is made as the run starts, and hears of every edit from then on."""

    def __init__(self, text: str, chunk: Span | None, earlier: LastRun | None) -> None:
        self.text, self.chunk = text, chunk
        self._edits: list[Edit] = []
        self._marks: list[Mark] = earlier._marks if earlier else []
        self._before = self._marks
        self._values: dict[tuple[int, str], list[str]] = {}
        self._buffer = TextBuffer(text)

    def follow(self, edit: Edit) -> None:
        if len(self._edits) < _MOST_EDITS:
            self._edits.append(edit)
        self._marks = [moved for each in self._marks if (moved := each.after(edit))]

    def take(self, report: Report) -> None:
        """A run of one chunk leaves the failures of the others."""
        chunk = self.chunk or Span(0, len(self.text))
        others = (each for each in self._before if not chunk.start <= each.diagnostic.span.start <= chunk.end)
        self._marks = [each for each in others if not find_keyword(each.line)] + _marks_of(report, self.text)
        for line, name, text in report.values:
            self._values.setdefault((line, name), []).append(text)
        edits, self._edits = self._edits, []
        for each in edits:
            self.follow(each)
        if len(edits) == _MOST_EDITS:
            self._marks = []

    def diagnostics(self, buffer: TextBuffer) -> Iterator[Diagnostic]:
        for each in self._marks:
            if buffer.line(buffer.line_of(each.diagnostic.span.start)).strip() == each.line:
                yield each.diagnostic

    def values(self, buffer: TextBuffer, name: Span) -> list[str]:
        """Of the variable that is named there: one for each FileCheck call that gave it another."""
        offset = name.start
        for change, _, _ in reversed(self._edits):
            if change.start <= offset < change.new_end:
                return []
            offset -= change.growth * (change.new_end <= offset)
        line = self._buffer.line_of(min(offset, len(self.text)))
        is_same = self._buffer.line(line).strip() == buffer.line(buffer.line_of(name.start)).strip()
        found = self._values.get((line, buffer.text[slice(*name)]), [])
        return list(dict.fromkeys(found)) if is_same and len(self._edits) < _MOST_EDITS else []


def _marks_of(report: Report, text: str) -> list[Mark]:
    """One for each of the first failures."""
    if not report.failures:
        return []
    test, buffer = LitTest(text), TextBuffer(text)
    chunks, marks = runnable_chunks(text, test.script), []
    for failure in report.failures[:_MOST_MARKS]:
        found = _placed(failure, test, buffer)
        if not report.is_sure:
            found = replace(found, severity=Severity.WARNING, message="\n".join([found.message, *report.notes]))
        line = buffer.line(buffer.line_of(found.span.start)).strip()
        chunk = None if find_keyword(line) else chunk_around(chunks, found.span.start)
        marks.append(Mark(found, line, chunk or Span(0, len(text))))
    return marks


def _placed(failure: Failure, test: LitTest, buffer: TextBuffer) -> Diagnostic:
    number = min(failure.line, buffer.line_count - 1)
    start, line = buffer.line_start(number), buffer.line(number)
    whole = Span(start + len(line) - len(line.lstrip()), start + len(line.rstrip())) if line.strip() else None
    found = Diagnostic(whole or Span(start, start), Code.TEST_FAILURE, failure.message)
    if run := next(
        (each for each in test.script.runs if start <= each.span.end and each.span.start <= found.span.end), None
    ):
        return _on_the_unknown_name(found, test.text, run.span)
    index = test.index_at(start)
    check = None if index is None else next(checks_in(test, range(index, index + 1)), None)
    return replace(found, span=check.span) if check else found


def _on_the_unknown_name(found: Diagnostic, text: str, run: Span) -> Diagnostic:
    """Of a pass, a flag or an option."""
    unknown = _unknown_name(found.message)
    name = unknown and re.escape(unknown[unknown.lastindex or 0])
    if not (name and (written := re.compile(rf"(?<!\w)(?<!\w-){name}(?![\w-])").search(text, *run))):
        return found
    span, meant = Span(*written.span()), _meant_name(found.message)
    fixes = (QuickFix(f"Change to '{meant[1]}'", (TextEdit(span, meant[1]),)),) if meant else ()
    return replace(found, span=span, fixes=fixes)
