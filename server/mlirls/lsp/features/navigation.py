"""Definition, references, highlight and rename."""

from __future__ import annotations

from pathlib import Path

from lsprotocol import types

from mlirls.facade import Span
from mlirls.facade.editing import Refusal
from mlirls.lsp.feature import Context, Features
from mlirls.lsp.protocol import RequestFailed
from mlirls.support.tasks import pausing

_HIGHLIGHT_REACH = 20_000
"""In characters. Editors ask at each move of the cursor, and show only a screenful."""


def definition(context: Context, params: types.DefinitionParams) -> list[types.Location] | None:
    source = context.document.definition(context.offset(params.position))
    if source is None:
        return None
    if isinstance(source, Span):
        return [types.Location(context.uri, context.range(source))]
    start = types.Position(max(0, source.line - 1), 0)
    return [types.Location(Path(source.file).as_uri(), types.Range(start, start))]


def find_references(context: Context, params: types.ReferenceParams) -> list[types.Location]:
    found = context.document.references(context.offset(params.position))
    wanted = (each for each in found if params.context.include_declaration or not each.is_definition)
    return [types.Location(context.uri, context.range(each.span)) for each in pausing(wanted)]


def highlight(context: Context, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    kinds = {True: types.DocumentHighlightKind.Write, False: types.DocumentHighlightKind.Read}
    found = context.document.references(context.offset(params.position), _HIGHLIGHT_REACH)
    return [types.DocumentHighlight(context.range(each.span), kinds[each.is_definition]) for each in found]


def prepare_rename(context: Context, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    found = context.document.prepare_rename(context.offset(params.position))
    return types.PrepareRenamePlaceholder(context.range(found[0]), found[1]) if found else None


def rename_everywhere(context: Context, params: types.RenameParams) -> types.WorkspaceEdit | None:
    offset = context.offset(params.position)
    if context.document.prepare_rename(offset) is None:
        return None
    try:
        return context.workspace_edit(context.document.rename(offset, params.new_name))
    except Refusal as refusal:
        raise RequestFailed(str(refusal)) from None


def register(features: Features) -> None:
    features.request(types.TEXT_DOCUMENT_DEFINITION, definition)
    features.request(types.TEXT_DOCUMENT_REFERENCES, find_references)
    features.request(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, highlight)
    features.request(types.TEXT_DOCUMENT_PREPARE_RENAME, prepare_rename)
    features.request(types.TEXT_DOCUMENT_RENAME, rename_everywhere)
