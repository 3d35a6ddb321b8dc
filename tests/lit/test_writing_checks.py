"""Writing and mending CHECK lines. The real FileCheck judges; the output is given, or comes from the real mlir-opt."""

import random
from dataclasses import dataclass
from pathlib import Path

import pytest

from cursors import applied
from lit_runs import OPT, needs_lit_tools
from lit_tests import filecheck, found_in
from mlirls.facade.check_updates import update_checks
from mlirls.lit.model import LitTest
from mlirls.opt.runs.results import CannotRun
from mlirls.opt.runs.runner import Reading, Runner
from mlirls.opt.runs.toolbox import Toolbox
from written_checks import code_of, with_a_dropped_op, with_swapped_operands

pytestmark = needs_lit_tools
RUN = "// RUN: my-opt %s -split-input-file | FileCheck %s\n"
TWO_RUNS = (
    "// RUN: my-opt %s | FileCheck %s --check-prefixes=CHECK,ONE\n"
    "// RUN: my-opt %s -x | FileCheck %s --check-prefixes=CHECK,TWO\n"
)
MARKER = "// -----\n"


@dataclass(frozen=True)
class Printing(Runner):
    """For a tool that we lack."""

    outputs: tuple = ()

    def readings(self, text, chunk=None):
        script = LitTest(text).script
        return [Reading(*each) for each in zip(script.runs, script.calls, map(str.encode, self.outputs), strict=True)]


def update(text, *outputs):
    """Whatever it gives has the same IR, passes if it says so, and is left alone by a second update."""
    offset, text = text.find("¦") if "¦" in text else None, text.replace("¦", "")
    place = Path("test.mlir").absolute(), Toolbox(OPT)
    runner = Printing(*place, outputs=outputs) if outputs else Runner(*place)
    done = update_checks(text, runner, offset)
    assert applied(text, done.edits) == done.text
    assert [each.split("//")[0].rstrip() for each in code_of(done.text)] == [
        each.split("//")[0].rstrip() for each in code_of(text)
    ]
    assert done.passes != any(runner.check(each, done.text).failures for each in runner.readings(done.text))
    assert offset is not None or not update_checks(done.text, runner).edits
    return done


def changes(text, done):
    old, new = text.replace("¦", "").splitlines(), done.text.splitlines()
    return [each.strip() for each in old if each not in new], [
        " ".join(each.split()) for each in new if each not in old
    ]


def function(name, *ops, arguments="%arg0: i32, %arg1: i32"):
    return "".join([f"my.func @{name}({arguments}) {{\n", *(f"  {op}\n" for op in ops), "}\n"])


def module(*functions):
    return "module {\n" + "".join(f"  {line}\n" for line in "".join(functions).splitlines()) + "}\n\n"


F = function("f", "%0 = my.add %arg0, %arg1", "my.return %0")
G = function("g", "%0 = my.neg %arg1", "my.return %0")


def test_a_function_gets_a_label_its_arguments_and_named_captures():
    source = "// Why.\n" + function("f", "my.return", arguments="%lhs: i32, %rhs: i32")
    output = "#map = affine_map<(d0) -> (d0)>\n" + module(
        function(
            "f",
            "%c0 = my.constant 0",
            "%0:2 = my.split %arg0, %c0 {map = #map}",
            "my.loop %arg2 = %c0 to %arg1 {",
            "  %1 = my.split %arg2",
            "}",
            "my.br ^bb1(%0#1)",
            "^bb1(%1: i32):  // pred: ^bb0",
            "my.return %1",
        )
    )
    assert update(RUN + source, output).text == RUN + source.replace(
        "my.func",
        """\
// CHECK-DAG:   #[[$MAP:.*]] = affine_map<(d0) -> (d0)>
// CHECK-LABEL: my.func @f(
// CHECK-SAME:      %[[LHS:[^:]+]]: i32,
// CHECK-SAME:      %[[RHS:[^:]+]]: i32) {
// CHECK-NEXT:    %[[C0:.*]] = my.constant 0
// CHECK-NEXT:    %[[SPLIT:.*]]:2 = my.split %[[LHS]], %[[C0]] {map = #[[$MAP]]}
// CHECK-NEXT:    my.loop %[[IV:.*]] = %[[C0]] to %[[RHS]] {
// CHECK-NEXT:      %[[SPLIT_1:.*]] = my.split %[[IV]]
// CHECK-NEXT:    }
// CHECK-NEXT:    my.br ^[[BB1:[^(]+]](%[[SPLIT]]#1)
// CHECK-NEXT:  ^[[BB1]](%[[BLOCK_ARG:[^:]+]]: i32):
// CHECK-NEXT:    my.return %[[BLOCK_ARG]]
// CHECK-NEXT:  }
my.func""",
    )


@pytest.mark.parametrize(
    "op",
    [
        "my.op dense<[[1, 2], [3, 4]]>",
        "my.op [[%arg0, %arg1]] {[[[%arg0]]]} {{%arg1}}",
        'my.op "{{a}} [[b]] {[[ %arg0 // -----"',
        'my.op "RUN: a, CHECK-NOT: b, XFAIL: c, expected-error {{d}}", END.',
        'my.op "é", %arg0',
        f'my.op "{"0123456789" * 500}", %arg0',
        'my.op loc("/some/where.mlir":3:4)',
        "my.op " + ", ".join(f"%v{each} as %v{each}" for each in range(12)),
    ],
    ids=lambda op: op[:30],
)
def test_text_that_means_something_to_filecheck_lit_or_the_tool_is_escaped(op):
    done = update(RUN + F, module(function("f", op)))
    assert done.passes and not found_in(done.text)
    written = done.text.removeprefix(RUN)
    assert len(written) < 2000
    assert not any(each in written for each in ("// -----", "RUN:", "XFAIL:", "expected-", "-NOT:", "/some", "END.\n"))


def test_a_value_that_is_used_across_a_label_outlives_it(tmp_path):
    output = module("%0 = my.make\n", function("f", "my.use %0"), "my.use %0\n")
    assert not filecheck(tmp_path, update(RUN + F, output).text, output, "--enable-var-scope")


@pytest.mark.parametrize("around", [lambda *ops: function("f", *ops), lambda *ops: "\n".join(ops)])
def test_an_op_that_only_names_a_symbol_uses_the_values_before_it(around):
    text = update(RUN + F, module(around("%0 = my.a", "%1 = my.b", "my.launch @g args(%0 : i1, %1 : i1)"))).text
    assert "CHECK-NEXT:    my.launch @g args(%[[A]] : i1, %[[B]] : i1)" in text


def test_a_declaration_in_an_inner_module_has_a_label_and_arguments_of_its_own():
    text = update(RUN + F, module("my.module @m {\n  my.import @a(%x: i1)\n  my.import @b(%x: i1)\n}\n")).text
    assert text.count("LABEL: my.import") == text.count("%[[X:[^:]+]]") == 2


def test_a_chunk_with_no_function_is_checked_whole():
    text = RUN + "my.op\n"
    written = ["// CHECK-LABEL: module {", "// CHECK-NEXT: my.op", "// CHECK-NEXT: }"]
    assert changes(text, update(text, module("my.op\n"))) == ([], written)


@pytest.mark.parametrize("functions", [(G, F), (G,), (function("new"), F, function("newer"), G)])
def test_a_pass_may_add_remove_and_reorder_functions(functions):
    done = update(RUN + F + G, module(*functions))
    assert done.passes and done.text.count("-LABEL") == len(functions)
    refreshed = update(update(RUN + F + G, module(F, G)).text, module(*functions))
    assert refreshed.passes and changes(done.text, refreshed) == ([], [])


def test_a_chunk_does_not_match_the_same_function_of_an_unchecked_one(tmp_path):
    text, output = RUN + F + MARKER + F + MARKER + "¦" + F, MARKER.join([module(F)] * 3)
    done = update(text, output)
    assert done.passes and done.text.count("my.add") == 4
    assert filecheck(tmp_path, done.text, MARKER.join([module(F), module(F), module(G)]))
    assert update(done.text, output).text.count("my.add") == 6


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n  ", "\n\t").removesuffix("\n"),
    ],
)
def test_a_file_keeps_the_way_it_is_saved(saved):
    text = (
        RUN + F + "// CHECK: my.add\n// CHECK: my.ret %0\n" + MARKER + G + "// CHECK: my.neg\n// CHECK-NOT: my.return\n"
    )
    for output in module(F) + MARKER + module(G), module(G) + MARKER + module(function("g", "my.neg")):
        assert update(saved(text), output).text == saved(update(text, output).text) != saved(text)


HAND_WRITTEN = (
    RUN
    + """\
// CHECK-LABEL: func @f
//  CHECK-SAME: %[[X:[a-z0-9]+]]: i32
//  CHECK-SAME: %[[Y:[a-z0-9]+]]: i32
// The sum comes first.
//   CHECK-DAG:   %[[ONE:.+]] = my.constant 1
//       CHECK:   %[[SUM:.+]] = my.add %[[X]], %[[Y]]
//   CHECK-NOT:   my.div
//       OTHER:   my.other
//       CHECK:   my.return %[[SUM]], %[[ONE]]
"""
    + F
)
OPS = ["%0 = my.constant 1", "my.noise", "%1 = my.add %arg0, %arg1", "my.return %1, %0"]


def test_checks_that_pass_stay():
    done = update(HAND_WRITTEN, module(function("f", *OPS), G))
    assert (done.edits, done.summary, done.notes) == ([], "the CHECK lines are up to date", [])


@pytest.mark.parametrize(
    ("old", "new", "lost", "written"),
    [
        ("my.add", "my.mul", "SUM:", ["// CHECK: %[[SUM:.*]] = my.mul %[[X]], %[[Y]]"]),
        ("add %arg0, %arg1", "add %arg1, %arg0", "SUM:", ["// CHECK: %[[SUM:.*]] = my.add %[[Y]], %[[X]]"]),
        ("constant 1", "constant 2", "ONE:", ["// CHECK-DAG: %[[ONE:.*]] = my.constant 2"]),
        ("%arg0: i32", "%arg0: f32, %arg2: i32", None, []),
        ("%arg1: i32", "%arg1: f32", "Y:", ["// CHECK-SAME: %[[Y:[^:]+]]: f32) {"]),
        ("@f", "@h", "LABEL", ["// CHECK-LABEL: my.func @h("]),
        ("my.return", "my.div\n    my.return", "NOT", ["// CHECK: my.div"]),
    ],
)
def test_only_the_check_that_fails_is_changed(old, new, lost, written):
    done = update(HAND_WRITTEN, module(function("f", *OPS)).replace(old, new))
    removed, added = changes(HAND_WRITTEN, done)
    assert done.passes and len(removed) == 1
    assert lost is None or (lost in removed[0] and added == written)
    assert bool(done.notes) == (lost == "NOT")


def test_a_check_that_matches_too_far_down_is_the_one_to_change():
    text = RUN + "// CHECK: my.a %\n// CHECK: my.b\n// CHECK: my.c\n" + F
    output = module(function("f", "my.a (%arg0)", "my.b", "my.c", "my.a %arg1"))
    assert changes(text, update(text, output))[0] == ["// CHECK: my.a %"]


def test_a_variable_that_has_lost_its_definition_does_not_take_an_earlier_one():
    text = RUN + "// CHECK-LABEL: @f\n// CHECK: %[[V:.*]] = my.add\n" + F
    text += "// CHECK-LABEL: @g\n// CHECK: %[[V:.*]] = old.thing\n// CHECK: my.return %[[V]]\n" + G
    assert changes(text, update(text, module(F, G)))[1] == [
        "// CHECK: %[[NEG:.*]] = my.neg %[[ARG1:.*]]",
        "// CHECK: my.return %[[NEG]]",
    ]


def test_written_checks_follow_an_op_that_is_added():
    text = update(RUN + F, module(F)).text
    output = "#set = affine_set<() : (0 == 0)>\n" + module(F.replace("  my.return", "  my.if #set %0\n  my.return"))
    assert changes(text, update(text, output)) == (
        [],
        ["// CHECK-DAG: #[[$SET:.*]] = affine_set<() : (0 == 0)>", "// CHECK-NEXT: my.if #[[$SET]] %[[ADD]]"],
    )


@pytest.mark.parametrize(("old", "new"), [("3: my.neg %", "2: my.neg %"), ("2: my.neg 1", "2: my.neg")])
def test_a_count_stays_a_count(old, new):
    text, output = RUN + f"// CHECK-COUNT-{old}\n" + F, module(function("f", "my.neg %arg0", "my.a", "my.neg %arg1"))
    assert update(text, output).text == text.replace(old, new)


def test_the_functions_of_a_chunk_are_mended_side_by_side():
    asked, functions = [], [F.replace("@f", f"@f{each}") for each in range(30)]

    class Counting(Printing):
        def check(self, *arguments):
            asked.append(arguments)
            return super().check(*arguments)

    text = update(RUN + "".join(functions), module(*functions)).text
    output = module(*functions).replace("my.add", "my.mul")
    done = update_checks(text, Counting(Path("t.mlir").absolute(), Toolbox(OPT), outputs=(output,)))
    assert done.text == update(RUN + "".join(functions), output).text and len(asked) < 10


def test_a_check_after_code_is_mended_below_it():
    text = RUN + "my.op // CHECK: my.old 1\n"
    assert update_checks(
        text, Printing(Path("t.mlir").absolute(), Toolbox(OPT), outputs=(module("my.new 1\n"),))
    ).text == (RUN + "my.op\n// CHECK: my.new 1\n")


def test_a_function_beside_hand_written_checks_gets_its_own_only_when_pointed_at():
    output = module(function("f", *OPS), G)
    assert not update(HAND_WRITTEN + G, output).edits
    done = update(HAND_WRITTEN + G.replace("my.neg", "¦my.neg"), output)
    assert done.text.startswith(HAND_WRITTEN + "// CHECK-LABEL: my.func @g(") and done.passes


def test_only_the_chunk_at_the_cursor_is_changed():
    text = RUN + "// CHECK: my.old\n" + F + MARKER + "¦// CHECK: my.older\n" + G
    done = update(text, module(F) + MARKER + module(G))
    assert changes(text, done)[0] == ["// CHECK: my.older"] and "line 2: the test still fails" in done.notes[0]


def test_calls_share_a_prefix_only_if_their_inputs_agree():
    other = function("f", "my.return %arg0")
    done = update(TWO_RUNS + F, module(F), module(F))
    assert "// CHECK-LABEL" in done.text and "// ONE" not in done.text and "no check strings" in done.notes[0]
    done = update(TWO_RUNS + F, module(F), module(other))
    assert "// CHECK" not in done.text and "// TWO-NEXT:    my.return %[[ARG0]]" in done.text
    done = update(TWO_RUNS + "// CHECK: my.add\n// ONE: }\n// TWO: }\n" + F, module(F), module(other))
    assert not done.edits and "lines 1 and 2 share the prefix 'CHECK'" in done.notes[0]


@pytest.mark.parametrize(
    ("text", "output", "why"),
    [
        (F, "Pass statistics: 3\n", "not MLIR"),
        (F, "; ModuleID = 'a'\ndefine void @f() {\n}\n", "not MLIR"),
        ("// CHECK: remark\n" + F, "a.mlir:1:1: note: here\n" + module(F), "not MLIR"),
        ("// expected-error @+1 {{no}}\n" + F, "\n", "expected-error"),
        ("// CHECK: [[X\n" + F, module(F), "FileCheck refuses"),
        ("// CHECK: @f\n// CHECK: @g\n" + F + MARKER + G, module(F) + MARKER + module(G), "another chunk"),
        ("// CHECK: @f\n// CHECK: @g(i1\n" + F + MARKER + G, module(F) + MARKER + module(G), "another chunk"),
    ],
)
def test_what_cannot_be_done_safely_is_skipped(text, output, why):
    done = update(RUN + text, output)
    assert why in done.notes[0] and not done.edits


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("// RUN: mlir-opt %s | FileCheck %s\nfunc.func @f() {\n", "mlir-opt failed, on line 2"),
        ("// RUN: split-file %s %t\n", "split-file"),
        ("// RUN: mlir-opt %s\n", "no RUN line pipes"),
        ("// RUN: mlir-opt %s | FileCheck %s\n// XFAIL: *\n", "expected to fail"),
    ],
)
def test_refusals(text, why):
    with pytest.raises(CannotRun, match=why):
        update(text)


REAL = """\
func.func @f(%a: tensor<8xf32>, %b: tensor<8xf32>, %n: index) -> (tensor<8xf32>, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %r:2 = scf.for %i = %c0 to %n step %c2 iter_args(%t = %a, %k = %n) -> (tensor<8xf32>, index) {
    %s = linalg.sub ins(%t, %b : tensor<8xf32>, tensor<8xf32>) outs(%t : tensor<8xf32>) -> tensor<8xf32>
    %d = arith.ceildivsi %k, %i : index
    scf.yield %s, %d : tensor<8xf32>, index
  }
  return %r#0, %r#1 : tensor<8xf32>, index
}
"""
PASSES = [
    "-arith-expand -linalg-generalize-named-ops",
    "-one-shot-bufferize=bufferize-function-boundaries -convert-linalg-to-loops -convert-scf-to-cf",
    "-canonicalize -mlir-print-op-generic",
    "-cse -mlir-print-debuginfo",
]


@pytest.mark.parametrize("passes", PASSES)
def test_written_checks_pass_on_the_real_output_and_fail_on_wrong_ones(tmp_path, passes):
    run = "// RUN: mlir-opt %s {} | FileCheck %s\n"
    text = update(run.format(passes) + REAL).text
    [reading] = Runner(tmp_path / "other.mlir", Toolbox(OPT)).readings(text)
    assert not filecheck(tmp_path, text, reading.output, "--enable-var-scope") and not found_in(text)
    for wrong in map(list, (with_swapped_operands(reading.output), with_a_dropped_op(reading.output))):
        assert all(filecheck(tmp_path, text, each) for each in random.Random(0).sample(wrong, 4))
    assert update(text.replace(passes, "-canonicalize")).passes


def test_a_chunk_whose_output_changes_between_runs_is_left_alone():
    outputs = iter([module(F) + MARKER + module(each) for each in (G, F, F)])

    class Unsteady(Printing):
        def readings(self, text, chunk=None):
            return Printing(self.path, outputs=(next(outputs),)).readings(text)

    done = update_checks(RUN + F + MARKER + G, Unsteady(Path("t.mlir").absolute(), Toolbox(OPT)))
    assert done.text.endswith(MARKER + G) and "LABEL: my.func @f" in done.text and "differs" in done.notes[0]


def test_a_copy_above_a_chunk_gets_checks_of_its_own():
    text = RUN + F + MARKER + "// CHECK-LABEL: @f\n// CHECK: my.add\n" + F
    done = update(text, module(F) + MARKER + module(F))
    assert done.passes and done.text.endswith(text.partition(MARKER)[2]) and "CHECK-SAME" in done.text


def test_an_implicit_check_is_not_mended():
    text = RUN.replace("\n", " --implicit-check-not=my.add\n") + "// CHECK: my.func @h\n" + F
    done = update(text, module(F))
    assert not done.edits and "--implicit-check-not" in done.notes[0]


def test_an_expectation_stays_next_to_its_op():
    below = "// expected-remark @+1 {{here}}\n" + F
    done = update(RUN + below, module(F))
    assert done.edits and done.text.endswith(below)
