"""From what the engine found to what a person is shown: the same in an editor and on the command line."""

from __future__ import annotations

from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING

from mlirls.analysis.diagnostics import Diagnostic, level_of
from mlirls.analysis.document import Document
from mlirls.analysis.ignoring import without_ignored
from mlirls.ir.problems import Code, Severity
from mlirls.opt.deference import deferring
from mlirls.opt.merge import merged
from mlirls.opt.opinion import Verdicts, placed
from mlirls.project.settings import Settings
from mlirls.text.buffer import TextBuffer

if TYPE_CHECKING:
    from mlirls.lit.review import LitReview

MOST_DIAGNOSTICS = 1000


def review(
    document: Document,
    buffer: TextBuffer,
    settings: Settings,
    *,
    lit: LitReview | None,
    has_ignores: bool = True,
    verdicts: Verdicts | None = None,
    is_partial: bool = False,
) -> list[Diagnostic]:
    found = document.diagnostics()
    opinion = placed(verdicts, document.passages()) if verdicts else []
    starts = [section.start for section in document.sections] if opinion or lit else []
    if opinion:
        found = merged(found, opinion, buffer, starts)
    # Levels are set before expectations are met, so that no setting makes an expected error red.
    found = [_graded(each, settings) for each in found]
    if verdicts:
        found = [deferring(each, document, verdicts) for each in found]
    if lit:
        found = lit.settled(buffer, found, starts, lambda offset: not is_partial and document.is_fully_checked(offset))
        found = [_graded(each, settings) if each.code is Code.EXPECTATION else each for each in found]
        found += (_graded(each, settings) for each in lit.of_comments())
        found = sorted(map(lit.softened, found), key=attrgetter("span"))
    found = [each for each in found if level_of(each, settings.severity) is not None]
    return _cut(without_ignored(found, buffer) if has_ignores else found, settings)


def _cut(found: list[Diagnostic], settings: Settings) -> list[Diagnostic]:
    """The gravest stay. Hints ask for nothing, so they go without a word."""
    if len(found) <= MOST_DIAGNOSTICS:
        return found
    found = sorted(found, key=attrgetter("severity"))
    kept, first_dropped = found[:MOST_DIAGNOSTICS], found[MOST_DIAGNOSTICS]
    level = settings.severity.get(Code.LIMIT, Severity.WARNING)
    if level is not None and first_dropped.severity is not Severity.HINT:
        message = f"more than {MOST_DIAGNOSTICS} diagnostics: the others are not shown"
        kept.append(Diagnostic(first_dropped.span, Code.LIMIT, message, level))
    return sorted(kept, key=attrgetter("span"))


def _graded(diagnostic: Diagnostic, settings: Settings) -> Diagnostic:
    severity = level_of(diagnostic, settings.severity)
    return diagnostic if severity in (None, diagnostic.severity) else replace(diagnostic, severity=severity)
