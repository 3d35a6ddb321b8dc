"""Outline, call hierarchy, folds, selections and links."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from os.path import isfile
from pathlib import Path

from lsprotocol import types

from mlirls.ide import calls, ranges
from mlirls.ide.outline import Item, outline
from mlirls.lsp.documents import path_of
from mlirls.lsp.feature import Context, feature

KINDS = {
    "pass": types.SymbolKind.Namespace,
    "module": types.SymbolKind.Module,
    "function": types.SymbolKind.Function,
    "variable": types.SymbolKind.Variable,
    "type": types.SymbolKind.Class,
    "attribute": types.SymbolKind.Constant,
}
_MOST_LINKS = 5000


def _flat(context: Context) -> list[types.SymbolInformation]:
    return [
        types.SymbolInformation(
            location=types.Location(context.uri, context.range(item.name_span)),
            name=item.name,
            kind=KINDS[item.kind],
            container_name=container or None,
        )
        for top in outline(context.document)
        for item, container in top.flattened()
    ]


@feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(context: Context, _: object) -> Sequence[types.DocumentSymbol | types.SymbolInformation]:
    def symbol(item: Item) -> types.DocumentSymbol:
        whole, name = context.range(item.span), context.range(item.name_span)
        children = [symbol(child) for child in item.children]
        return types.DocumentSymbol(item.name, KINDS[item.kind], whole, name, item.detail, children=children)

    if context.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [symbol(item) for item in outline(context.document)]
    return _flat(context)


def _call_item(context: Context, item: Item) -> types.CallHierarchyItem:
    whole, name = context.range(item.span), context.range(item.name_span)
    return types.CallHierarchyItem(item.name, KINDS[item.kind], context.uri, whole, name, detail=item.detail)


@feature(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
def prepare_calls(context: Context, params: types.CallHierarchyPrepareParams) -> list[types.CallHierarchyItem] | None:
    item = calls.subject(context.site(params.position))
    return [_call_item(context, item)] if item else None


@feature(types.CALL_HIERARCHY_INCOMING_CALLS)
def incoming(context: Context, params: types.CallHierarchyIncomingCallsParams) -> list[types.CallHierarchyIncomingCall]:
    found = calls.incoming(context.site(params.item.selection_range.start))
    return [types.CallHierarchyIncomingCall(_call_item(context, item), [*map(context.range, at)]) for item, at in found]


@feature(types.CALL_HIERARCHY_OUTGOING_CALLS)
def outgoing(context: Context, params: types.CallHierarchyOutgoingCallsParams) -> list[types.CallHierarchyOutgoingCall]:
    found = calls.outgoing(context.site(params.item.selection_range.start))
    return [types.CallHierarchyOutgoingCall(_call_item(context, item), [*map(context.range, at)]) for item, at in found]


@feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
def folding_ranges(context: Context, _: object) -> list[types.FoldingRange]:
    line_of = context.buffer.line_of
    lines = ((line_of(span.start), line_of(span.end), kind) for span, kind in ranges.folds(context.document))
    folds = [types.FoldingRange(first, last, kind=kind) for first, last, kind in lines if first < last]
    return folds[: context.supports("text_document.folding_range.range_limit")]


@feature(types.TEXT_DOCUMENT_SELECTION_RANGE)
def selection_ranges(context: Context, params: types.SelectionRangeParams) -> list[types.SelectionRange | None]:
    def nested(position: types.Position) -> types.SelectionRange | None:
        parent = None
        for span in reversed(ranges.selections(context.site(position))):
            parent = types.SelectionRange(context.range(span), parent)
        return parent

    return [nested(position) for position in params.positions]


@feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
def links(context: Context, _: object) -> list[types.DocumentLink]:
    here = path_of(context.uri)

    @cache
    def target(name: str) -> str | None:
        """A relative name is tried from the document's folder, then from each one above it."""
        paths = [folder / name for folder in here.parents] if here else [Path(name)]
        return next((path.as_uri() for path in paths if path.is_absolute() and isfile(path)), None)

    return [
        types.DocumentLink(context.range(link.span), f"{uri}#L{link.line},{link.column}")
        for link, _ in zip(ranges.source_links(context.document.text), range(_MOST_LINKS), strict=False)
        if not link.path.startswith(("\\\\", "//")) and (uri := target(link.path))
    ]
