"""What being a lit test changes in a document's diagnostics, and what it adds to them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlirls.analysis.diagnostics import Diagnostic
from mlirls.ir.problems import Code, Severity
from mlirls.lit import expectations, failing_runs
from mlirls.lit.designators import unread_expectations
from mlirls.lit.lint import lint
from mlirls.lit.model import LitTest
from mlirls.syntax.target import Target
from mlirls.text.buffer import TextBuffer


class LitReview:
    def __init__(self, test: LitTest, target: Target) -> None:
        self.test = test
        self._target = target

    def settled(
        self,
        buffer: TextBuffer,
        of_the_ir: Sequence[Diagnostic],
        chunk_starts: Sequence[int],
        is_fully_checked: Callable[[int], bool],
    ) -> list[Diagnostic]:
        """An error that the test asks for is no mistake."""
        found = expectations.apply(self.test, buffer, of_the_ir, chunk_starts, is_fully_checked)
        return failing_runs.apply(self.test, found, chunk_starts)

    def of_comments(self) -> list[Diagnostic]:
        return [*lint(self.test, self._target), *unread_expectations(self.test)]

    def softened(self, diagnostic: Diagnostic) -> Diagnostic:
        """A test that is switched off breaks no build."""
        is_error = diagnostic.severity is Severity.ERROR and diagnostic.code is not Code.OPT_FAILURE
        if is_error and self.test.script.is_disabled:
            return replace(
                diagnostic, severity=Severity.WARNING, message=f"{diagnostic.message} (the test is disabled)"
            )
        return diagnostic
