"""Each editor feature through the real protocol, on a valid file and on a broken one."""

import random
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path
from pytest_lsp import client_capabilities

from marks import FIXTURES, chunks_of, unmarked

EXAMPLES = Path(__file__).parents[2] / "examples"
VALID = """\
!word = i32
func.func @double(%x: !word) -> i32 {
  %sum = arith.addi %x, %x {note = "😀"} : i32 loc("source.c":3:7)
  return %sum : i32
}
func.func @main(%n: i32, %ratio: f32) -> i32 {
  // slip
  %twice = call @double(%n) : (i32) -> i32
  %less = arith.cmpi slt, %twice, %n : i32
  cf.cond_br %less, ^done, ^done
^done:
     return %twice : i32
}
"""
BROKEN = VALID.replace("// slip", "%slip = arith.muli %n %n : i32")


@pytest.fixture(params=[VALID, BROKEN], ids=["valid", "broken"])
async def uri(editor, request):
    return editor.open(request.param)


def document(uri):
    return types.TextDocumentIdentifier(uri)


def at(editor, uri, words, offset=1):
    return {"text_document": document(uri), "position": editor.position(uri, words, offset)}


def everything(editor, uri):
    return types.Range(types.Position(0, 0), types.Position(editor.texts[uri].count("\n") + 1, 0))


def applied(text, edits):
    """For edits on one line each, with only ASCII before them."""
    lines = text.split("\n")
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end = edit.range.start, edit.range.end
        lines[start.line] = lines[start.line][: start.character] + edit.new_text + lines[start.line][end.character :]
    return "\n".join(lines)


async def hover(editor, uri, words, offset=1):
    found = await editor.client.text_document_hover_async(types.HoverParams(**at(editor, uri, words, offset)))
    return found.contents


async def test_hover(editor, uri):
    assert "%less : i1" in (await hover(editor, uri, "%less,")).value
    assert "signless-integer-like" in (await hover(editor, uri, "arith.cmpi")).value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("example", "words", "explanation"),
    [
        ("spirv-execution-mode", "spirv.ExecutionMode ", "Takes 1 literal operand"),
        ("llvm-constant", "llvm.mlir.constant(", "the first row that applies decides"),
        ("acc-properties", "operandSegmentSizes =", "asyncOperands"),
    ],
)
async def test_each_family_is_explained_and_mended(start_editor, encoding, example, words, explanation):
    editor = await start_editor(encoding)
    text = (EXAMPLES / f"{example}.mlir").read_text(encoding="utf-8")
    uri = editor.open(text)
    (error,) = await editor.diagnostics(uri)
    assert explanation in (await hover(editor, uri, f" {words}" if "." in words else words, 3)).value
    params = types.CodeActionParams(document(uri), error.range, types.CodeActionContext([error]))
    fix, *_ = await editor.client.text_document_code_action_async(params)
    assert await editor.diagnostics(editor.open(applied(text, fix.edit.changes[uri]))) == []


async def test_a_plain_client_gets_no_markdown_and_no_snippets(start_editor):
    editor = await start_editor(capabilities=types.ClientCapabilities())
    uri = editor.open(VALID.replace("// slip", "%a = arith.muli"))
    contents = await hover(editor, uri, "arith.cmpi")
    assert contents.kind == types.MarkupKind.PlainText
    assert "`" not in contents.value
    params = types.CompletionParams(**at(editor, uri, "arith.muli", len("arith.muli")))
    first, *_ = (await editor.client.text_document_completion_async(params)).items
    assert first.text_edit.new_text == "arith.muli"
    symbols = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(document(uri)))
    assert [symbol.location.range.start.line for symbol in symbols] == [0, 1, 5]


async def test_definition_references_and_highlight(editor, uri):
    client = editor.client
    (place,) = await client.text_document_definition_async(types.DefinitionParams(**at(editor, uri, "@double(%n")))
    assert place.range == editor.range(uri, "@double")
    params = types.ReferenceParams(context=types.ReferenceContext(False), **at(editor, uri, "%twice"))
    assert [each.range.start.line for each in await client.text_document_references_async(params)] == [8, 11]
    params = types.DocumentHighlightParams(**at(editor, uri, "^done"))
    kinds = [each.kind.name for each in await client.text_document_document_highlight_async(params)]
    assert kinds == ["Read", "Read", "Write"]


async def test_rename(editor, uri):
    where = at(editor, uri, "%twice")
    prepared = await editor.client.text_document_prepare_rename_async(types.PrepareRenameParams(**where))
    assert editor.text_in(uri, prepared.range) == prepared.placeholder == "twice"
    edit = await editor.client.text_document_rename_async(types.RenameParams(new_name="both", **where))
    assert applied(editor.texts[uri], edit.changes[uri]) == editor.texts[uri].replace("%twice", "%both")
    with pytest.raises(JsonRpcException, match="'%less' is already in use"):
        await editor.client.text_document_rename_async(types.RenameParams(new_name="%less", **where))


async def test_outline_and_workspace_symbols(editor, uri):
    symbols = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(document(uri)))
    assert [(each.name, each.detail) for each in symbols] == [
        ("!word", "i32"),
        ("@double", "(i32) -> i32"),
        ("@main", "(i32, f32) -> i32"),
    ]
    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("DOUB"))
    assert [each.name for each in found] == ["@double"]


async def test_call_hierarchy(editor, uri):
    client = editor.client
    params = types.CallHierarchyPrepareParams(**at(editor, uri, "@double"))
    (callee,) = await client.text_document_prepare_call_hierarchy_async(params)
    (call,) = await client.call_hierarchy_incoming_calls_async(types.CallHierarchyIncomingCallsParams(callee))
    assert (call.from_.name, [each.start.line for each in call.from_ranges]) == ("@main", [7])
    (back,) = await client.call_hierarchy_outgoing_calls_async(types.CallHierarchyOutgoingCallsParams(call.from_))
    assert back.to.name == "@double"


async def test_folds_and_selections(editor, uri):
    folds = await editor.client.text_document_folding_range_async(types.FoldingRangeParams(document(uri)))
    assert [(fold.start_line, fold.end_line) for fold in folds] == [(1, 3), (5, 11), (10, 11)]
    params = types.SelectionRangeParams(document(uri), [editor.position(uri, "slt", 1)])
    (selection,) = await editor.client.text_document_selection_range_async(params)
    assert editor.text_in(uri, selection.range) == "slt"
    assert editor.text_in(uri, selection.parent.range) == "%less = arith.cmpi slt, %twice, %n : i32"


async def test_a_location_links_to_its_file_if_that_exists(editor, uri):
    params = types.DocumentLinkParams(document(uri))
    assert not await editor.client.text_document_document_link_async(params)
    (editor.folder / "source.c").touch()
    (link,) = await editor.client.text_document_document_link_async(params)
    assert editor.text_in(uri, link.range) == '"source.c":3:7'
    file, _, place = link.target.partition("#")
    assert (Path(to_fs_path(file)), place) == (editor.folder / "source.c", "L3,7")


async def test_completion_replaces_the_whole_word(editor, uri):
    params = types.CompletionParams(**at(editor, uri, "cmpi", 3))
    items = (await editor.client.text_document_completion_async(params)).items
    assert [item.label for item in items[:2]] == ["arith.cmpf", "arith.cmpi"]
    assert editor.text_in(uri, items[0].text_edit.range) == "arith.cmpi"


async def test_signature_help(editor, uri):
    found = await editor.client.text_document_signature_help_async(
        types.SignatureHelpParams(**at(editor, uri, "%twice, %n", 9))
    )
    (signature,) = found.signatures
    assert signature.label == "arith.cmpi predicate, %lhs, %rhs : type"
    assert found.active_parameter == 2


async def test_semantic_tokens(editor, uri):
    kinds = editor.capabilities.semantic_tokens_provider.legend.token_types
    line = types.Range(types.Position(8, 0), types.Position(9, 0))
    data = (
        await editor.client.text_document_semantic_tokens_range_async(
            types.SemanticTokensRangeParams(document(uri), line)
        )
    ).data
    assert [kinds[kind] for kind in data[3::5]] == ["variable", "method", "enumMember", "variable", "parameter", "type"]
    assert list(data[:5]) == [8, 2, len("%less"), kinds.index("variable"), 1]
    whole = (
        await editor.client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(document(uri)))
    ).data
    assert sum(whole[::5]) == 11


async def test_inlay_hints(editor, uri):
    hints = await editor.client.text_document_inlay_hint_async(
        types.InlayHintParams(document(uri), everything(editor, uri))
    )
    assert [(hint.position, hint.label) for hint in hints] == [(editor.position(uri, "%less", 5), ": i1")]


async def test_formatting(editor, uri):
    options, client = types.FormattingOptions(8, False), editor.client
    edits = await client.text_document_formatting_async(types.DocumentFormattingParams(document(uri), options))
    assert applied(editor.texts[uri], edits) == editor.texts[uri].replace("     return", "  return")
    params = types.DocumentRangeFormattingParams(document(uri), editor.range(uri, "cf.cond_br"), options)
    assert not await client.text_document_range_formatting_async(params)


async def test_a_dump_lists_its_passes_and_shows_what_one_changed(editor):
    function = "func.func @f() {{\n{}  return\n}}\n"
    uri = editor.open(
        "// -----// IR Dump After Inliner (inline) //----- //\n"
        + function.format("  %c = arith.constant 1 : i32\n")
        + "// -----// IR Dump After CSE (cse) //----- //\n"
        + function.format("")
    )
    symbols = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(document(uri)))
    assert [each.name for each in symbols] == ["After Inliner (inline)", "After CSE (cse)"]
    params = types.CodeActionParams(document(uri), editor.range(uri, "CSE"), types.CodeActionContext([]))
    action, *_ = await editor.client.text_document_code_action_async(params)
    diff = (await editor.execute(action.command, *action.arguments))["output"]
    assert [line for line in diff.split("\n")[2:] if line[:1] in ("+", "-")] == ["-  %c = arith.constant 1 : i32"]


def ranges_in(answer):
    if isinstance(answer, types.Range):
        yield answer
    elif isinstance(answer, dict):
        yield from ranges_in(list(answer.values()))
    elif isinstance(answer, list | tuple):
        for item in answer:
            yield from ranges_in(item)
    elif hasattr(answer, "__attrs_attrs__") and not getattr(answer, "uri", "").endswith(".td"):
        yield from ranges_in([getattr(answer, field.name) for field in answer.__attrs_attrs__])


def requests_at(uri, position):
    here, within = {"text_document": document(uri), "position": position}, types.Range(types.Position(0, 0), position)
    return {
        "hover": types.HoverParams(**here),
        "definition": types.DefinitionParams(**here),
        "references": types.ReferenceParams(context=types.ReferenceContext(True), **here),
        "documentHighlight": types.DocumentHighlightParams(**here),
        "prepareRename": types.PrepareRenameParams(**here),
        "rename": types.RenameParams(new_name="unheard_of", **here),
        "prepareCallHierarchy": types.CallHierarchyPrepareParams(**here),
        "completion": types.CompletionParams(**here),
        "signatureHelp": types.SignatureHelpParams(**here),
        "selectionRange": types.SelectionRangeParams(document(uri), [position]),
        "codeAction": types.CodeActionParams(document(uri), within, types.CodeActionContext([])),
        "inlayHint": types.InlayHintParams(document(uri), within),
        "semanticTokens/range": types.SemanticTokensRangeParams(document(uri), within),
        "semanticTokens/full": types.SemanticTokensParams(document(uri)),
        "documentSymbol": types.DocumentSymbolParams(document(uri)),
        "foldingRange": types.FoldingRangeParams(document(uri)),
        "documentLink": types.DocumentLinkParams(document(uri)),
        "formatting": types.DocumentFormattingParams(document(uri), types.FormattingOptions(2, True)),
        "rangeFormatting": types.DocumentRangeFormattingParams(document(uri), within, types.FormattingOptions(2, True)),
    }


async def test_no_request_fails_or_points_outside_the_text(start_editor):
    editor = await start_editor("utf-32", capabilities=client_capabilities("visual-studio-code"))
    chance = random.Random(0)
    texts = [unmarked(chunk) for path in sorted(FIXTURES.rglob("*.mlir")) for _, chunk in chunks_of(path)]
    for text in chance.sample([text for text in texts if len(text) < 1500], 80):
        offset = chance.randrange(len(text))
        if chance.random() < 0.6:
            text = text[:offset] + chance.choice(["", *'%"{<@^#!']) + "\n" + text[offset:].partition("\n")[2]
        uri, lines = editor.open(text), text.split("\n")
        position = types.Position(text.count("\n", 0, offset), len(text[:offset].rpartition("\n")[2]))
        for method, params in requests_at(uri, position).items():
            answer = await editor.client.protocol.send_request_async(f"textDocument/{method}", params)
            for within in ranges_in(answer):
                assert within.start <= within.end, (method, text)
                assert within.end.line < len(lines), (method, text)
                assert all(end.character <= len(lines[end.line]) for end in (within.start, within.end)), (method, text)
        editor.close(uri)
