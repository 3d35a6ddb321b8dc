"""Outline, call hierarchy, folds, selections and links."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import islice
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from mlirls.lsp.documents import path_of
from mlirls.lsp.feature import Context, Features
from mlirls.support.tasks import pausing

if TYPE_CHECKING:
    from mlirls.facade.editing import Item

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
        for top in pausing(context.document.outline())
        for item, container in pausing(top.flattened())
    ]


def document_symbols(context: Context, _: object) -> Sequence[types.DocumentSymbol | types.SymbolInformation]:
    def symbol(item: Item) -> types.DocumentSymbol:
        whole, name = context.range(item.span), context.range(item.name_span)
        children = [symbol(child) for child in pausing(item.children)]
        return types.DocumentSymbol(item.name, KINDS[item.kind], whole, name, item.detail, children=children)

    if context.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [symbol(item) for item in pausing(context.document.outline())]
    return _flat(context)


def _call_item(context: Context, item: Item) -> types.CallHierarchyItem:
    whole, name = context.range(item.span), context.range(item.name_span)
    return types.CallHierarchyItem(item.name, KINDS[item.kind], context.uri, whole, name, detail=item.detail)


def prepare_calls(context: Context, params: types.CallHierarchyPrepareParams) -> list[types.CallHierarchyItem] | None:
    item = context.document.function_at(context.offset(params.position))
    return [_call_item(context, item)] if item else None


def incoming(context: Context, params: types.CallHierarchyIncomingCallsParams) -> list[types.CallHierarchyIncomingCall]:
    found = context.document.incoming_calls(context.offset(params.item.selection_range.start))
    return [types.CallHierarchyIncomingCall(_call_item(context, item), [*map(context.range, at)]) for item, at in found]


def outgoing(context: Context, params: types.CallHierarchyOutgoingCallsParams) -> list[types.CallHierarchyOutgoingCall]:
    found = context.document.outgoing_calls(context.offset(params.item.selection_range.start))
    return [types.CallHierarchyOutgoingCall(_call_item(context, item), [*map(context.range, at)]) for item, at in found]


def folding_ranges(context: Context, _: object) -> list[types.FoldingRange]:
    line_of = context.buffer.line_of
    lines = ((line_of(span.start), line_of(span.end), kind) for span, kind in context.document.folds())
    folds = (types.FoldingRange(first, last, kind=kind) for first, last, kind in lines if first < last)
    return list(islice(folds, context.supports("text_document.folding_range.range_limit")))


def selection_ranges(context: Context, params: types.SelectionRangeParams) -> list[types.SelectionRange | None]:
    def nested(position: types.Position) -> types.SelectionRange | None:
        parent = None
        for span in reversed(context.document.selections(context.offset(position))):
            parent = types.SelectionRange(context.range(span), parent)
        return parent

    return [nested(position) for position in params.positions]


def links(context: Context, _: object) -> list[types.DocumentLink]:
    here = path_of(context.uri)

    @cache
    def target(name: str) -> str | None:
        """A relative name is tried from the document's folder, then from each one above it."""
        paths = [folder / name for folder in here.parents] if here else [Path(name)]
        return next((path.as_uri() for path in paths if path.is_absolute() and isfile(path)), None)

    return [
        types.DocumentLink(context.range(link.span), f"{uri}#L{link.line},{link.column}")
        for link, _ in zip(context.document.source_links(), range(_MOST_LINKS), strict=False)
        if not link.path.startswith(("\\\\", "//")) and (uri := target(link.path))
    ]


def register(features: Features) -> None:
    features.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, document_symbols)
    features.request(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, prepare_calls)
    features.request(types.CALL_HIERARCHY_INCOMING_CALLS, incoming)
    features.request(types.CALL_HIERARCHY_OUTGOING_CALLS, outgoing)
    features.request(types.TEXT_DOCUMENT_FOLDING_RANGE, folding_ranges)
    features.request(types.TEXT_DOCUMENT_SELECTION_RANGE, selection_ranges)
    features.request(types.TEXT_DOCUMENT_DOCUMENT_LINK, links)
