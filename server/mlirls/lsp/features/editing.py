"""Completion and formatting."""

from __future__ import annotations

from concurrent.futures import Future
from typing import TYPE_CHECKING

from lsprotocol import types

from mlirls.facade import Span
from mlirls.lsp.feature import Context, Features
from mlirls.lsp.features import run_lines

if TYPE_CHECKING:
    from mlirls.facade.editing import Candidate

_TRIGGERS_IN_TESTS = ("[", "-")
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


def completion(context: Context, params: types.CompletionParams) -> types.CompletionList | Future[types.CompletionList]:
    offset = context.offset(params.position)
    if place := context.document.flag_at(offset):
        return run_lines.complete(context, place, _KINDS)
    trigger = params.context.trigger_character if params.context else None
    if trigger in _TRIGGERS_IN_TESTS and not context.document.is_in_a_directive(offset):
        return types.CompletionList(is_incomplete=False, items=[])
    span, candidates, is_complete = context.document.completions(offset)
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
            filter_text=candidate.matched_as,
            insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
            text_edit=types.TextEdit(replaced, snippet or candidate.text or candidate.label),
        )

    items = [item(rank, candidate) for rank, candidate in enumerate(candidates)]
    return types.CompletionList(is_incomplete=not is_complete, items=items)


def format_document(context: Context, _: object) -> list[types.TextEdit]:
    return context.text_edits(context.document.format_edits())


def format_range(context: Context, params: types.DocumentRangeFormattingParams) -> list[types.TextEdit]:
    buffer, (start, end) = context.buffer, context.span(params.range)
    first, last = buffer.line_start(buffer.line_of(start)), buffer.line_end(buffer.line_of(max(start, end - 1)))
    return context.text_edits(context.document.format_edits(Span(first, last)))


def register(features: Features) -> None:
    features.request(
        types.TEXT_DOCUMENT_COMPLETION,
        completion,
        types.CompletionOptions(trigger_characters=[*'%^@#!.<"', *_TRIGGERS_IN_TESTS]),
    )
    features.request(types.TEXT_DOCUMENT_FORMATTING, format_document)
    features.request(types.TEXT_DOCUMENT_RANGE_FORMATTING, format_range)
