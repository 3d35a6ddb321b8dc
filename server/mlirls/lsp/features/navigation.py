"""Definition, references, highlight and rename."""

from __future__ import annotations

from pathlib import Path

from lsprotocol import types

from mlirls.ide import references, rename
from mlirls.ide.declarations import declaration
from mlirls.lsp.feature import Context, feature
from mlirls.lsp.protocol import RequestFailed
from mlirls.project.descriptions import located

_HIGHLIGHT_REACH = 20_000
"""In characters. Editors ask at each move of the cursor, and show only a screenful."""


@feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(context: Context, params: types.DefinitionParams) -> list[types.Location] | None:
    site = context.site(params.position)
    if span := references.definition(site):
        return [types.Location(context.uri, context.range(span))]
    declared = declaration(site)
    if declared is None or (source := located(declared)) is None:
        return None
    start = types.Position(max(0, source.line - 1), 0)
    return [types.Location(Path(source.file).as_uri(), types.Range(start, start))]


@feature(types.TEXT_DOCUMENT_REFERENCES)
def find_references(context: Context, params: types.ReferenceParams) -> list[types.Location]:
    found = references.references(context.site(params.position))
    wanted = (each for each in found if params.context.include_declaration or not each.is_definition)
    return [types.Location(context.uri, context.range(each.span)) for each in wanted]


@feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
def highlight(context: Context, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    kinds = {True: types.DocumentHighlightKind.Write, False: types.DocumentHighlightKind.Read}
    found = references.references(context.site(params.position), _HIGHLIGHT_REACH)
    return [types.DocumentHighlight(context.range(each.span), kinds[each.is_definition]) for each in found]


@feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(context: Context, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    found = rename.prepare(context.site(params.position))
    return types.PrepareRenamePlaceholder(context.range(found[0]), found[1]) if found else None


@feature(types.TEXT_DOCUMENT_RENAME)
def rename_everywhere(context: Context, params: types.RenameParams) -> types.WorkspaceEdit | None:
    site = context.site(params.position)
    if rename.prepare(site) is None:
        return None
    try:
        return context.workspace_edit(rename.rename(site, params.new_name))
    except rename.Refusal as refusal:
        raise RequestFailed(str(refusal)) from None
