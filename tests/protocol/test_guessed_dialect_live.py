"""Hovers in a dialect whose syntax is C++."""

import shutil
from pathlib import Path

import pytest
from lsprotocol import types

from tally import TBLGEN, needs_tblgen

pytestmark = needs_tblgen
TEXT = """func.func @f(%s: !forge.tile<2 x 2>) {
  %rows = forge.field %s["rows"] : !forge.tile<2 x 2>
  %sum = arith.addi %rows, %rows : i16
  forge.nop {on = #forge.grid<2 x 2>}
  forge.bind { ro %s }
  forge.npo
  return
}
"""


@pytest.fixture
async def editor(start_editor, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    shutil.copytree(Path(__file__).parent.parent / "forge", tmp_path, dirs_exist_ok=True)
    return await start_editor(options={"tblgen": {"path": TBLGEN}})


async def hovered(editor, uri, words):
    place = types.TextDocumentIdentifier(uri), editor.position(uri, words, 2)
    return (await editor.client.text_document_hover_async(types.HoverParams(*place))).contents.value


async def test_hovers_say_what_is_known_of_what_we_cannot_read(editor):
    uri = editor.open(TEXT)
    await editor.diagnostics(uri, until=bool)
    assert "%rows : i16" in await hovered(editor, uri, "%rows")
    for words, summary, parameter in (("!forge.tile", "A tile of", "columns"), ("#forge.grid", "The grid of", "cores")):
        shown = await hovered(editor, uri, words)
        assert summary in shown and f"`{parameter}`" in shown
    assert '[formats.directives]\n"Bindings($values, $arg1, $weights)"' in await hovered(editor, uri, "forge.bind")


async def test_the_format_that_a_hover_drafts_takes_effect_when_it_is_stated(editor):
    uri = editor.open(TEXT)
    await editor.diagnostics(uri, until=bool)
    draft = (await hovered(editor, uri, "forge.field")).partition("```toml\n")[2].partition("```")[0]
    assert draft.startswith('[formats.ops]\n"forge.field" = "$name $input attr-dict')
    with (editor.folder / "mlirls.toml").open("a") as file:
        file.write(draft)
    found = await editor.diagnostics(uri, until=lambda found: len(found) == 2)
    assert found[0].range.start.line == 1
