import asyncio
import shutil
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

FILES = Path(__file__).parent.parent / "editors" / "files"
CRASH, LOG = ((FILES / name).read_text() for name in ("crash.mlir", "dump.mlir"))
OPT = shutil.which("mlir-opt-22")
TOP = types.Position(0, 0)
needs_opt = pytest.mark.skipif(not OPT or sys.platform == "win32", reason="needs mlir-opt-22 and a shell script")


async def offered(editor, uri):
    params = types.CodeActionParams(
        types.TextDocumentIdentifier(uri), types.Range(TOP, TOP), types.CodeActionContext([])
    )
    return {each.command: each.arguments for each in await editor.client.text_document_code_action_async(params)}


async def test_a_dump_offers_a_reproducer_which_needs_no_program(editor):
    uri = editor.open(LOG)
    test = (await editor.execute("mlirls.makeReproducer", *(await offered(editor, uri))["mlirls.makeReproducer"]))[
        "output"
    ]
    assert test.startswith("// RUN: mlir-opt %s --pass-pipeline=")
    assert await editor.diagnostics(uri := editor.open(test)) == []
    assert not await offered(editor, uri)
    with pytest.raises(JsonRpcException, match="no pass dumps"):
        await editor.execute("mlirls.makeReproducer", uri, TOP)


@needs_opt
async def test_a_crash_reproducer_offers_to_be_run_and_reduced(start_editor):
    editor = await start_editor(options={"opt": {"path": OPT}})
    actions = await offered(editor, editor.open(CRASH))
    ran, reduced = [await editor.execute(name, *arguments) for name, arguments in actions.items()]
    assert "//     test-pass-crash\n" in ran["output"] and "crashed (SIGABRT)" in ran["output"]
    assert reduced["summary"] == "Reduced from 15 lines to 5." and "addi" not in reduced["output"]
    assert await editor.diagnostics(editor.open(ran["output"])) == []


@pytest.fixture
async def stalling(start_editor, tmp_path):
    """Its program never ends on the first text from which the `addi` has been taken."""
    (program := tmp_path / "slow-opt").write_text(
        '#!/bin/sh\nPATH=/usr/bin:/bin\ntext=$(cat)\ncase "$text" in\n  *addi*|"") ;;\n'
        f'  *) : > "$0.stalled"; sleep 50;;\nesac\nprintf "%s\\n" "$text" | "{OPT}" "$@"\n'
    )
    program.chmod(0o755)
    return await start_editor(options={"opt": {"path": str(program)}})


@needs_opt
async def test_stopping_gives_what_there_is(stalling, tmp_path):
    uri = stalling.open(CRASH)
    reply = asyncio.ensure_future(stalling.execute("mlirls.reduce", uri, TOP))
    await stalling.wait_for((tmp_path / "slow-opt.stalled").exists)
    bars = stalling.client.progress_reports.values()
    bar = await stalling.wait_for(lambda: next((each for each in bars if each and each[0].title == "Reducing"), None))
    with pytest.raises(JsonRpcException, match="being reduced already"):
        await stalling.execute("mlirls.reduce", uri, TOP)
    await stalling.execute("mlirls.stopReducing", uri)
    assert "stopped early" in (await reply)["summary"]
    await stalling.wait_for(lambda: bar[-1].kind == "end")
    with pytest.raises(JsonRpcException, match="not being reduced"):
        await stalling.execute("mlirls.stopReducing", uri)


@pytest.mark.parametrize("arguments", [(7,), ("cse", 0), ("cse", "soon")])
async def test_malformed_arguments_are_refused(editor, arguments):
    with pytest.raises(JsonRpcException, match="must be"):
        await editor.execute("mlirls.reduce", editor.open(CRASH), TOP, *arguments)
