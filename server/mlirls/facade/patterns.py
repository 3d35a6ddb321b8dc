"""What an editor asks, answered in the comments of a lit test too."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import merge
from importlib import import_module
from typing import TYPE_CHECKING

from mlirls.analysis.diagnostics import Diagnostic, TextEdit, level_of
from mlirls.facade.editing import EditorAnalysis, Page
from mlirls.ir.definitions import Source
from mlirls.ir.problems import Severity, Span

if TYPE_CHECKING:
    from mlirls.facade.last_run import LastRun
    from mlirls.ide.checks import passes
    from mlirls.ide.completion import Completions
    from mlirls.ide.navigation.references import Reference
    from mlirls.ide.semantic_tokens import SemanticToken


def import_common_features() -> None:
    """So that the first request for one does not wait for it."""
    for name in ("hover", "completion", "tokens", "symbols", "passes"):
        import_module(f"mlirls.ide.checks.{name}")  # each builds on the same feature for IR


class PatternAnalysis(EditorAnalysis):
    _last_run: LastRun | None = None

    def runnable_chunks(self) -> Iterable[int]:
        """An offset at the top of each."""
        from mlirls.lit.chunks import first_lines

        return first_lines(self.lit_test.text, self.lit_test.script) if self.lit_test else ()

    def begin_run(self, chunk: Span | None) -> LastRun:
        """Of the text as it is now. What is then given to the result shows in diagnostics and hovers."""
        from mlirls.facade.last_run import LastRun

        self._last_run = LastRun(self.buffer.text, chunk, self._last_run)
        return self._last_run

    def replace(self, span: Span, text: str) -> None:
        if self._last_run:
            from mlirls.facade.last_run import Edit

            self._last_run.follow(Edit.of(self.buffer, span, text))
        super().replace(span, text)

    def set_text(self, text: str) -> None:
        if self._last_run and text != self.buffer.text:
            from mlirls.facade.last_run import Edit

            self._last_run.follow(Edit.between(self.buffer, text))
        super().set_text(text)

    def diagnostics(self) -> list[Diagnostic]:
        """A line that has an error of ours needs none from the run."""
        found = super().diagnostics()
        if not (self._last_run and (failures := list(self._last_run.diagnostics(self.buffer)))):
            return found
        red = {self.buffer.line_of(each.span.start) for each in found if each.severity is Severity.ERROR}
        new = (each for each in failures if self.buffer.line_of(each.span.start) not in red)
        levels = self.setup.settings.severity
        return [*found, *(replace(each, severity=level) for each in new if (level := level_of(each, levels)))]

    def hover(self, offset: int, as_markdown: bool) -> Page | None:
        if (test := self.lit_test) is None:
            return super().hover(offset, as_markdown)
        from mlirls.ide import markup
        from mlirls.ide.checks import hover
        from mlirls.project.descriptions import description_of

        if found := hover.hover(test, self.buffer, self.setup.engine, offset, description_of):
            values = self._last_run.values(self.buffer, found.span) if self._last_run else []
            return Page(markup.render([*hover.about_values(values), *found.pieces], as_markdown), found.span)
        return super().hover(offset, as_markdown)

    def semantic_tokens(self, within: Span) -> Iterator[SemanticToken]:
        from mlirls.ide.checks import tokens

        in_patterns = tokens.semantic_tokens(self.lit_test, self.setup.engine, within) if self.lit_test else ()
        end = 0
        for token in merge(super().semantic_tokens(within), in_patterns):
            # A `//` in a string starts no comment, and there both have tokens.
            if token.span.start >= end:
                end = token.span.end
                yield token

    def definition(self, offset: int) -> Span | Source | None:
        from mlirls.ide.checks import hover, variables
        from mlirls.project.descriptions import located

        if test := self.lit_test:
            if variable := variables.variable_at(test, offset):
                return next(iter(variables.definitions(test, variable)), None)
            if op := hover.op_at(test, self.setup.engine, offset):
                return located(op[1].source)
        return super().definition(self._in_the_ir(offset))

    def references(self, offset: int, reach: int | None = None) -> list[Reference]:
        from mlirls.ide.checks import variables
        from mlirls.ide.navigation.references import Reference

        if self.lit_test and (variable := variables.variable_at(self.lit_test, offset)):
            return variables.references(self.lit_test, variable)
        if reach is not None:
            return super().references(offset, reach)
        found = super().references(offset := self._in_the_ir(offset))
        return sorted([*found, *(Reference(span, False) for span in self._in_patterns(offset, found))])

    def completions(self, offset: int) -> Completions:
        from mlirls.ide.checks import completion

        found = completion.complete(self.lit_test, self._site(offset)) if self.lit_test else None
        return found or super().completions(offset)

    def is_in_a_directive(self, offset: int) -> bool:
        from mlirls.ide.checks import completion

        return bool(self.lit_test and completion.complete(self.lit_test, self._site(offset)))

    def flag_at(self, offset: int) -> passes.FlagPlace | None:
        if self.lit_test is None:
            return None
        from mlirls.ide.checks import passes

        return passes.flag_at(self.lit_test, offset)

    def prepare_rename(self, offset: int) -> tuple[Span, str] | None:
        from mlirls.ide.checks import symbols, variables

        if self.lit_test and (variable := variables.variable_at(self.lit_test, offset)):
            return variables.prepare_rename(self.lit_test, variable)
        if self.lit_test and (symbol := symbols.symbol_at(self.lit_test, self._document, offset)):
            named = super().prepare_rename(symbol[1])
            return named and (symbol[0], named[1])
        return super().prepare_rename(offset)

    def rename(self, offset: int, name: str) -> list[TextEdit]:
        from mlirls.ide.checks import symbols, variables
        from mlirls.ide.navigation.rename import new_symbol

        test = self.lit_test
        if test and (variable := variables.variable_at(test, offset)):
            return variables.rename(test, variable, name)
        edits = super().rename(offset := self._in_the_ir(offset), name)
        if test and edits and (spans := self._in_patterns(offset, super().references(offset))):
            edits = sorted([*edits, *symbols.renaming(test, spans, new_symbol(name.strip()))])
        return edits

    def _in_the_ir(self, offset: int) -> int:
        """A symbol in a pattern stands for the one in the IR."""
        from mlirls.ide.checks import symbols

        found = symbols.symbol_at(self.lit_test, self._document, offset) if self.lit_test else None
        return found[1] if found else offset

    def _in_patterns(self, offset: int, in_the_ir: list[Reference]) -> list[Span]:
        from mlirls.ide.checks import symbols
        from mlirls.ide.entities import entity_at

        found = entity_at(self._site(offset)) if self.lit_test else None
        if not self.lit_test or found is None or found[0].kind != "symbol":
            return []
        return symbols.mentions_of(self.lit_test, self._document, found[0].name, [each.span for each in in_the_ir])
