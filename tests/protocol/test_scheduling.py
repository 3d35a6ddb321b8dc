import asyncio
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

WRONG = '"a.b"(%nowhere) : (i8) -> ()\n'
SLOW = WRONG + "// padding\n" * 100 + "// slow 0"
FUNCTION = """func.func @f{0}(%a: i32) -> i32 {{
  %v{0} = arith.addi %a, %a : i32
  %w = arith.muli %v{0}, {1} : i32
  return %w : i32
}}
"""
LARGE = "".join(FUNCTION.format(n, f"%none{n}" if n in (100, 900) else "%a") for n in range(1010)) + "// slow"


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


def reports_on_the_slow_file(editor):
    """The search for dialects, or another file on a busy machine, may show progress too."""
    begun = (each for each in editor.client.progress_reports.values() if each)
    return next((each for each in begun if each[0].title == "Checking slow.mlir"), None)


async def open_slowly(editor, text=SLOW):
    uri = editor.open(text, "slow.mlir")
    await editor.wait_for(lambda: reports_on_the_slow_file(editor))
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
    await editor.wait_for(lambda: reports_on_the_slow_file(editor)[-1].kind == "end")


def hover(editor, uri, words):
    return editor.client.text_document_hover_async(
        types.HoverParams(types.TextDocumentIdentifier(uri), editor.position(uri, words, 1))
    )


def ask(editor, method, uri, msg_id=None):
    params = types.FoldingRangeParams(types.TextDocumentIdentifier(uri))
    return asyncio.wait_for(asyncio.wrap_future(editor.client.protocol.send_request(method, params, msg_id=msg_id)), 60)


async def error_code(reply):
    with pytest.raises(JsonRpcException) as failure:
        await reply
    return failure.value.code


async def test_a_large_file_answers_and_shows_errors_where_the_user_is_before_it_is_done(editor, hold):
    uri = await open_slowly(editor, LARGE)
    assert "i32" in (await hover(editor, uri, "%v700 =")).contents.value
    await hover(editor, uri, "%none900")
    [first] = await editor.diagnostics(uri)
    assert editor.text_in(uri, first.range) == "%none900"
    hold.unlink()
    found = await editor.diagnostics(uri, lambda found: len(found) > 1)
    assert [editor.text_in(uri, each.range) for each in found] == ["%none100", "%none900"]


async def test_an_edit_during_the_first_check_is_answered_before_that_ends(editor, hold):
    uri = await open_slowly(editor, LARGE)
    editor.replace(uri, "%v700 = arith.addi %a, %a : i32", "%v700 = arith.constant 1 : i64")
    assert "i64" in (await hover(editor, uri, "%v700 =")).contents.value
    hold.unlink()
    await editor.diagnostics(uri, lambda found: len(found) == 3)


async def test_a_body_that_its_braces_misplace_is_read_again(editor, hold):
    uri = await open_slowly(editor, LARGE.replace("%v700 = arith.addi", "%v700 = {arith.addi"))
    assert "i32" in (await hover(editor, uri, "%v705 =")).contents.value
    hold.unlink()
    await editor.diagnostics(uri, lambda found: "%none900" in [editor.text_in(uri, each.range) for each in found])


async def test_a_long_request_blocks_no_other_and_ends_when_it_is_cancelled(editor):
    uri = editor.open("// a")
    slow = ask(editor, types.TEXT_DOCUMENT_DOCUMENT_COLOR, uri, msg_id="mine")
    assert (await last_line(editor, uri))[0].identifier == "// a"
    editor.replace(uri, "// a", "// b")
    after_the_edit = last_line(editor, uri)
    editor.client.cancel_request(types.CancelParams("mine"))
    assert await error_code(slow) == types.LSPErrorCodes.RequestCancelled
    assert (await after_the_edit)[0].identifier == "// b"


async def test_an_edit_ends_a_long_request_that_it_outdates(editor):
    uri = editor.open("// a")
    slow = ask(editor, types.TEXT_DOCUMENT_FOLDING_RANGE, uri)
    editor.replace(uri, "// a", WRONG)
    assert await error_code(slow) == types.LSPErrorCodes.ContentModified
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
    await editor.wait_for(lambda: reports_on_the_slow_file(editor)[-1].kind == "end")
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
