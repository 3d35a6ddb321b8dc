"""Hover, signature help, inlay hints and semantic tokens."""

from __future__ import annotations

from concurrent.futures import Future

from lsprotocol import types

from mlirls.facade import Span
from mlirls.facade.editing import TOKEN_KINDS
from mlirls.lsp.feature import Context, Features
from mlirls.lsp.features import run_lines
from mlirls.lsp.protocol import ServerCancelled

_LEGEND = types.SemanticTokensLegend(list(TOKEN_KINDS), ["declaration"])
_LONGEST_TEXT_FOR_ALL_TOKENS = 250_000


def explain(context: Context, params: types.HoverParams) -> types.Hover | Future[types.Hover | None] | None:
    kind = (context.supports("text_document.hover.content_format") or [types.MarkupKind.PlainText])[0]
    offset, as_markdown = context.offset(params.position), kind == types.MarkupKind.Markdown
    if place := context.document.flag_at(offset):
        return run_lines.explain(context, place, kind)
    page = context.document.hover(offset, as_markdown)
    return types.Hover(types.MarkupContent(kind, page.text), context.range(page.span)) if page else None


def help_with_op(context: Context, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    found = context.document.signature_help(context.offset(params.position))
    if found is None:
        return None
    takes_offsets = context.supports(
        "text_document.signature_help.signature_information.parameter_information.label_offset_support"
    )

    def label(start: int, end: int) -> str | tuple[int, int]:
        width = context.buffer.encoding.width
        return (width(found.label[:start]), width(found.label[:end])) if takes_offsets else found.label[start:end]

    parameters = [
        types.ParameterInformation(label(start, end), about or None) for start, end, about in found.parameters
    ]
    # Left unset, the signature's own `activeParameter` is sent as null, which means that none is active.
    signature = types.SignatureInformation(found.label, parameters=parameters, active_parameter=found.active)
    return types.SignatureHelp([signature], 0, found.active)


def hints(context: Context, params: types.InlayHintParams) -> list[types.InlayHint]:
    kinds = {True: types.InlayHintKind.Type, False: types.InlayHintKind.Parameter}
    return [
        types.InlayHint(context.position(offset), label, kinds[is_type], padding_right=not is_type)
        for offset, label, is_type in context.document.inlay_hints(context.span(params.range))
    ]


def all_tokens(context: Context, _: object) -> types.SemanticTokens | None:
    if (size := len(context.buffer.text)) <= _LONGEST_TEXT_FOR_ALL_TOKENS:
        return _encoded(context, Span(0, size))
    # VS Code takes any result, null too, for the whole truth, and stops asking for the range in view.
    if context.supports("text_document.semantic_tokens.requests.range") not in (None, False):
        raise ServerCancelled("the file is too large for all its tokens; ask for a range")
    return None


def tokens_in_range(context: Context, params: types.SemanticTokensRangeParams) -> types.SemanticTokens:
    return _encoded(context, context.span(params.range))


def _encoded(context: Context, within: Span) -> types.SemanticTokens:
    data: list[int] = []
    buffer, text = context.buffer, context.buffer.text
    last_line = last_column = 0
    for (start, end), kind, is_declaration in context.document.semantic_tokens(within):
        line, column = buffer.position(start)
        step = column - last_column * (line == last_line)
        data += (
            line - last_line,
            step,
            buffer.encoding.width(text[start:end]),
            TOKEN_KINDS.index(kind),
            int(is_declaration),
        )
        last_line, last_column = line, column
    return types.SemanticTokens(data)


def register(features: Features) -> None:
    features.request(types.TEXT_DOCUMENT_HOVER, explain)
    features.request(
        types.TEXT_DOCUMENT_SIGNATURE_HELP, help_with_op, types.SignatureHelpOptions(["(", ","], [" ", ":"])
    )
    features.request(types.TEXT_DOCUMENT_INLAY_HINT, hints)
    features.request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, all_tokens, _LEGEND)
    features.request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, tokens_in_range, _LEGEND)
