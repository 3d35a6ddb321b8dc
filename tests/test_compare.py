"""The tools that compare us with mlir-opt."""

import shutil

import pytest

from marks import ENGINE, engine_for
from mlirls.dev import compare, follow, instances
from mlirls.dev.compare import Answer, disagreements
from mlirls.opt.tool import Tool

JUDGE = "mlir-opt-22"
needs_judge = pytest.mark.skipif(not shutil.which(JUDGE), reason=f"needs {JUDGE}")
CUSTOM = '%a, %b = "a.b"() : () -> (i32, i32)\n%0 = arith.subi %a, %b : i32'
GENERIC = """"builtin.module"() ({
  %0:2 = "a.b"() : () -> (i32, i32)
  %1 = "arith.subi"(%0#0, %0#1) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
}) : () -> ()"""


def messages(text, answer):
    return [found.message for found in disagreements(ENGINE, text, answer)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        ("(%0#0,", "(%0#1,", ["operand #0 is not %a"]),
        ("-> i32", "-> i64", ["result types: (i32), not (i64)"]),
        ("none", "nsw", ["attribute 'overflowFlags': #arith.overflow<none>, not #arith.overflow<nsw>"]),
        ("subi", "addi", ["mlir-opt has 'arith.addi' here"]),
    ],
)
def test_differences_from_the_generic_print(old, new, expected):
    assert messages(CUSTOM, Answer(GENERIC.replace(old, new))) == expected


def test_differences_in_the_verdict():
    assert messages(CUSTOM, Answer("", "wrong", 2)) == ["missed error: wrong"]
    assert messages(CUSTOM.replace(", %b :", " %b :"), Answer(GENERIC)) == ["false error: expected ','"]
    assert messages(CUSTOM, Answer()) == []


@needs_judge
def test_each_text_of_a_run_gets_its_own_answer():
    crashing = '"a.b"() {a = array<index: 1>} : () -> ()'
    valid, invalid, crashed, last = compare.ask(Tool.find(JUDGE), [CUSTOM, "\n\nnonsense", crashing, CUSTOM])
    assert "arith.subi" in valid.printed and last == valid
    assert invalid.line == 3 and "nonsense" in invalid.complaint
    assert crashed == Answer()


@needs_judge
def test_a_folder_is_compared(tmp_path, capsys):
    (tmp_path / "a.mlir").write_text(f'{CUSTOM}\n// -----\n"a.b"() : () -> vector<4x!other.type>\n')
    assert compare.main([str(tmp_path), "--opt", JUDGE]) == 1
    [line] = capsys.readouterr().out.splitlines()
    assert line.startswith(f"{tmp_path / 'a.mlir'}:4: a.b: missed error: failed to verify 'elementType'")


@needs_judge
def test_every_op_of_a_dialect_makes_the_round_trip(capsys):
    assert instances.main(["arith", "--opt", JUDGE]) == 0
    assert "no instance of: none" in capsys.readouterr().err


@needs_judge
def test_following_a_newer_judge_lists_its_new_names():
    news = set(follow.news_of_names(engine_for(21), Tool.find(JUDGE), ["ub", "vector"]))
    assert {"new: ub.unreachable", "not in the judge: vector.extractelement"} <= news
    assert list(follow.news_of_names(engine_for(22), Tool.find(JUDGE), ["ub", "vector"])) == []
