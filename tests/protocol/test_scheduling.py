import asyncio
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

WRONG = '"a.b"(%nowhere) : (i8) -> ()\n'
SLOW = WRONG + "// padding\n" * 100 + "// slow 0"


@pytest.fixture
def hold(tmp_path):
    (tmp_path / "hold").touch()
    return tmp_path / "hold"


@pytest.fixture
async def editor(start_editor, hold):
    yield await start_editor(command=[sys.executable, str(Path(__file__).with_name("rigged_server.py")), str(hold)])
    hold.unlink(missing_ok=True)


def last_line(editor, uri, msg_id=None):
    params = types.MonikerParams(types.TextDocumentIdentifier(uri), types.Position(0, 0))
    sent = editor.client.protocol.send_request(types.TEXT_DOCUMENT_MONIKER, params, msg_id=msg_id)
    return asyncio.wait_for(asyncio.wrap_future(sent), 60)


async def open_slowly(editor, text=SLOW):
    uri = editor.open(text, "slow.mlir")
    await editor.wait_for(lambda: any(editor.client.progress_reports.values()))
    return uri


async def test_other_files_are_served_during_long_work(editor, hold):
    slow = await open_slowly(editor)
    other = editor.open(WRONG + "// a")
    assert len(await editor.diagnostics(other)) == 1
    editor.replace(other, "// a", "// b")
    assert (await last_line(editor, other))[0].identifier == "// b"
    assert slow not in [each.uri for each in editor.published]
    hold.unlink()
    assert len(await editor.diagnostics(slow)) == 1
    [reports] = editor.client.progress_reports.values()
    assert (reports[0].title, reports[-1].kind) == ("Checking slow.mlir", "end")


async def test_a_large_file_shows_its_errors_before_it_is_done(editor):
    uri = await open_slowly(editor, WRONG + "\n" * 5000 + "// slow")
    assert len(await editor.diagnostics(uri)) == 1


async def test_superseded_versions_are_not_published(editor, hold):
    uri = await open_slowly(editor)
    for number in range(50):
        editor.replace(uri, f"slow {number}", f"slow {number + 1}")
    await editor.diagnostics(editor.open(""))
    hold.unlink()
    await editor.diagnostics(uri)
    assert [each.version for each in editor.published if each.uri == uri] == [51]


async def test_a_waiting_request_sees_the_text_it_was_asked_about(editor, hold):
    uri = await open_slowly(editor)
    replies = []
    for number in range(3):
        replies.append(last_line(editor, uri))
        editor.replace(uri, f"slow {number}", f"slow {number + 1}")
    hold.unlink()
    assert [reply[0].identifier for reply in await asyncio.gather(*replies)] == [f"// slow {n}" for n in range(3)]


async def test_a_waiting_request_can_be_cancelled(editor):
    reply = last_line(editor, await open_slowly(editor), msg_id="mine")
    editor.client.cancel_request(types.CancelParams("mine"))
    with pytest.raises(JsonRpcException) as failure:
        await reply
    assert failure.value.code == types.LSPErrorCodes.RequestCancelled


async def test_closing_a_file_ends_the_work_on_it(editor):
    editor.close(await open_slowly(editor))
    [reports] = editor.client.progress_reports.values()
    await editor.wait_for(lambda: reports[-1].kind == "end")
    assert await editor.diagnostics(editor.open("", "slow.mlir")) == []


async def test_a_handler_that_raises_fails_one_request(editor):
    uri = editor.open("// a")
    params = types.LinkedEditingRangeParams(types.TextDocumentIdentifier(uri), types.Position(0, 0))
    with pytest.raises(JsonRpcException) as failure:
        await editor.client.text_document_linked_editing_range_async(params)
    assert failure.value.code == types.ErrorCodes.InternalError
    assert (await last_line(editor, uri))[0].identifier == "// a"


async def test_a_failed_analysis_says_so_and_recovers(editor):
    uri = editor.open(WRONG + "// fine")
    before = await editor.diagnostics(uri)
    editor.replace(uri, "fine", "raise")
    [found] = await editor.diagnostics(uri)
    assert (found.severity, "was not checked" in found.message) == (types.DiagnosticSeverity.Warning, True)
    editor.replace(uri, "raise", "fine")
    assert await editor.diagnostics(uri) == before


async def test_a_file_that_is_not_open_is_read_from_disk(editor, tmp_path):
    (tmp_path / "closed.mlir").write_text("// on disk")
    assert (await last_line(editor, (tmp_path / "closed.mlir").as_uri()))[0].identifier == "// on disk"
    assert await last_line(editor, (tmp_path / "absent.mlir").as_uri()) is None
    assert await last_line(editor, "untitled:Untitled-1") is None
