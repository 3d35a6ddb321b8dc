import shutil

import pytest
from lsprotocol import types

OPT = shutil.which("mlir-opt-22")
TEST = """// RUN: mlir-opt %s --canonicalize=top-down | FileCheck %s
// CHECK-LABEL: @fold
// CHECK-SAME: 😀 %[[ARG:.+]]: i32
// CHECK: return %[[ARG]]
func.func @fold(%a: i32) -> i32 { return %a : i32 }
"""


def place(editor, uri, words, offset=0):
    return {"text_document": types.TextDocumentIdentifier(uri), "position": editor.position(uri, words, offset)}


async def test_a_slip_in_a_check_comes_and_goes(editor):
    uri = editor.open(TEST)
    assert await editor.diagnostics(uri) == []
    editor.replace(uri, "[[ARG]]", "[[AGR]]")
    [found] = await editor.diagnostics(uri)
    assert (found.code, found.range) == ("undefined-check-variable", editor.range(uri, "AGR"))
    editor.replace(uri, "ARG:", "AGR:")
    assert await editor.diagnostics(uri) == []


async def test_a_variable_leads_to_its_definition(editor):
    uri = editor.open(TEST)
    [found] = await editor.client.text_document_definition_async(types.DefinitionParams(**place(editor, uri, "ARG]]")))
    assert found.range == editor.range(uri, "ARG")


async def test_a_bracket_starts_a_completion_only_in_a_pattern(editor):
    uri = editor.open(TEST + "%b = memref.load %m[")
    context = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, "[")
    for words, labels in (("return %[[", ["ARG"]), ("%m[", [])):
        params = types.CompletionParams(**place(editor, uri, words, len(words)), context=context)
        assert [each.label for each in (await editor.client.text_document_completion_async(params)).items] == labels


@pytest.mark.skipif(not OPT, reason="needs mlir-opt-22")
async def test_a_pass_is_explained_and_completed_by_the_users_program(start_editor):
    editor = await start_editor(options={"opt": {"path": OPT}})
    uri = editor.open(TEST)
    hover = await editor.client.text_document_hover_async(types.HoverParams(**place(editor, uri, "canonicalize", 3)))
    assert hover.range == editor.range(uri, "canonicalize")
    assert "max-iterations" in hover.contents.value
    found = await editor.client.text_document_completion_async(types.CompletionParams(**place(editor, uri, "top-", 3)))
    assert (found.items[0].label, found.items[0].text_edit.range) == ("top-down", editor.range(uri, "top-down"))


async def test_the_program_that_a_run_line_names_is_not_run(editor, tmp_path):
    program = tmp_path / "their-opt"
    program.write_text(f"#!/bin/sh\n: > '{tmp_path}/ran'\n")
    program.chmod(0o755)
    uri = editor.open(TEST.replace("mlir-opt", str(program)))
    assert (
        await editor.client.text_document_hover_async(types.HoverParams(**place(editor, uri, "canonicalize"))) is None
    )
    assert not (tmp_path / "ran").exists()
