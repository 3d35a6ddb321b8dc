"""The fixes that are looked for when the editor asks."""

import pytest

from cursors import applied, in_function
from marks import analysed
from mlirls.ide.fixes import with_fixes


def mended(text):
    document = analysed(text)
    first = min(document.diagnostics(), key=lambda each: each.code != "unbalanced-brace")
    fixes = with_fixes(document, first).fixes
    return applied(text, fixes[0].edits) if fixes else None


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("%a = arith.addi %x %x : i32", "%a = arith.addi %x, %x : i32"),
        ("%a = arith.addi %x, %x i32", "%a = arith.addi %x, %x : i32"),
        ("%a arith.addi %x, %x : i32", "%a = arith.addi %x, %x : i32"),
        ("%a my.op %x", "%a = my.op %x"),
        ("%a = arith.addi %x,, %x : i32", "%a = arith.addi %x, %x : i32"),
        ("%a = arith.addi %x; %x : i32", "%a = arith.addi %x, %x : i32"),
        ("%a = memref.load %m[%i, %i : memref<4x?xf32>", "%a = memref.load %m[%i, %i] : memref<4x?xf32>"),
        ("%a = tensor.empty() : tensor<4xf32", "%a = tensor.empty() : tensor<4xf32>"),
        ("%a = tensor.empty() : tensor<4xf3>", "%a = tensor.empty() : tensor<4xf32>"),
        ('"a.b"() {size 4} : () -> ()', '"a.b"() {size = 4} : () -> ()'),
        ('"a.b"() {a = 1 b = 2} : () -> ()', '"a.b"() {a = 1, b = 2} : () -> ()'),
        ('"a.b"() {a = tre} : () -> ()', '"a.b"() {a = true} : () -> ()'),
        ('"a.b"(%y) (f32) -> ()', '"a.b"(%y) : (f32) -> ()'),
        ("acc.parallel num_wokers(%x : i32) { acc.yield }", "acc.parallel num_workers(%x : i32) { acc.yield }"),
        ("cf.br ^next\n^next", "cf.br ^next\n^next:"),
    ],
)
def test_a_slip_in_an_op_is_undone(broken, whole):
    assert mended("// 😀\n// -----\n" + in_function(broken)) == "// 😀\n// -----\n" + in_function(whole)


@pytest.mark.parametrize(
    "line",
    ["%a = tensor.dim %i, %i : tensor<4xf32>", '%a = arith.adid"(%x, %x) : (i32, i32) -> i32'],
)
def test_a_fix_that_would_bring_a_syntax_error_is_not_offered(line):
    assert analysed(in_function(line)).diagnostics()[0].fixes
    assert mended(in_function(line)) is None


def test_a_missing_operand_has_no_evident_fix():
    assert mended(in_function("%a = arith.addi %x : i32")) is None


NESTED = """\
func.func @f(%c: i1) {
  scf.if %c {
    cf.assert %c,
      "{"
  }
  return
}
func.func private @g()
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("old", "new"), [("\n  }\n", "\n"), ("\n}\n", "\n"), ("\n}\n", "\n}\n}\n")])
def test_a_brace_is_added_or_removed_by_the_indentation(old, new, line_end):
    assert mended(NESTED.replace(old, new).replace("\n", line_end)) == NESTED.replace("\n", line_end)


@pytest.mark.parametrize(
    ("results", "returned", "wanted"),
    [
        (" -> i8", "%x : i32", " -> i32"),
        ("", "%x, %x : i32, i32", " -> (i32, i32)"),
        (" -> (i8, i8) attributes {a.b}", "", " attributes {a.b}"),
    ],
)
def test_a_function_gets_the_results_that_it_returns(results, returned, wanted):
    function = "func.func @f(%x: i32, %g: (i1) -> i1){} {{\n  return {}\n}}".format
    assert mended(function(results, returned)) == function(wanted, returned)


@pytest.mark.parametrize(
    ("function", "old", "new"),
    [
        ('spirv.func @f(%a: f32){} "Inline" {{ spirv.ReturnValue %a : f32 }}', " -> i32", " -> f32"),
        ('spirv.func @f(){} "Pure" attributes {{a.b}} {{ spirv.Return }}', " -> (vector<2xi32>)", ""),
    ],
)
def test_what_follows_the_results_stays(function, old, new):
    assert mended(function.format(old)) == function.format(new)


def test_an_empty_block_gets_its_return_below_the_label():
    text = "func.func @f() {{\n  cf.br ^end\n^end:{}\n}}".format
    assert mended(text("")) == text("\n  return")


@pytest.mark.parametrize("body", ["", "\n  %a = arith.addi %x, %x : i32 // last"])
def test_a_function_without_results_gets_its_return(body):
    assert mended(f"func.func @f(%x: i32) {{{body}\n}}") == f"func.func @f(%x: i32) {{{body}\n  return\n}}"


def test_a_suggestion_in_a_message_becomes_a_fix():
    text = '%a = arith.constant 1 loc({})\n#place = loc("a":1:1)'
    assert mended(text.format("#plcae")) == text.format("#place")


def test_a_closing_brace_stays_when_its_opening_one_is_missing():
    document = analysed(in_function("scf.execute_region\n    scf.yield\n  }"))
    titles = [fix.title for each in document.diagnostics() for fix in with_fixes(document, each).fixes]
    assert titles[0] == "Insert '{'" and "Remove the '}'" not in titles
