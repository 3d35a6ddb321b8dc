"""The passes of a log, and an op's way through them."""

from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcException

LOG = (Path(__file__).parents[1] / "editors/files/pipeline.mlir").read_text(encoding="utf-8")


async def counted(editor, uri):
    passes = []
    while page := (await editor.execute("mlirls.passes", uri, len(passes)))["passes"]:
        passes += page
    return passes


async def test_the_list_comes_first_and_its_counts_later(editor):
    uri = editor.open(LOG)
    await editor.diagnostics(uri, until=bool)
    listing = await editor.execute("mlirls.passes", uri)
    second = {"number": 2, "name": "Canonicalizer", "argument": "canonicalize", "op": "@sum", "failed": False}
    assert listing["passes"][1] == {**second, "uri": uri, "line": 12}
    assert (listing["firstInvalid"], listing["passes"][-1]["failed"]) == (6, True)
    passes = await counted(editor, uri)
    assert [each["changed"] for each in passes] == [None, True, False, True, True, True, False]
    assert (passes[1]["removed"], passes[1]["dialects"]["affine"]) == ({"arith.constant": 1, "arith.addi": 1}, 2)


async def test_answers_follow_an_edit(editor):
    uri = editor.open(LOG)
    await counted(editor, uri)
    editor.replace(uri, "%arg1: f16", "%arg1: f32")
    editor.replace(uri, "    %2 = arith.addf", "    %9 = arith.negf %1 : f32\n    %2 = arith.addf")
    await editor.diagnostics(uri, until=lambda found: len(found) == 1)
    assert (await editor.execute("mlirls.passes", uri, 7)) == {"passes": [], "firstInvalid": 7}
    assert "arith.negf" in (await counted(editor, uri))[1]["removed"]


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "".join(f"10:11:12 {line}\n" for line in text.split("\n")),
    ],
    ids=["clean", "windows", "timestamps"],
)
async def test_an_op_is_followed_both_ways(editor, saved):
    uri = editor.open(saved(LOG))
    steps = (await editor.execute("mlirls.followOp", uri, {"line": 37, "character": 0}))["steps"]
    assert [(each["kind"], each["pass"], each["line"]) for each in steps][:4] == [
        ("source", 3, 24),
        ("introduced", 4, 37),
        ("here", 4, 37),
        ("rewritten", 5, 45),
    ]


async def test_lines_count_as_the_editor_counts_them(editor):
    uri = editor.open("10%\r50%\r100%\n" + LOG)
    assert (await editor.execute("mlirls.passes", uri))["passes"][1]["line"] == 15


async def test_a_file_of_a_folder_of_dumps_stands_for_the_folder(editor):
    folder = editor.folder / "builtin_module_no-symbol-name" / "func_func_sum"
    folder.mkdir(parents=True)
    dumps = [f"// -----// IR{each}" for each in LOG.split("// -----// IR")[1:4]]
    for at, dump in enumerate(dumps[:2]):
        (folder / f"0_{at}_pass.mlir").write_text(dump)
    uri = editor.open(dumps[1], folder / "0_1_pass.mlir")
    places = [(each["uri"], each["line"]) for each in await counted(editor, uri)]
    assert places == [((folder / "0_0_pass.mlir").as_uri(), 0), (uri, 0)]
    changes = await editor.execute("mlirls.showPassChanges", uri, {"line": 0, "character": 0})
    assert "\n-  %c0 = arith.constant" in changes["output"]
    (folder / "0_2_pass.mlir").write_text(dumps[2])
    assert len(await counted(editor, uri)) == 3


async def test_a_log_is_not_taken_for_a_folder_by_its_name(editor):
    (editor.folder / "2_other.mlir").write_text(LOG)
    assert len(await counted(editor, editor.open(LOG, "1_mine.mlir"))) == 7


async def test_bad_questions_are_refused(editor):
    uri = editor.open(LOG)
    with pytest.raises(JsonRpcException, match="no part of an op"):
        await editor.execute("mlirls.followOp", uri, {"line": 0, "character": 0})
    with pytest.raises(JsonRpcException, match="a count of passes"):
        await editor.execute("mlirls.passes", uri, -1)
    assert (await editor.execute("mlirls.passes", editor.open("")))["passes"] == []
