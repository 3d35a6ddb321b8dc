"""Documents that are not plain `.mlir` files."""

import pytest
from lsprotocol import types
from test_workspace_symbols import search

BAD = '"a.b"(%nowhere) : (i8) -> ()\n'


@pytest.mark.parametrize("view", ["mlirls-bytecode:{}.mlir", "mlir.bytecode-mlir:{}"])
async def test_a_view_of_bytecode_has_its_folder_s_settings(editor, tmp_path, view):
    (tmp_path / "p").mkdir()
    (tmp_path / "p" / "mlirls.toml").write_text('severity.undefined-value = "hint"')
    uri = view.format((tmp_path / "p" / "a b.mlirbc").as_uri().removeprefix("file://"))
    editor.versions[uri] = 1
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "mlir", 1, BAD)))
    assert [each.severity for each in await editor.diagnostics(uri)] == [types.DiagnosticSeverity.Hint]


async def test_workspace_symbols_come_from_every_extension(start_editor, tmp_path):
    for name in ("a.ttir", "b.ttgir", "c.fir", "d.air", "e.hw", "p/q/f.hw", "p/g.air", "h.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("func.func private @f()")
    (tmp_path / "p" / "mlirls.toml").write_text('extensions = [".hw"]')
    editor = await start_editor(options={"extensions": [".air"]})
    found = sorted(file for _, file, _ in await search(editor, "f"))
    assert found == ["a.ttir", "b.ttgir", "c.fir", "d.air", "f.hw", "g.air"]


async def test_firrtl_gets_no_squiggle_and_no_edit(editor):
    uri = editor.open("circuit A :\n  module A :\n    input a : UInt<1>\n", "a.fir")
    assert await editor.diagnostics(uri) == []
    params = types.DocumentFormattingParams(types.TextDocumentIdentifier(uri), types.FormattingOptions(2, True))
    assert await editor.client.text_document_formatting_async(params) is None
    editor.change(uri, types.TextDocumentContentChangeWholeDocument(BAD))
    assert [each.code for each in await editor.diagnostics(uri)] == ["undefined-value"]


async def test_an_error_after_a_thousand_switched_off_ones_is_published(start_editor):
    editor = await start_editor(options={"severity": {"invalid-type": "off"}})
    uri = editor.open('"a.b"() : () -> vector<0xf32>\n' * 1100 + BAD)
    assert [each.code for each in await editor.diagnostics(uri)] == ["undefined-value"]
