"""A project's own dialect in the editor."""

import pytest
from lsprotocol import types

from snippet_filling import filled
from tally import COUNT, OPS, TBLGEN, copy_example, needs_tblgen, rewrite

pytestmark = needs_tblgen
MISSPELT = COUNT.replace("tally.read", "tally.raed")


@pytest.fixture
async def editor(start_editor, tmp_path, monkeypatch):
    copy_example(tmp_path, monkeypatch)
    return await start_editor(options={"tblgen": {"path": TBLGEN}})


async def test_hover_and_definition_reach_the_td_file(editor):
    uri = editor.open(MISSPELT)
    await editor.diagnostics(uri, until=bool)
    place = types.TextDocumentIdentifier(uri), editor.position(uri, "tally.add", 7)
    hover = await editor.client.text_document_hover_async(types.HoverParams(*place))
    assert "further on" in hover.contents.value
    [target] = await editor.client.text_document_definition_async(types.DefinitionParams(*place))
    assert target.uri == (editor.folder / OPS).as_uri()
    assert (editor.folder / OPS).read_text().split("\n")[target.range.start.line].startswith("def Tally_AddOp")


async def test_a_snippet_has_the_required_attributes(editor):
    uri = editor.open("%t = tally.ne\ntally.raed")
    await editor.diagnostics(uri, until=lambda found: any("tally.read" in each.message for each in found))
    place = types.TextDocumentIdentifier(uri), editor.position(uri, "\n")
    first, *_ = (await editor.client.text_document_completion_async(types.CompletionParams(*place))).items
    assert filled(first.text_edit.new_text)[0] == "tally.new {start = 0 : i64} : type"


async def test_a_changed_td_file_is_read_again_and_a_broken_one_changes_nothing(editor):
    uri = editor.open(MISSPELT)
    [found] = await editor.diagnostics(uri, until=bool)
    assert "did you mean 'tally.read'?" in found.message
    rewrite(editor.folder / OPS, '"read"', '"raed"')
    await editor.diagnostics(uri, until=lambda found: not found)
    line = rewrite(editor.folder / OPS, "outs Index:", "outs Idnex:")
    await editor.message(f"TallyOps.td:{line}: ")
    editor.replace(uri, "tally.raed", "tally.read")
    [found] = await editor.diagnostics(uri)
    assert "did you mean 'tally.raed'?" in found.message
