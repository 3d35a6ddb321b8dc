import pytest
from lsprotocol import types

# Each has a text, and the edit that mends it; an emoji stands before the mistake on its line.
FAMILIES = {
    "spirv-execution-mode": (
        """spirv.module Logical GLSL450 {
  spirv.func @"k😀" () "None" { spirv.Return }
  spirv.ExecutionMode @"k😀" "LocalSize", 8, 4
}""",
        ("8, 4", "8, 4, 1"),
    ),
    "llvm-constant": (
        """llvm.func @"é😀"() { %c = llvm.mlir.constant("abc") : !llvm.array<2 x i8>
  llvm.return
}""",
        ("<2 x", "<3 x"),
    ),
    "acc": (
        """func.func @"é😀"(%q: i32) { "acc.serial"(%q) <{asyncDeviceType = [#acc.device_type<none>],
    operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0>}> ({
    acc.yield
  }) : (i32) -> ()
  return
}""",
        ("asyncDeviceType", "asyncOperandsDeviceType"),
    ),
}
UNDEFINED = 'func.func @"é😀"(%a: i32) -> i32 { return %b : i32 }\n'


def edit(start, end, text):
    return types.TextDocumentContentChangePartial(types.Range(types.Position(*start), types.Position(*end)), text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("family", FAMILIES)
async def test_a_mistake_shows_and_goes_when_mended(start_editor, encoding, family):
    editor = await start_editor(encoding)
    text, (wrong, right) = FAMILIES[family]
    uri = editor.open(text)
    [found] = await editor.diagnostics(uri)
    assert (found.severity, found.source) == (types.DiagnosticSeverity.Error, "mlirls")
    assert found.range.start.line == editor.position(uri, wrong).line
    assert found.code == family or editor.text_in(uri, found.range) == wrong
    editor.replace(uri, wrong, right)
    assert await editor.diagnostics(uri) == []
    editor.replace(uri, right, wrong)
    assert await editor.diagnostics(uri) == [found]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_ranges_count_the_agreed_units(start_editor, encoding):
    editor = await start_editor(encoding)
    assert editor.capabilities.position_encoding == encoding
    uri = editor.open("\ufeff" + UNDEFINED)
    [found] = await editor.diagnostics(uri)
    assert (found.code, found.range) == ("undefined-value", editor.range(uri, "%b"))


async def test_only_three_sequences_end_a_line(editor):
    uri = editor.open("// \f \u2028 \x85\r\n//\r//\n" + UNDEFINED)
    [found] = await editor.diagnostics(uri)
    assert found.range.start.line == 3


async def test_a_related_place_is_sent(editor):
    uri = editor.open("%a = arith.constant 1 : i8\n%a = arith.constant 2 : i8\n")
    [found] = await editor.diagnostics(uri)
    [related] = found.related_information
    assert (found.range.start.line, related.location.uri, related.location.range.start.line) == (1, uri, 0)


async def test_edits_in_one_message_apply_in_order_and_mix_with_whole_texts(editor):
    uri = editor.open("")
    assert await editor.diagnostics(uri) == []
    whole = types.TextDocumentContentChangeWholeDocument("%a = arith.constant 1 : i8\n")
    editor.change(uri, edit((0, 0), (0, 0), "}"), whole, edit((1, 0), (1, 0), "%b = arith.addi %a, %c : i8"))
    assert [each.code for each in await editor.diagnostics(uri)] == ["undefined-value"]
    editor.change(uri, edit((0, 0), (0, 0), "\n\n"), edit((3, 21), (3, 22), "a"))
    assert await editor.diagnostics(uri) == []


async def test_an_edit_out_of_range_lands_at_the_end(editor):
    uri = editor.open("%a = arith.constant 1 : i\r\n%b = arith.addi %a, %a :")
    assert await editor.diagnostics(uri)
    editor.change(uri, edit((0, 999), (0, 999), "8"), edit((70, 3), (99, 0), " i8"))
    assert await editor.diagnostics(uri) == []


async def test_an_unchanged_list_is_sent_for_a_new_version_and_cleared_on_close(editor):
    uri = editor.open(UNDEFINED + "// a")
    before = await editor.diagnostics(uri)
    editor.replace(uri, "// a", "// b")
    assert await editor.diagnostics(uri) == before != []
    editor.close(uri)
    await editor.wait_for(lambda: not editor.published[-1].diagnostics)
