"""Running a lit test from an editor."""

import asyncio
import os

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lit_runs import FOLDING, OPT, needs_lit_tools, write_program
from platforms import needs_posix

BROKEN = FOLDING.replace("constant 4", "constant 5")
pytestmark = needs_lit_tools


@pytest.fixture
def start(start_editor, tmp_path, monkeypatch):
    async def start(trust="trusted", **test):
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
        monkeypatch.setenv("MLIRLS_WORKSPACE", trust)
        return await start_editor(options={"opt": {"path": OPT}, "test": test})

    return start


def answering(editor, *titles):
    """The questions that were asked."""
    asked = []

    def answer(params):
        asked.append(params.message)
        return types.MessageActionItem(titles[len(asked) - 1])

    editor.client.protocol.fm.features[types.WINDOW_SHOW_MESSAGE_REQUEST] = answer
    return asked


async def run(editor, uri, words=None):
    return await editor.execute("mlirls.runTest", uri, words and editor.position(uri, words), "quiet")


async def hover(editor, uri, words):
    params = types.HoverParams(types.TextDocumentIdentifier(uri), editor.position(uri, words))
    return (await editor.client.text_document_hover_async(params)).contents.value


async def test_a_lens_runs_the_test_or_a_chunk(start):
    editor = await start()
    uri = editor.open(BROKEN, "a.mlir")
    lenses = await editor.client.text_document_code_lens_async(types.CodeLensParams(types.TextDocumentIdentifier(uri)))
    places = [(each.range.start.line, each.command.title) for each in lenses]
    assert places == [(0, "Run this test"), (2, "Run this chunk"), (9, "Run this chunk")]
    results = [await editor.execute(each.command.command, *each.command.arguments) for each in lenses]
    assert [each["verdict"] for each in results] == ["FAIL", "PASS", "FAIL"]
    await editor.message("a.mlir: failed on line 11")
    assert await editor.execute("mlirls.listPipelines", uri) == ["-canonicalize"]
    pasted = await editor.execute("mlirls.runPipeline", uri, editor.position(uri, "%two"), "--canonicalize --cse")
    assert "arith.constant 4" in pasted["output"]


async def test_a_failure_follows_its_line_until_it_may_be_mended(start):
    editor = await start()
    uri = editor.open(BROKEN)
    await run(editor, uri)
    (found,) = await editor.diagnostics(uri, len)
    assert found.code == "test-failure" and "arith.constant 4" in found.message
    await run(editor, uri, "@first")
    editor.replace(uri, "  return\n", "  // 😀\n  %c = arith.constant 1 : i8\n  return\n")
    editor.texts[uri] = editor.texts[uri].replace("// CHECK-LABEL: func @second", "// a\n// CHECK-LABEL: func @second")
    editor.change(uri, types.TextDocumentContentChangeWholeDocument(editor.texts[uri]))
    (found,) = await editor.diagnostics(uri)
    assert editor.text_in(uri, found.range) == "CHECK-NEXT: %[[SUM:.*]] = arith.constant 5 : i32"
    for old, new in [
        ("constant 5", "constant 6"),
        ("constant 2", "constant 3"),
        ("-canonicalize", "-canonicalize -cse"),
    ]:
        editor.replace(uri, old, new)
        assert await editor.diagnostics(uri) == []
        editor.replace(uri, new, old)
        await run(editor, uri)
        await editor.diagnostics(uri, len)


async def test_a_failure_that_lit_might_not_count_is_a_warning(start):
    editor = await start()
    uri = editor.open(f"{BROKEN}// REQUIRES: asserts\n")
    await run(editor, uri)
    (found,) = await editor.diagnostics(uri, len)
    assert found.severity == types.DiagnosticSeverity.Warning and "'REQUIRES: asserts' was not" in found.message


async def test_hover_shows_what_a_variable_matched(start):
    editor = await start()
    uri = editor.open(FOLDING)
    assert "last run" not in await hover(editor, uri, "SUM]]")
    await run(editor, uri)
    editor.replace(uri, "// -----\n", "// -----\n\n\n")
    assert "it matched `c4_i32`" in await hover(editor, uri, "SUM]]")
    assert "it matched `c4_i32`" in await hover(editor, uri, "SUM:")
    editor.replace(uri, "constant 4", "constant 5")
    assert "last run" not in await hover(editor, uri, "SUM:")


@pytest.mark.parametrize(
    ("flag", "word", "fixed"),
    [("-canonicalise", "canonicalise", ["canonicalize"]), ("--pass-pipeline='any(cze)'", "cze", [])],
)
async def test_a_misspelt_pass_is_marked_by_a_run(start, flag, word, fixed):
    editor = await start()
    uri = editor.open(FOLDING.replace("-canonicalize", flag))
    await run(editor, uri)
    (found,) = await editor.diagnostics(uri, len)
    assert editor.text_in(uri, found.range) == word and word in found.message
    params = types.CodeActionParams(
        types.TextDocumentIdentifier(uri), found.range, types.CodeActionContext([], ["quickfix"])
    )
    actions = await editor.client.text_document_code_action_async(params)
    assert [each.title for each in actions] == [f"Change to '{each}'" for each in fixed]


async def test_an_editor_with_no_trust_of_its_own_is_asked_until_the_user_agrees(start):
    editor = await start(trust="")
    asked, uri = answering(editor, "Not Now", "Run Them"), editor.open(FOLDING)
    with pytest.raises(JsonRpcException, match="folder that you trust"):
        await run(editor, uri)
    assert [(await run(editor, uri))["verdict"] for _ in range(2)] == ["PASS", "PASS"]
    assert len(asked) == 2 and str(editor.folder) in asked[0]


async def test_nothing_runs_in_a_workspace_that_is_not_trusted(start):
    editor = await start(trust="untrusted")
    with pytest.raises(JsonRpcException, match="folder that you trust"):
        await run(editor, editor.open(FOLDING))


@needs_posix
async def test_a_builds_program_needs_consent_and_ends_when_the_run_is_cancelled(start, tmp_path):
    started = tmp_path / "started"
    code = f"import os, time; os.symlink(str(os.getpid()), {str(started)!r}); time.sleep(600)"
    write_program(tmp_path / "build" / "bin" / "my-opt", code)
    (tmp_path / "build" / "CMakeCache.txt").touch()
    editor = await start()
    asked, uri = answering(editor, "Run Them"), editor.open("// RUN: my-opt %s\n")
    params = types.ExecuteCommandParams("mlirls.runTest", [uri])
    reply = editor.client.protocol.send_request(types.WORKSPACE_EXECUTE_COMMAND, params, msg_id="run")
    await editor.wait_for(started.is_symlink)
    assert str(tmp_path / "build" / "bin") in asked[0]
    editor.client.protocol.notify(types.CANCEL_REQUEST, types.CancelParams("run"))
    with pytest.raises(JsonRpcException, match="cancel"):
        await asyncio.wrap_future(reply)

    def has_ended():
        try:
            os.kill(int(os.readlink(started)), 0)
        except ProcessLookupError:
            return True

    await editor.wait_for(has_ended)
