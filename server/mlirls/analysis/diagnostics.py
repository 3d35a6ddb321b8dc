"""Problems as they are shown: placed in a document."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from mlirls.ir.problems import AnyCode, Problem, Remedy, Severity, Span
from mlirls.syntax import tokens

Levels = Mapping[str, Severity | None]
"""The severities that a user has set, by code or by a rule's id. `None` turns one off."""
REPORTED_BY_MLIR = "MLIR reports it here"
"""The message of a related place whose line an `expected-error` must name."""


class TextEdit(NamedTuple):
    span: Span
    text: str


def applied(text: str, edits: Iterable[TextEdit], stretch: Span | None = None) -> str:
    """The text, or a stretch of it, after edits that are in order."""
    position, end = stretch or (0, len(text))
    pieces = []
    for span, new in edits:
        pieces += [text[position : span.start], new]
        position = span.end
    return "".join(pieces) + text[position:end]


def name_edit(text: str, span: Span, name: str) -> TextEdit:
    """A space keeps the new name from the next token: in `%0-1` the number ends by itself, but `%i-1` is one name."""
    token = tokens.token(name + text[span.end : span.end + 1])
    return TextEdit(span, name + " " * bool(name and token and token.end() > len(name)))


class QuickFix(NamedTuple):
    title: str
    edits: tuple[TextEdit, ...]


class Related(NamedTuple):
    span: Span
    message: str


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """All spans are offsets in the document."""

    span: Span
    code: AnyCode
    message: str
    severity: Severity = Severity.ERROR
    fixes: tuple[QuickFix, ...] = ()
    related: tuple[Related, ...] = ()
    op_start: int | None = None
    """Where the op at fault starts, which is the line that MLIR names for a verifier's error."""
    rule: str = ""
    """The id of the dialect's rule that found it, if one did."""
    meant: str | None = None
    remedy: Remedy | None = None
    is_beyond_mlir: bool = False

    def shifted(self, by: int) -> Diagnostic:
        if not by:
            return self

        def moved(edits: tuple[TextEdit, ...]) -> tuple[TextEdit, ...]:
            return tuple(TextEdit(edit.span.shifted(by), edit.text) for edit in edits)

        return replace(
            self,
            span=Span.shifted(self.span, by),
            fixes=tuple(QuickFix(fix.title, moved(fix.edits)) for fix in self.fixes),
            related=tuple(Related(related.span.shifted(by), related.message) for related in self.related),
            op_start=None if self.op_start is None else self.op_start + by,
        )


def level_of(found: Problem | Diagnostic, levels: Levels) -> Severity | None:
    return levels.get(found.rule, levels.get(found.code, found.severity))


def rank(found: Problem | Diagnostic, levels: Levels) -> int:
    """Errors come first, and what is turned off comes last."""
    level = level_of(found, levels)
    return Severity.HINT + 1 if level is None else level
