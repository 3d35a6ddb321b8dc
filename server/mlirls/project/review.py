"""From what the engine found to what a person is shown: the same in an editor and on the command line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mlirls.analysis import lit
from mlirls.analysis.diagnostics import Diagnostic
from mlirls.analysis.document import Document
from mlirls.ir.problems import Code
from mlirls.opt.merge import merged
from mlirls.project.settings import Settings
from mlirls.text.buffer import TextBuffer


def review(
    document: Document,
    buffer: TextBuffer,
    settings: Settings,
    *,
    is_lit_test: bool,
    opinion: Sequence[Diagnostic] = (),
    is_partial: bool = False,
) -> list[Diagnostic]:
    found = document.diagnostics()
    starts = [chunk.start for chunk in document.chunks] if opinion or is_lit_test else []
    if opinion:
        found = merged(found, opinion, buffer, starts)
    # Levels are set before expectations are met, so that no setting makes an expected error red.
    found = [_graded(each, settings) for each in found]
    if is_lit_test:
        found = lit.apply(buffer, found, starts, lambda offset: not is_partial and document.is_fully_checked(offset))
        found = [_graded(each, settings) if each.code is Code.EXPECTATION else each for each in found]
    return [each for each in found if settings.severity.get(each.code, each.severity) is not None]


def _graded(diagnostic: Diagnostic, settings: Settings) -> Diagnostic:
    severity = settings.severity.get(diagnostic.code)
    return diagnostic if severity is None else replace(diagnostic, severity=severity)
