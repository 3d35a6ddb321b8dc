"""The server keeps to what each client says it can take, and bears with what it does not know."""

from collections.abc import Sequence
from enum import Enum
from typing import get_args, get_origin

import attrs
import pytest
from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException
from test_wire import connect  # noqa: F401

MISSPELT = '%total = arith.constant 1 : i8\n"a.b"(%totl) : (i8) -> ()\n'
LITERALS = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}


def capabilities(**tables):
    return converters.get_converter().structure(tables, types.ClientCapabilities)


def from_the_future(kind):
    """JSON of this type, with an unknown case wherever an enum may stand."""
    if get_origin(kind) is Sequence:
        return [from_the_future(get_args(kind)[0])]
    if get_args(kind):
        return from_the_future(max(get_args(kind), key=attrs.has))
    if attrs.has(kind):
        fields = attrs.fields(attrs.resolve_types(kind, vars(types)))
        names = (each.name.split("_") for each in fields)
        return {
            first + "".join(map(str.title, rest)): from_the_future(each.type)
            for (first, *rest), each in zip(names, fields, strict=True)
        } | {"newField": 1}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return "future" if issubclass(kind, str) else 99
    return {bool: True, int: 1, str: "future"}.get(kind)


def test_unknown_cases_of_enums_are_tolerated(connect):  # noqa: F811
    wire, future = connect(), from_the_future(types.ClientCapabilities)
    assert future["textDocument"]["publishDiagnostics"]["tagSupport"]["valueSet"] == [99]
    wire.initialize(capabilities=future, trace="compact")
    document, place = {"uri": "untitled:a"}, {"line": 1, "character": 8}
    wire.send(
        "textDocument/didOpen", {"textDocument": {**document, "languageId": "mlir", "version": 1, "text": MISSPELT}}
    )
    wire.send("textDocument/hover", {"textDocument": document, "position": {"line": 0, "character": 2}}, id=1)
    assert wire.reply()["result"]["contents"]["kind"] == "plaintext"
    wire.send(
        "textDocument/completion", {"textDocument": document, "position": place, "context": {"triggerKind": 9}}, id=2
    )
    assert "%total" in [each["label"] for each in wire.reply()["result"]["items"]]
    within = {"start": place, "end": place}
    context = {"diagnostics": [{"range": within, "message": "", "severity": 9, "tags": [3]}], "triggerKind": 9}
    wire.send("textDocument/codeAction", {"textDocument": document, "range": within, "context": context}, id=3)
    assert "%total" in wire.reply()["result"][0]["title"]


async def actions(editor, uri, only=None):
    context = types.CodeActionContext([], only)
    params = types.CodeActionParams(types.TextDocumentIdentifier(uri), editor.range(uri, "%totl"), context)
    return list(await editor.client.text_document_code_action_async(params))


async def test_edits_have_a_version_if_the_client_takes_one(start_editor, tmp_path):
    wanted = capabilities(textDocument=LITERALS, workspace={"workspaceEdit": {"documentChanges": True}})
    editor = await start_editor(capabilities=wanted)
    uri = editor.open(MISSPELT)
    editor.replace(uri, "1", "2")
    [fix] = await actions(editor, uri)
    [change] = fix.edit.document_changes
    assert (fix.edit.changes, change.text_document.uri, change.text_document.version) == (None, uri, 2)
    assert [(editor.text_in(uri, each.range), each.new_text) for each in change.edits] == [("%totl", "%total")]

    (tmp_path / "closed.mlir").write_text("func.func private @f()")
    for subject, version in ((editor.open("func.func private @f()"), 1), ((tmp_path / "closed.mlir").as_uri(), None)):
        params = types.RenameParams(types.TextDocumentIdentifier(subject), types.Position(0, 19), "g")
        [change] = (await editor.client.text_document_rename_async(params)).document_changes
        assert change.text_document.version == version


async def test_only_the_wanted_kinds_of_action_are_given(editor):
    uri = editor.open("// -----// IR Dump After CSE (cse) //----- //\n" + MISSPELT)
    for only, wanted in (
        (None, [types.CodeAction, types.Command]),
        ([""], [types.CodeAction, types.Command]),
        (["source", "quickfix"], [types.CodeAction]),
        (["source.fixAll", "quick", "quickfix.other"], []),
    ):
        assert list(dict.fromkeys(map(type, await actions(editor, uri, only)))) == wanted


async def test_a_client_without_literals_gets_a_command_that_applies_the_fix(start_editor):
    editor, asked = await start_editor(capabilities=capabilities(workspace={"applyEdit": True})), []

    def apply(params):
        asked.append(params.edit)
        return types.ApplyWorkspaceEditResult(True)

    editor.client.protocol.fm.features[types.WORKSPACE_APPLY_EDIT] = apply
    uri = editor.open(MISSPELT)
    [fix] = await actions(editor, uri)
    assert isinstance(fix, types.Command)
    await editor.execute(fix.command, *fix.arguments)
    [edit] = await editor.wait_for(lambda: asked)
    assert [(editor.text_in(uri, each.range), each.new_text) for each in edit.changes[uri]] == [("%totl", "%total")]
    editor.replace(uri, "1", "2")
    with pytest.raises(JsonRpcException, match="the text has changed"):
        await editor.execute(fix.command, *fix.arguments)


async def test_a_client_that_takes_neither_literals_nor_edits_gets_no_fix(start_editor):
    editor = await start_editor(capabilities=capabilities(textDocument={"codeAction": {}}))
    assert await actions(editor, editor.open(MISSPELT)) == []


async def test_the_client_is_asked_to_refresh_what_it_can(start_editor, tmp_path):
    refreshing = {"semanticTokens": {"refreshSupport": True}, "inlayHint": {"refreshSupport": True}}
    editor, asked = await start_editor(capabilities=capabilities(workspace={"configuration": True, **refreshing})), []
    methods = [types.WORKSPACE_SEMANTIC_TOKENS_REFRESH, types.WORKSPACE_INLAY_HINT_REFRESH]
    for method in (*methods, types.WORKSPACE_FOLDING_RANGE_REFRESH):
        editor.client.protocol.fm.features[method] = lambda *_, method=method: asked.append(method)
    uri = editor.open(MISSPELT)
    await editor.diagnostics(uri, until=bool)
    assert asked == []
    editor.configure({"severity": {"undefined-value": "off"}})
    await editor.diagnostics(uri, until=lambda found: not found)
    assert asked == methods
    (tmp_path / "mlirls.toml").write_text('ignoredDialects = ["arith"]')
    await editor.wait_for(lambda: asked == methods * 2)


@pytest.mark.parametrize("takes_ranges", [True, False])
async def test_a_large_file_s_tokens_are_left_to_ranges(start_editor, takes_ranges):
    tokens = {"requests": {"range": takes_ranges, "full": True}, "tokenTypes": [], "tokenModifiers": [], "formats": []}
    editor = await start_editor(capabilities=capabilities(textDocument={"semanticTokens": tokens}))
    document = types.TextDocumentIdentifier(editor.open(MISSPELT + "// padding\n" * 30_000))
    whole = editor.client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(document))
    if not takes_ranges:
        assert await whole is None
        return
    with pytest.raises(JsonRpcException) as refusal:
        await whole
    assert refusal.value.code == types.LSPErrorCodes.ServerCancelled
    in_view = types.SemanticTokensRangeParams(document, editor.range(document.uri, "%total"))
    assert list((await editor.client.text_document_semantic_tokens_range_async(in_view)).data[:3]) == [0, 0, 6]
