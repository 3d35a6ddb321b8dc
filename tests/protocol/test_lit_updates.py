"""Updating a test's CHECK lines from an editor."""

import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lit_runs import FOLDING, OPT, needs_lit_tools, write_program
from platforms import needs_posix

pytestmark = needs_lit_tools
STALE = FOLDING.replace("constant 4", "constant 5").replace("func @first\n", "func @😀\n")


@pytest.fixture
def start(start_editor, tmp_path, monkeypatch):
    async def start(opt=OPT, trust="trusted", **edits):
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
        monkeypatch.setenv("MLIRLS_WORKSPACE", trust)
        workspace = types.WorkspaceClientCapabilities(True, types.WorkspaceEditClientCapabilities(**edits))
        editor = await start_editor(options={"opt": {"path": opt}}, capabilities=types.ClientCapabilities(workspace))
        editor.applied = []

        def apply(params):
            editor.applied.append(params.edit)
            return types.ApplyWorkspaceEditResult(True)

        editor.client.protocol.fm.features[types.WORKSPACE_APPLY_EDIT] = apply
        return editor

    return start


async def offered(editor, uri, words):
    params = types.CodeActionParams(
        types.TextDocumentIdentifier(uri), editor.range(uri, words), types.CodeActionContext([])
    )
    actions = await editor.client.text_document_code_action_async(params)
    return [each for each in actions if each.command == "mlirls.updateChecks"]


async def test_a_preview_is_for_the_chunk_or_on_a_run_line_for_all(start):
    editor = await start()
    uri = editor.open(STALE)
    chunk = await editor.execute("mlirls.updateChecks", uri, editor.position(uri, "%two"), "preview")
    assert chunk["text"] == STALE.replace("constant 5", "constant 4") and chunk["version"] == 1
    assert [each["range"]["start"] for each in chunk["edits"]] == [{"line": 10, "character": 0}]
    assert chunk["notes"][0].startswith("line 3: the test still fails")
    whole = await editor.execute("mlirls.updateChecks", uri, editor.position(uri, "RUN"), "preview")
    assert (whole["summary"], whole["notes"]) == ("wrote 2 CHECK lines and removed 2", [])
    assert not editor.applied


async def test_the_code_action_sends_a_versioned_edit_to_confirm(start):
    editor = await start(document_changes=True, change_annotation_support=types.ChangeAnnotationsSupportOptions())
    uri = editor.open(STALE)
    assert not await offered(editor, uri, "%sum") and not await offered(editor, editor.open("// @a\n"), "@a")
    assert await offered(editor, editor.open(STALE + "// -----\nmy.op\n"), "my.op")
    [action] = await offered(editor, uri, "constant 5")
    await editor.execute(action.command, *action.arguments)
    [edit] = await editor.wait_for(lambda: editor.applied)
    [change] = edit.document_changes
    assert change.text_document.version == 1 and "constant 4" in change.edits[0].new_text
    assert edit.change_annotations[change.edits[0].annotation_id].needs_confirmation


async def test_a_plain_client_gets_a_plain_edit_or_a_message(start):
    editor = await start()
    uri = editor.open(FOLDING)
    await editor.execute("mlirls.updateChecks", uri, editor.position(uri, "RUN"))
    await editor.message("up to date")
    editor.replace(uri, "constant 4", "constant 5")
    await editor.execute("mlirls.updateChecks", uri, editor.position(uri, "RUN"))
    [edit] = await editor.wait_for(lambda: editor.applied)
    assert "constant 4" in edit.changes[uri][0].new_text


@needs_posix
@pytest.mark.parametrize("is_reopened", [False, True])
async def test_no_edit_is_sent_for_a_text_that_has_changed(start, tmp_path, is_reopened):
    started, go, opt = tmp_path / "started", tmp_path / "go", tmp_path / "bin" / "mlir-opt"
    waiting = f"""import os, sys, time
if "-canonicalize" in sys.argv:
    open({str(started)!r}, "w")
    while not os.path.exists({str(go)!r}):
        time.sleep(0.01)
os.execv({OPT!r}, sys.argv)"""
    write_program(opt, waiting)
    opt.with_name("FileCheck").symlink_to(OPT.replace("mlir-opt", "FileCheck"))
    editor = await start(str(opt))
    uri = editor.open(STALE, "a.mlir")
    assert await offered(editor, uri, "RUN") and not started.exists()
    answer = asyncio.ensure_future(editor.execute("mlirls.updateChecks", uri, editor.position(uri, "RUN")))
    await editor.wait_for(started.exists)
    if is_reopened:
        editor.close(uri)
        editor.versions[uri] = 0
        editor.open("\n" + STALE, "a.mlir")
    else:
        editor.replace(uri, "\n", "\n\n")
    await offered(editor, uri, "RUN")
    go.touch()
    with pytest.raises(JsonRpcException, match="the text has changed"):
        await answer
    assert not editor.applied


@pytest.mark.parametrize(
    ("trust", "text", "why"),
    [("untrusted", STALE, "trust"), ("trusted", STALE + "}", "mlir-opt failed"), ("trusted", "\n", "no RUN line")],
)
async def test_refusals(start, trust, text, why):
    editor = await start(trust=trust)
    with pytest.raises(JsonRpcException, match=why):
        await editor.execute("mlirls.updateChecks", editor.open(text), types.Position(0, 0), "preview")
