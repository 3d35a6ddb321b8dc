"""Pass dumps as they come in a log: among a tool's messages, or with a timestamp on each line."""

import random

import pytest

from cursors import applied
from marks import analysed, messages_by_line
from mlirls.ide.formatting import formatted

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
def test_timestamps_get_one_error_whose_fix_removes_them(stamp):
    text = "// From CI.\n" + "".join(stamp + line for line in DUMP.splitlines(keepends=True))
    [error] = analysed(text).diagnostics()
    assert ("timestamp" in error.message, text[slice(*error.span)]) == (True, stamp)
    assert applied(text, error.fixes[0].edits) == "// From CI.\n" + DUMP
