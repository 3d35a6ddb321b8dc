"""Completion, quick fixes and formatting."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from lsprotocol import types

from mlirls.ide.completion import complete
from mlirls.ide.completion_names import Candidate
from mlirls.ide.dumps import pass_changes
from mlirls.ide.fixes import with_fixes
from mlirls.ide.formatting import format_edits
from mlirls.ir.problems import Span
from mlirls.lsp import convert
from mlirls.lsp.feature import Context, command, feature

_SHOW_PASS_CHANGES = "mlirls.showPassChanges"
_MOST_SEARCHES_FOR_FIXES = 5
_KINDS = {
    "value": types.CompletionItemKind.Variable,
    "block": types.CompletionItemKind.Reference,
    "symbol": types.CompletionItemKind.Function,
    "alias": types.CompletionItemKind.Constant,
    "dialect": types.CompletionItemKind.Module,
    "op": types.CompletionItemKind.Method,
    "type": types.CompletionItemKind.Class,
    "attribute": types.CompletionItemKind.Constant,
    "case": types.CompletionItemKind.EnumMember,
    "property": types.CompletionItemKind.Property,
    "keyword": types.CompletionItemKind.Keyword,
    "word": types.CompletionItemKind.Text,
}


@feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=list('%^@#!.<"')))
def completion(context: Context, params: types.CompletionParams) -> types.CompletionList:
    span, candidates, is_complete = complete(context.site(params.position))
    takes_snippets = context.supports("text_document.completion.completion_item.snippet_support")
    word = context.range(span)

    def item(rank: int, candidate: Candidate) -> types.CompletionItem:
        snippet = candidate.snippet if takes_snippets else None
        replaced = (
            context.range((span.start, span.end + candidate.swallows)) if snippet and candidate.swallows else word
        )
        return types.CompletionItem(
            candidate.label,
            kind=_KINDS[candidate.kind],
            detail=candidate.detail or None,
            sort_text=f"{rank:04}",
            insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
            text_edit=types.TextEdit(replaced, snippet or candidate.text or candidate.label),
        )

    items = [item(rank, candidate) for rank, candidate in enumerate(candidates)]
    return types.CompletionList(is_incomplete=not is_complete, items=items)


@feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def code_actions(context: Context, params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
    within, only = context.span(params.range), params.context.only
    actions: list[types.CodeAction | types.Command] = []
    if not only or types.CodeActionKind.QuickFix in only:
        actions += _quick_fixes(context, within)
    if not only and context.document.chunk_at(within.start).is_dump:
        position = {"line": params.range.start.line, "character": params.range.start.character}
        actions.append(
            types.Command("Show what this pass changed", _SHOW_PASS_CHANGES, arguments=[context.uri, position])
        )
    return actions


def _quick_fixes(context: Context, within: Span) -> Iterator[types.CodeAction]:
    """For the diagnostics on the lines of a range, so that the cursor need not be on the squiggle."""
    buffer = context.buffer
    start, end = buffer.line_start(buffer.line_of(within.start)), buffer.line_end(buffer.line_of(within.end))
    on_lines = [each for each in context.diagnostics() if each.span.start <= end and start <= each.span.end]
    on_lines.sort(key=lambda each: not (each.span.start <= within.end and within.start <= each.span.end))
    for rank, diagnostic in enumerate(on_lines):
        if rank < _MOST_SEARCHES_FOR_FIXES:
            diagnostic = with_fixes(context.document, diagnostic)
        for index, fix in enumerate(diagnostic.fixes):
            yield types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [convert.diagnostic(buffer, context.uri, diagnostic)],
                is_preferred=index == 0,
                edit=context.workspace_edit(fix.edits),
            )


@command(_SHOW_PASS_CHANGES)
def show_pass_changes(context: Context, arguments: Sequence[Any]) -> dict[str, str]:
    chunk = context.document.chunk_at(context.offset_in(arguments))
    return {"output": pass_changes(context.document, chunk)}


@feature(types.TEXT_DOCUMENT_FORMATTING)
def format_document(context: Context, _: object) -> list[types.TextEdit]:
    return context.text_edits(format_edits(context.document))


@feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)
def format_range(context: Context, params: types.DocumentRangeFormattingParams) -> list[types.TextEdit]:
    buffer, (start, end) = context.buffer, context.span(params.range)
    first, last = buffer.line_start(buffer.line_of(start)), buffer.line_end(buffer.line_of(max(start, end - 1)))
    return context.text_edits(format_edits(context.document, Span(first, last)))
