"""Pass dumps as they come in a log: among a tool's messages, or with a timestamp on each line."""

import random

import pytest

from cursors import applied
from marks import analysed, messages_by_line
from mlirls.ide.formatting import formatted
from mlirls.ide.navigation.ranges import source_links

DUMP = """\
// -----// IR Dump After Lower Failed (lower) //----- //
my.func @square(%arg0: f32) {
  %0 = arith.mulf %arg0, %arg0 : f32
  my.return {why = "a.mlir:1:2: error: none"}
}
"""
MESSAGES = """\
/my models/net.mlir:7:8: error: 'arith.mulf' op could not be lowered
    %y  = arith.mulf %x, %x : f32
          ^
C:\\net.mlir:7:8: note: see current operation: %0 = "arith.mulf"(%arg0, %arg0) : (f32, f32) -> f32
<unknown>:0: warning: something
loc("net.mlir":3:1): remark: something
net.mlir:1:1: error: failed to legalize
func.func @square() {
^
net.mlir:1:1: note: see current operation: 
"scf.if"(%c) ({
^bb0:
  "scf.yield"(%x) : (i1) -> ()
}, {
}) : (i1) -> ()
error: giving up
"""  # noqa: W291
LOG = MESSAGES + DUMP + MESSAGES + DUMP + MESSAGES


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_messages_around_a_dump_are_no_mistake_and_keep_their_layout(line_end):
    document = analysed(LOG.replace("\n", line_end))
    assert not document.diagnostics()
    assert formatted(document) == document.text


def test_the_ir_between_messages_is_still_checked():
    assert list(messages_by_line(analysed(DUMP + MESSAGES + "%a = arith.negf %b : f32\n" + MESSAGES))) == [21]


def test_without_a_dump_a_message_is_no_mlir():
    assert messages_by_line(analysed("/net.mlir:7:8: error: something\n"))


def test_an_edit_of_a_log_gives_what_a_fresh_reading_does():
    chance = random.Random(0)
    document = analysed(LOG)
    for _ in range(150):
        at = chance.randrange(len(LOG))
        for text in (LOG[:at] + chance.choice(["", "\n", "{"]) + LOG[at + 1 :], LOG):
            document.update(text)
            assert document.diagnostics() == analysed(text).diagnostics()


@pytest.mark.parametrize("stamp", ["2026-02-03T10:11:12.1000001Z ", "[2026-02-03T10:11:12.100Z] ", "10:11:12 "])
def test_outside_a_log_timestamps_get_one_error_whose_fix_removes_them(stamp):
    ir = DUMP.split("\n", 1)[1]
    text = "// From CI.\n" + "".join(stamp + line for line in ir.splitlines(keepends=True))
    [error] = analysed(text).diagnostics()
    assert ("timestamp" in error.message, text[slice(*error.span)]) == (True, stamp)
    assert applied(text, error.fixes[0].edits) == "// From CI.\n" + ir


HEADER = "// -----// IR Dump After CSE (cse) //----- //\n"
MODULE = """\
#map = affine_map<(d0) -> (d0 + 1)>
module {
  func.func @f(%arg0: index) -> index {
    %0 = affine.apply #map(%arg0) loc(#loc1)
    return %0 : index
  }
}
#loc1 = loc("net.mlir":1:2)

"""
REPORTS = """\
===------------------===
   ... Execution time report ...
===------------------===
  Total Execution Time: 0.0044 seconds

    0.0014 ( 31.7%)  'func.func' Pipeline
CSE
  (S) 0 num-dce'd - Number of operations DCE'd
[
{"wall": {"duration":   0.0147}, "name": "Parser", "passes": [
{}]},
]
Stack dump:
0.\tProgram arguments: my-opt net.mlir
 #0 0x00007f llvm::sys::PrintStackTrace()
"""
COLOURED = (
    "\x1b[1mnet.mlir:7:8: \x1b[0m\x1b[0;1;31merror: \x1b[0m\x1b[1mno\n\x1b[0m  %y = a.b\n\x1b[0;1;32m  ^\n\x1b[0m"
)
WHOLE_LOG = "$ my-opt net.mlir\n" + HEADER + MODULE + COLOURED + HEADER + MODULE + REPORTS + MODULE


@pytest.mark.parametrize("stamp", ["", "2026-02-03T10:11:12.1000001Z ", "build\tRun tests\t2026-02-03T10:11:12Z "])
def test_a_whole_log_has_only_the_errors_of_its_ir(stamp):
    text = "".join(stamp + line for line in WHOLE_LOG.splitlines(keepends=True))
    document = analysed(text)
    assert not document.diagnostics()
    assert formatted(document) == text
    broken = text.replace("return %0", "return %9")
    assert [broken[slice(*each.span)] for each in analysed(broken).diagnostics()] == ["%9"] * 3


def test_an_edit_may_move_the_start_of_the_result():
    chance = random.Random(0)
    document = analysed(WHOLE_LOG)
    for _ in range(100):
        at = chance.randrange(len(WHOLE_LOG))
        for text in (WHOLE_LOG[:at] + chance.choice(["", "\n", "{"]) + WHOLE_LOG[at + 1 :], WHOLE_LOG):
            document.update(text)
            assert document.diagnostics() == analysed(text).diagnostics()


def test_a_log_may_be_cut_off_anywhere_in_a_dump():
    for length in range(len(MODULE)):
        found = analysed(HEADER + MODULE + HEADER + MODULE[:length]).diagnostics()
        assert all("cut off" in each.message for each in found), MODULE[:length]
    [note] = analysed(HEADER + MODULE[:90]).diagnostics()
    assert note.severity.name == "INFORMATION"


@pytest.mark.parametrize(
    "ir",
    [
        "module {...}\n",
        "func.func @f(%arg0: i32 a.mlir:4:23) {\n  return a.mlir:5:2\n at b.mlir:1:1\n} [unknown]\n",
    ],
)
def test_what_mlir_prints_only_for_reading_is_no_mistake_in_a_log(ir):
    assert not analysed(HEADER + ir).diagnostics()
    assert formatted(analysed(HEADER + ir)) == HEADER + ir
    assert analysed(ir).diagnostics()


def test_a_message_links_to_its_place():
    text = COLOURED + HEADER + MESSAGES
    links = [(text[slice(*each.span)], *each[1:]) for each in source_links(text)]
    assert ("net.mlir:7:8", "net.mlir", 7, 8) in links
    assert ("/my models/net.mlir:7:8", "/my models/net.mlir", 7, 8) in links


def test_the_head_of_a_dumped_op_may_take_several_lines():
    ir = "func.func @f(%a: i32,\n    %b: i32\n) {\n  cf.br ^bb1\n^bb1:\n  return\n}\n\n"
    assert not analysed(HEADER + ir + REPORTS).diagnostics()


def test_a_whole_function_on_the_last_line_is_not_taken_for_cut_off():
    text = "// -----// IR Dump After CSE (cse) //----- //\nmodule {\n}\n// -----\nfunc.func @f() -> i32 { return }"
    assert list(messages_by_line(analysed(text))) == [4]
