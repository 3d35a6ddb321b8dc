"""A project with no `mlirls.toml` in the editor, its own programs, and its `.td` files."""

import os
import shutil

import pytest
from lsprotocol import types

from tally import COUNT, OPS, TBLGEN, built, copy_example, needs_tblgen, rewrite

pytestmark = [needs_tblgen, pytest.mark.skipif(os.name == "nt", reason="needs scripts")]
MISSPELT = COUNT.replace("tally.read", "tally.raed")
WITH_TBLGEN = {"tblgen": {"path": TBLGEN}}


@pytest.fixture
def top(tmp_path, monkeypatch):
    top = copy_example(tmp_path / "a project", monkeypatch)
    (top / "mlirls.toml").unlink()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return top


@pytest.fixture
def start(start_editor, top):
    """`picks` are the titles that the user picks when they are offered, once `when` holds of the editor."""

    async def start(*picks, options=None, when=bool):
        editor = await start_editor(options=options, folders=[top])
        editor.folder, editor.questions = top, []

        async def answer(params):
            editor.questions.append(params.message)
            await editor.wait_for(lambda: when(editor))
            return next((each for each in params.actions if each.title in picks), None)

        editor.client.protocol.fm.features[types.WINDOW_SHOW_MESSAGE_REQUEST] = answer
        return editor

    return start


async def question(editor, words):
    return await editor.wait_for(lambda: next((each for each in editor.questions if words in each), None))


async def faults(editor, path, until=bool):
    def newest():
        lists = [each for each in editor.published if each.uri == path.as_uri()]
        return lists[-1] if lists and until(lists[-1].diagnostics) else None

    return list((await editor.wait_for(newest)).diagnostics)


def open_td(editor):
    return editor.open((editor.folder / OPS).read_text(), OPS)


async def test_dialects_are_found_after_the_first_answer_and_announced_once(start, top):
    editor = await start(options=WITH_TBLGEN)
    uri = editor.open(MISSPELT)
    [found] = await editor.diagnostics(uri, until=bool)
    assert "did you mean 'tally.read'?" in found.message
    assert not editor.published[0].diagnostics
    assert f"found the dialect tally in {top}, read with {TBLGEN}" in await question(editor, "Write mlirls.toml")
    assert not (top / "mlirls.toml").exists()

    later = await start("Write mlirls.toml", options=WITH_TBLGEN)
    await later.diagnostics(uri := later.open(MISSPELT), until=bool)
    assert not later.questions
    await later.execute("mlirls.setUp", uri)
    await later.wait_for(lambda: (top / "mlirls.toml").exists() and OPS in (top / "mlirls.toml").read_text())
    assert len(later.questions) == 1


async def test_dialects_that_the_user_ignores_are_dropped(start):
    def has_shown_an_error(editor):
        return any(each.diagnostics for each in editor.published)

    editor = await start("Ignore Them", options=WITH_TBLGEN, when=has_shown_an_error)
    uri = editor.open(MISSPELT)
    await editor.wait_for(lambda: has_shown_an_error(editor))
    await editor.diagnostics(uri, until=lambda found: not found)


async def test_a_new_file_of_the_dialect_is_found(start, top):
    editor = await start(options=WITH_TBLGEN)
    uri = editor.open('"tally.reset"() : () -> ()\n')
    await editor.diagnostics(uri, until=bool)
    (top / OPS).with_name("More.td").write_text('include "tally/TallyBase.td"\ndef R : Op<Tally_Dialect, "reset">;')
    await editor.diagnostics(uri, until=lambda found: not found)


@pytest.mark.parametrize("refusal", ["Never", "Not Now"])
async def test_a_declined_import_runs_nothing(start, top, refusal):
    mark = built(top, "llvm-tblgen", TBLGEN)
    editor = await start(refusal)
    uri = editor.open(MISSPELT)
    await editor.message("were not read")
    [asked] = editor.questions
    assert str(top / "build/bin/llvm-tblgen") in asked
    assert not mark.exists() and await editor.diagnostics(uri) == []


async def test_consent_is_remembered_outside_the_project(start, top):
    mark = built(top, "llvm-tblgen", TBLGEN)
    editor = await start("Run It")
    await editor.diagnostics(editor.open(MISSPELT), until=bool)
    assert mark.exists() and not list(top.rglob("answers.json"))
    later = await start()
    await later.diagnostics(later.open(MISSPELT), until=bool)
    assert not [each for each in later.questions if "Run the" in each]


async def test_a_refusal_is_remembered_until_the_project_is_set_up_again(start, top):
    mark = built(top, "llvm-tblgen", TBLGEN)
    editor = await start("Never")
    uri = editor.open(MISSPELT)
    await editor.message("were not read")
    editor.close(uri)  # or this editor would be asked again too
    await editor.wait_for(lambda: editor.published[-1].version is None)
    (top / "mlirls.toml").write_text(f'[dialects]\nfiles = ["{OPS}"]\nincludes = ["include"]')
    later = await start("Run It")
    uri = later.open(MISSPELT)
    await later.message("need llvm-tblgen")
    assert not later.questions and not mark.exists()
    await later.execute("mlirls.setUp", uri)
    await later.diagnostics(uri, until=bool)


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
async def test_the_projects_opt_gives_the_second_opinion_once_agreed(start, top):
    mark = built(top, "tally-opt", shutil.which("mlir-opt-22"))
    editor = await start("Not Now", options={"opt": {"enable": True}, **WITH_TBLGEN})
    await editor.diagnostics(editor.open(MISSPELT), until=bool)
    assert await question(editor, "tally-opt") and not mark.exists()
    later = await start("Run It", options={"opt": {"enable": True}, **WITH_TBLGEN})
    later.open(MISSPELT)
    await later.wait_for(mark.exists)


async def test_faults_of_a_td_file_are_on_their_words_until_they_are_mended(start, top):
    rewrite(top / OPS, "`,` $amount attr-dict", "`😀` $amuont attr-dict")
    rewrite(top / OPS, "outs Index:", "outs Idnex:")
    editor = await start(options=WITH_TBLGEN)
    uri = open_td(editor)
    found = {editor.text_in(uri, each.range): each for each in await faults(editor, top / OPS)}
    assert {words: each.severity for words, each in found.items()} == {"Idnex": 2, "$amuont": 1}
    assert "no variable '$amuont'; did you mean 'amount'?" in found["$amuont"].message
    rewrite(top / OPS, "$amuont", "$amount")
    rewrite(top / OPS, "Idnex", "Index")
    await faults(editor, top / OPS, until=lambda found: not found)


async def test_a_td_file_gets_references_and_nothing_else(start, top):
    (top / "saved.mlir").write_bytes(b'\xef\xbb\xbf// CHECK: tally.read\r\n%v = "tally.read"(%c) : (i8) -> index\r\n')
    editor = await start(options=WITH_TBLGEN)
    unsaved, uri = editor.open("\n\n  %v = tally.read %c\ntally.raed", "count.mlir"), open_td(editor)
    await question(editor, "found the dialect")
    editor.replace(uri, "class Tally_Op", "\n\nclass Tally_Op")
    document, place = types.TextDocumentIdentifier(uri), editor.position(uri, "Tally_ReadOp")
    params = types.ReferenceParams(types.ReferenceContext(True), document, place)
    found = await editor.client.text_document_references_async(params)
    assert [(each.uri, str(each.range)) for each in found] == [
        (unsaved, "2:7-2:17"),
        ((top / "saved.mlir").as_uri(), "1:6-1:16"),
    ]
    formatting = types.DocumentFormattingParams(document, types.FormattingOptions(2, True))
    for _ in ("open", "closed"):
        assert await editor.client.text_document_hover_async(types.HoverParams(document, place)) is None
        assert await editor.client.text_document_formatting_async(formatting) is None
        editor.close(uri)
    assert not [each for each in editor.published if each.uri == uri]
