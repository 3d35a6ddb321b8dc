"""Symbols by name: from the open documents as they are now, and from the other files as they are saved."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from threading import Event

from lsprotocol import types

from mlirls.facade.editing import letters_in_order
from mlirls.lsp.background import in_background
from mlirls.lsp.feature import Context, Features
from mlirls.lsp.features.structure import KINDS
from mlirls.lsp.symbol_index import Entry, SymbolIndex
from mlirls.lsp.workspace import Workspace
from mlirls.support.tasks import pausing

_MOST_SYMBOLS = 500
_LONGEST_QUERY = 200
_index = SymbolIndex()

Rank = Callable[[str], tuple[bool, bool, int] | None]


def workspace_symbols(
    workspace: Workspace, contexts: Sequence[Context], params: types.WorkspaceSymbolParams
) -> Future[list[types.SymbolInformation]]:
    rank = _ranking(params.query)
    in_open = [each for context in contexts for each in _in_document(context, rank)]
    open_paths = {context.document.path for context in contexts}
    folders = {folder: workspace.editor.of(folder) for folder in workspace.editor.folders}
    encoding = workspace.encoding

    def search(cancel: Event) -> list[types.SymbolInformation]:
        files = _index.refreshed(folders, encoding, cancel)
        uris = {path.as_uri(): entries for path, entries in files.items() if path not in open_paths}
        saved = [(uri, entry, "") for uri, entries in uris.items() for entry in entries if rank(entry.name)]
        best = heapq.nsmallest(_MOST_SYMBOLS, [*in_open, *saved], key=lambda each: rank(each[1].name) or ())
        return [
            types.SymbolInformation(
                location=types.Location(uri, entry.range),
                name=entry.name,
                kind=KINDS[entry.kind],
                container_name=container or None,
            )
            for uri, entry, container in best
        ]

    return in_background(search, workspace.post)


def _in_document(context: Context, rank: Rank) -> Iterator[tuple[str, Entry, str]]:
    position = context.buffer.position
    for item, container in pausing(each for top in context.document.outline() for each in top.flattened()):
        if rank(item.name):
            start, end = item.name_span
            yield context.uri, Entry(item.name, item.kind, *position(start), position(end)[1]), container


def _ranking(query: str) -> Rank:
    """A name matches if it has the query's letters in order. Those that start with it or hold it whole come first."""
    query = query[:_LONGEST_QUERY].lower().removeprefix("@")
    has_letters = letters_in_order(query)

    def rank(name: str) -> tuple[bool, bool, int] | None:
        name = name.lower().removeprefix("@")
        return (not name.startswith(query), query not in name, len(name) if query else 0) if has_letters(name) else None

    return rank


def register(features: Features) -> None:
    features.workspace_request(types.WORKSPACE_SYMBOL, workspace_symbols)
