from lsprotocol import types


async def search(editor, query):
    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams(query))
    return [(each.name, each.location.uri.rpartition("/")[2], each.location.range.start.line) for each in found]


async def test_saved_files_are_searched_and_an_open_one_stands_for_its_file(editor):
    files = {
        "deep/er/a.mlir": "// 😀\r\nfunc.func private @my_sum()",
        "open.mlir": "func.func private @sum_saved()",
        ".hidden/b.mlir": "func.func private @sum_hidden()",
        "build/c.mlir": "func.func private @sum_excluded()",
        "mlirls.toml": 'exclude = ["build"]',
    }
    for name, text in files.items():
        (editor.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (editor.folder / name).write_bytes(text.encode())
    (editor.folder / "binary.mlir").write_bytes(b"ML\xefR\xff")
    editor.open("func.func private @sum_typed()", "open.mlir")
    assert await search(editor, "SUM") == [("@sum_typed", "open.mlir", 0), ("@my_sum", "a.mlir", 1)]

    (editor.folder / "deep/er/a.mlir").write_text("func.func private @my_other_sum()")
    assert await search(editor, "mos") == [("@my_other_sum", "a.mlir", 0)]
    (editor.folder / "deep/er/a.mlir").unlink()
    assert await search(editor, "other") == []
