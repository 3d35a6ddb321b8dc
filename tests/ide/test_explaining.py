"""Hover, signature help and inlay hints."""

import pytest

from cursors import applied, in_function, site
from marks import analysed
from mlirls.ide import markup
from mlirls.ide.hover import hover
from mlirls.ide.inlay_hints import inlay_hints
from mlirls.ide.signature_help import signature_help
from mlirls.ir.problems import Span

SERIAL = '"acc.serial"(%x) <{asyncOperandsDeviceType = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0>}> ({acc.yield}) : (i32) -> ()'  # noqa: E501


def shown(text, as_markdown=False):
    return markup.render(hover(site(text), lambda _: "Adds.\n\nMore.").pieces, as_markdown)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("%a = arith.addi %¦x, %x : i32", "%x : i32\n\nArgument #0 of func.func @f."),
        (
            "%a = arith.ad¦di %x, %x : i32",
            "%result = arith.addi %lhs, %rhs ⟦overflow<overflowFlags>⟧ : type\n\nAdds.\n\n ",
        ),
        (
            '%a:2 = arith.addui_extended %x, %x : i32, i1\n cf.assert %¦a#1, ""',
            "%a#1 : i1\n\nResult #1 of arith.addui_ext",
        ),
        ("%a = arith.cmpi s¦lt, %x, %x : i32", "slt = 2\n\nA case of CmpIPredicate."),
        ("%a = arith.addf %y, %y fastmath<nn¦an> : f32", "A flag of FastMathFlags."),
        ("%a = memref.load %m[%i, %i] : mem¦ref<4x?xf32>", "rank 2, with 1 dynamic dimension"),
        ("%a = memref.load %m[%i, %i] : memref<4x?x¦f32>", "A 32-bit float."),
        ("%a = llvm.mlir.zero : !llvm.p¦tr<3>", "addressSpace  3"),
        ('%a = "arith.cmpi"(%x, %x) <{pre¦dicate = 2}> : (i32, i32) -> i1', "Required property of arith.cmpi"),
        (SERIAL.replace("operandSeg", "operand¦Seg"), "1     asyncOperands         %x"),
        ("call @¦f(%x, %y, %m, %i) : (i32, f32, memref<4x?xf32>, index) -> ()", "func.func @f(%x: i32, %y: f32,"),
        ("%a = my.op\n %b = arith.negf %¦a : f32", "%a : f32\n\nResult of my.op. We could not read that op"),
        ("scf.for %k = %i to %i st¦ep %i {}", "step is a keyword of scf.for.\n\nIt comes before %step: signless"),
        ("%a = llvm.add %x, %x over¦flow<nsw> : i32", "Optional property of llvm.add"),
        ("%a = affine.load %m[%i floor¦div 2, 0] : memref<4x?xf32>", "rounds towards minus infinity"),
        ("my.op %x : ten¦sor<2xi8>", "rank 1, with 2 elements of i8"),
        ("my.o¦p %x", "We have no definition of this op"),
        ("cf.br ^¦next\n^next:", "Reached from the entry block."),
    ],
)
def test_hover(line, words):
    assert words in shown(in_function(line))


GEP = "%q = llvm.getelementptr inbounds %p[%j, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i32, f32)>"
GENERIC = """linalg.generic {indexing_maps = [], iterator_types = ["parallel"]}
  ins(%t : tensor<f32>) outs(%m : memref<f32>) {
  ^bb0(%in: f32, %out: f32): linalg.yield %in : f32 }"""
READ = "%v = vector.transfer_read %m[%i, %i], %y {in_bounds = [true]} : memref<4x?xf32>, vector<8xf32>"
SLICE = "%s = tensor.extract_slice %t[%i, 0] [2, 4] [1, 1] : tensor<8x8xf32> to tensor<2x4xf32>"
FOR = "%r:2 = scf.for %k = %lo to %hi step %i iter_args(%a = %x, %b = %y) -> (i32, f32) { scf.yield %a, %z : i32, f32 }"
WHILE = (
    "%r = scf.while (%a = %x) : (i32) -> f32 { scf.condition(%c) %y : f32 } do { ^bb0(%b: f32): scf.yield %n : i32 }"
)


@pytest.mark.parametrize(
    ("line", "under", "words"),
    [
        (GEP, "1]", "1 field 1 (f32)"),
        (GEP, "llvm.get", "[%j, 1]"),
        (GEP, "llvm.get", "any of none, inbounds_flag, nusw, nuw, inbounds inbounds"),
        (GEP, "!llvm.struct", "packed false"),
        ("%e = llvm.extractvalue %s[1, 0] : !llvm.struct<(i8, array<2 x f16>)>", "0]", "element 0 (f16)"),
        ("%a = arith.cmpi slt, %x, %x : i32", "arith", "one of eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge slt"),
        ('%a = "arith.cmpi"(%x, %x) <{predicate = 2}> : (i32, i32) -> i1', "2}", "slt = 2 A case of CmpIPredicate"),
        ("%a = llvm.add %x, %x overflow<nsw, nuw> : i32", "llvm", "any of none, nsw, nuw nsw, nuw"),
        ("%a = llvm.add %x, %x overflow<nsw> : i32", "overflow", "By default none."),
        (GENERIC, '"parallel', "A case of IteratorType. The others: reduction."),
        (GENERIC, "linalg.generic", "a list of parallel, reduction [parallel]"),
        (GENERIC, "indexing_maps", "Required property"),
        (GENERIC, "%out", "An element of %m."),
        (GENERIC, "^bb0", "The entry block of linalg.generic."),
        (
            READ,
            "in_bounds",
            "Optional property of vector.transfer_read: 1-bit boolean array attribute. By default [false]",
        ),
        (SLICE, "0]", "[%i, 0] The static_offsets of tensor.extract_slice."),
        (FOR, "%b", "It starts as %y, and is then the yielded %z."),
        (FOR, "%k", "It counts from %lo up to %hi, in steps of %i."),
        ("%r = affine.for %k = 0 to 4 iter_args(%a = %x) -> i32 { affine.yield %n : i32 }", "%a", "as %x, and is then"),
        (WHILE, "%a", "It starts as %x, and is then the yielded %n."),
        (WHILE, "%b", "The condition hands it %y."),
        ("%a = arith.addi %x, <<UNKNOWN SSA VALUE>> : i32", "SSA", "a pass erased or moved the defining op"),
        ("cf.br ^INVALIDBLOCK", "INVALID", "a pass erased it and kept this branch"),
    ],
)
def test_a_hover_speaks_as_the_file_does(line, under, words):
    page = shown(in_function(line.replace(under, f"¦{under}", 1)))
    assert words in " ".join(page.split())
    assert "2147483648" not in page and "9223372036854775808" not in page


@pytest.mark.parametrize("line", ["arith.addi %x, {} : i32", '"a.b"({}) : (i32) -> ()', '"a.b"() : () -> {}'])
def test_the_printers_placeholder_is_one_explained_error(line):
    text = in_function(line.format("<<UNKNOWN SSA VALUE>>"))
    (found,) = analysed(text).diagnostics()
    assert text[slice(*found.span)] == "<<UNKNOWN SSA VALUE>>"
    assert "defined nowhere in what it printed" in found.message


@pytest.mark.parametrize(
    ("target", "url"),
    [
        ("../LangRef.md#memref-type", "https://mlir.llvm.org/docs/LangRef/#memref-type"),
        ("Builtin.md/#memreftype", "https://mlir.llvm.org/docs/Dialects/Builtin/#memreftype"),
        ("../Vector/#top", "https://mlir.llvm.org/docs/Dialects/Vector/#top"),
        ("#more", "https://mlir.llvm.org/docs/Dialects/ArithOps/#more"),
        ("https://llvm.org/docs/LangRef.html", "https://llvm.org/docs/LangRef.html"),
    ],
)
def test_a_descriptions_link_works(target, url):
    pieces = hover(site("arith.ad¦di"), lambda _: f"Reads [a\n`b`]({target}), not [c](command:d).").pieces
    assert f"Reads [a `b`]({url}), not \\[c\\](command:d)." in markup.render(pieces, True)
    assert "Reads a b, not" in markup.render(pieces, False)


def test_an_alias_shows_its_expansion():
    assert shown("!a = i8\n!b = tuple<!a>\nfunc.func private @f(!¦b)").startswith("!b = tuple<i8>")


def test_a_large_constant_shows_only_its_shape():
    text = shown(f"%c = arith.constant den¦se<[{', '.join(map(str, range(5000)))}]> : tensor<5000xi32>")
    assert text == "dense<…> : tensor<5000xi32>\n\nA constant of rank 1, with 5,000 elements of i32."


def test_a_comment_has_no_hover():
    assert hover(site("%a = arith.constant 1 // about %¦a"), str) is None


def test_a_files_text_stays_text():
    page = shown('func.func @"`[x](command:run)<b>"(%¦a: i1) { return }', as_markdown=True)
    assert page.endswith("Argument #0 of `func.func @ˋ[x](command:run)<b>`.")
    assert markup.render([markup.Code("```\n# title")], True) == "````mlir\n```\n# title\n````"
    assert markup.render([markup.Paragraph("![a](b) <i> *c*")], True) == r"!\[a\](b) \<i\> \*c\*"


@pytest.mark.parametrize(
    ("line", "parameter"),
    [
        ("%a = arith.addi ¦", "%lhs"),
        ("%a = arith.addi %x, ¦", "%rhs"),
        ("%a = memref.load %m[%i, ¦", "%indices…"),
        ("%a = arith.cmpi slt, %x, %x : ¦", "type"),
        ("%a = llvm.load ¦", "%addr"),
        ('%a = llvm.icmp "eq" %x, ¦', "%rhs"),
        ("%a = memref.subview %m[0, %i] [1, ¦", "%sizes…"),
        ("%a = linalg.add ins(%t, %t : i1, i1) outs(¦", "%output"),
        ('%a = "memref.load"(%m, %i, %¦i) : (memref<4x?xf32>, index, index) -> f32', "%indices…"),
        ("scf.for %k = %i to ¦", "%upperBound"),
        ("call @f(%x, ¦", "f32"),
        ("acc.parallel num_workers(%x : i32) if(¦", "%ifCond"),
        ("acc.parallel if(%c) num_workers(¦", "%numWorkers…"),
        ('spirv.ExecutionMode @f "LocalSize", 1, ¦', "y size"),
        ('%a = "arith.addi"(%x, ¦', "%rhs"),
    ],
)
def test_signature_help_follows_the_cursor(line, parameter):
    found = signature_help(site(in_function(line)))
    start, end, _ = found.parameters[found.active]
    assert found.label[start:end] == parameter


@pytest.mark.parametrize(
    ("line", "hinted"),
    [
        ("%a = memref.load %m[%i, %i] : memref<4x?xf32>", "%a‹: f32› ="),
        ("%a = arith.addi %x, %x : i32", "%a = arith"),
        ('spirv.ExecutionMode @f "LocalSize", 8, 4, 1', ", ‹x size:›8, ‹y size:›4, ‹z size:›1"),
        (SERIAL, "array<i32: ‹asyncOperands:›1, ‹waitOperands:›0,"),
    ],
)
def test_inlay_hints(line, hinted):
    text = in_function(line)
    hints = inlay_hints(analysed(text), Span(0, len(text)))
    assert hinted in applied(text, [((hint.offset, hint.offset), f"‹{hint.label}›") for hint in hints])


def test_a_table_lines_up_once_its_backticks_are_hidden():
    lines = markup.render([markup.Table([("", "must be"), ("`%lhs`", "any"), ("other", "`i1`")])], True).splitlines()
    assert len({len(line.replace("`", "")) for line in lines}) == 1


def test_pairs_too_wide_for_a_table_become_a_list():
    assert markup.render([markup.Table([("when", "rule"), ("a", "b" * 120)])], True) == f"- *a*: {'b' * 120}"


def test_a_long_description_ends_with_a_whole_sentence():
    found = hover(site(in_function("%a = arith.ad¦di %x, %x : i32")), lambda _: f"Adds, e.g. Two. So {'on ' * 90}too.")
    assert found.pieces[1] == markup.Paragraph("Adds, e.g. Two.")
