"""What an editor asks of an analysis. Each feature is imported on first use, for a quick start."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mlirls.analysis.diagnostics import Diagnostic, TextEdit
from mlirls.facade.analysis import Analysis
from mlirls.ide.matching import letters_in_order
from mlirls.ide.navigation.rename import Refusal
from mlirls.ide.semantic_tokens import KINDS as TOKEN_KINDS
from mlirls.ide.site import Site
from mlirls.ir.definitions import Source
from mlirls.ir.problems import Span

if TYPE_CHECKING:
    from mlirls.ide.completion import Completions
    from mlirls.ide.completion.names import Candidate
    from mlirls.ide.inlay_hints import Hint
    from mlirls.ide.navigation import calls, ranges, references
    from mlirls.ide.navigation.outline import Item, Kind
    from mlirls.ide.navigation.symbol_scan import Found
    from mlirls.ide.semantic_tokens import SemanticToken
    from mlirls.ide.signature_help import SignatureHelp

__all__ = [
    "TOKEN_KINDS",
    "Candidate",
    "EditorAnalysis",
    "Item",
    "Kind",
    "Refusal",
    "letters_in_order",
    "scanned_symbols",
]

_MOST_SEARCHES_FOR_FIXES = 5


def scanned_symbols(text: str) -> Iterator[Found]:
    from mlirls.ide.navigation.symbol_scan import symbols_in

    return symbols_in(text)


class Page(NamedTuple):
    text: str
    span: Span


class EditorAnalysis(Analysis):
    # Explaining

    def hover(self, offset: int, as_markdown: bool) -> Page | None:
        from mlirls.ide import markup
        from mlirls.ide.hover import hover
        from mlirls.ide.hover.rules import about_broken_rules
        from mlirls.project.descriptions import description_of

        self.look_at(Span(offset, offset))
        found = hover(self._site(offset), description_of)
        broken = [each for each in self.diagnostics() if each.span.start <= offset < each.span.end]
        pieces = [*about_broken_rules(broken), *(found.pieces if found else ())]
        return Page(markup.render(pieces, as_markdown), (found or broken[0]).span) if pieces else None

    def signature_help(self, offset: int) -> SignatureHelp | None:
        from mlirls.ide.signature_help import signature_help

        return signature_help(self._site(offset))

    def inlay_hints(self, within: Span) -> Iterator[Hint]:
        from mlirls.ide.inlay_hints import inlay_hints

        self.look_at(within)
        return inlay_hints(self._document, within)

    def semantic_tokens(self, within: Span) -> Iterator[SemanticToken]:
        from mlirls.ide.semantic_tokens import semantic_tokens

        self.look_at(within)
        return semantic_tokens(self._document, within)

    # Finding

    def definition(self, offset: int) -> Span | Source | None:
        """In this text, or else in a `.td` file."""
        from mlirls.ide.navigation import references
        from mlirls.ide.navigation.declarations import declaration
        from mlirls.project.descriptions import located

        site = self._site(offset)
        return references.definition(site) or ((declared := declaration(site)) and located(declared))

    def references(self, offset: int, reach: int | None = None) -> list[references.Reference]:
        from mlirls.ide.navigation import references

        return references.references(self._site(offset), reach)

    def outline(self) -> list[Item]:
        from mlirls.ide.navigation.outline import outline

        return outline(self._document)

    def function_at(self, offset: int) -> Item | None:
        from mlirls.ide.navigation import calls

        return calls.subject(self._site(offset))

    def incoming_calls(self, offset: int) -> calls.Calls:
        from mlirls.ide.navigation import calls

        return calls.incoming(self._site(offset))

    def outgoing_calls(self, offset: int) -> calls.Calls:
        from mlirls.ide.navigation import calls

        return calls.outgoing(self._site(offset))

    def folds(self) -> Iterator[ranges.Fold]:
        from mlirls.ide.navigation import ranges

        return ranges.folds(self._document)

    def selections(self, offset: int) -> list[Span]:
        from mlirls.ide.navigation import ranges

        return ranges.selections(self._site(offset))

    def source_links(self) -> Iterator[ranges.SourceLink]:
        from mlirls.ide.navigation import ranges

        return ranges.source_links(self.buffer.text)

    # Proposing edits

    def completions(self, offset: int) -> Completions:
        from mlirls.ide.completion import complete

        return complete(self._site(offset))

    def prepare_rename(self, offset: int) -> tuple[Span, str] | None:
        from mlirls.ide.navigation import rename

        return rename.prepare(self._site(offset))

    def rename(self, offset: int, name: str) -> list[TextEdit]:
        """Raises `Refusal`."""
        from mlirls.ide.navigation import rename

        return rename.rename(self._site(offset), name)

    def format_edits(self, within: Span | None = None) -> list[TextEdit]:
        from mlirls.ide.formatting import format_edits
        from mlirls.ide.formatting.joining import joined

        return joined(self._document.text, format_edits(self._document, within))

    def diagnostics_with_fixes(self, within: Span) -> Iterator[Diagnostic]:
        """Those on the lines of a range, nearest first, so that the cursor need not be on the squiggle."""
        from mlirls.ide.fixes import with_fixes

        buffer = self.buffer
        start, end = buffer.line_start(buffer.line_of(within.start)), buffer.line_end(buffer.line_of(within.end))
        self.look_at(Span(start, end))
        on_lines = [each for each in self.diagnostics() if each.span.start <= end and start <= each.span.end]
        on_lines.sort(key=lambda each: not (each.span.start <= within.end and within.start <= each.span.end))
        for rank, diagnostic in enumerate(on_lines):
            yield with_fixes(self._document, diagnostic) if rank < _MOST_SEARCHES_FOR_FIXES else diagnostic

    # Chunks and dumps

    def chunk_at(self, offset: int) -> str:
        """With blank lines before it, so that a tool's messages have the lines of the file."""
        chunk = self._document.passage_at(offset)
        return "\n" * self.buffer.line_of(chunk.start) + chunk.text

    def is_in_a_dump(self, offset: int) -> bool:
        return self._document.passage_at(offset).is_dump

    def _site(self, offset: int) -> Site:
        return Site.at(self._document, offset)
