"""Running a test's RUN lines with the real programs."""

import shutil
import threading
from dataclasses import replace

import pytest

from lit_runs import FOLDING, LIT, make_build, needs_lit_tools, write_program
from mlirls.facade import lit_runs
from mlirls.lit.model import LitTest
from mlirls.opt import process
from mlirls.opt.pasted import flags_in, flags_on_run_lines
from mlirls.opt.runs.results import CannotRun
from mlirls.project import answers
from mlirls.project.lit_trust import Grant
from mlirls.project.settings import Settings
from platforms import needs_posix

BODY = "func.func @f() {\n  return\n}\n"
BAD = "func.func @f() {\n  return %missing : i32\n}\n"
pytestmark = needs_lit_tools


@pytest.fixture
def runner(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return lit_runs.runner_for(tmp_path / "a folder" / "a test.mlir", Settings())


def script(*runs):
    return "".join(f"// RUN: {each}\n" for each in runs)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (script("mlir-opt %s | mlir-opt | FileCheck %s") + "// CHECK: @f\n" + BODY, "PASS"),
        (script("mlir-opt < %s \\", "| FileCheck %s --check-prefix=A") + "// A: @g\n" + BODY, "FAIL"),
        (script("mlir-opt %s -o %t && FileCheck %s --input-file %t") + "// CHECK: @f\n" + BODY, "PASS"),
        (
            script("mlir-opt %s > %t", "mlir-opt %s >> %t", "FileCheck %s < %t") + "// CHECK-COUNT-2: @f\n" + BODY,
            "PASS",
        ),
        (script("not mlir-opt %s 2>&1 | FileCheck %s") + "// CHECK: a test.mlir:4:10: error\n" + BAD, "PASS"),
        (script("mlir-opt %s 2>&1 | FileCheck %s") + "// CHECK: error\n" + BAD, "FAIL"),
        (script("not mlir-opt %s 2>&1 >/dev/null | FileCheck %s") + "// CHECK: error\n" + BAD, "PASS"),
        (script("not mlir-opt %s") + BODY, "FAIL"),
        (script("not --crash mlir-opt %s") + BAD, "FAIL"),
        (script("mlir-opt %s | not FileCheck %s") + "// CHECK: @g\n" + BODY, "PASS"),
        (script("split-file %s %t", "mlir-opt %t/a.mlir") + f"//--- a.mlir\n{BODY}//--- b.mlir\n{BAD}", "PASS"),
        ("// DEFINE: %{go} = mlir-opt %s\n" + script("%{go} %if false %{ --no-such-flag %}") + BODY, "PASS"),
        (script("mlir-opt %s") + "// XFAIL: *\n" + BAD, "XFAIL"),
        (script("mlir-opt %s") + "// XFAIL: *\n" + BODY, "XPASS"),
        (script("sed %s") + "// REQUIRES: false\n", "UNSUPPORTED"),
    ],
)
def test_the_verdict_is_lits(runner, text, verdict):
    assert runner.run(text).verdict == verdict


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("mlir-opt %s | sed s/a/b/", "runs 'sed'"),
        ("%S/my-opt %s", "runs '%S/my-opt'"),
        ("./my-opt %s", "runs './my-opt'"),
        ("env A=b mlir-opt %s", "has 'env'"),
        ("mlir-opt $(ls)", "a shell would expand"),
        ("mlir-opt %s || mlir-opt %s", r"has '\|\|'"),
        ("mlir-opt %s > %S/kept.txt", "redirection"),
        ("mlir-opt %s > %t/../kept.txt", "redirection"),
        ("mlir-opt %s --load-pass-plugin=%my_libs/a.so", "substitution '%my_libs'"),
        ("mlir-opt %s %if asserts %{ -debug %}", "feature 'asserts'"),
        ("mlir-opt %s \\", "backslash"),
        ("mlir-opt %s |", r"ends in '\|'"),
        ("no-such-opt %s", "cannot find 'no-such-opt'"),
    ],
)
def test_what_is_not_plain_is_refused_before_anything_runs(runner, tmp_path, run, words):
    with pytest.raises(CannotRun, match=words):
        runner.run(script(f"mlir-opt %s -o '{(tmp_path / 'ran').as_posix()}'", run))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "saved", [str, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text.rstrip().replace("  ", "\t")]
)
def test_a_failure_has_its_line_and_the_nearest_line_of_the_output(runner, saved):
    report = runner.run(saved(FOLDING.replace("constant 4", "constant 5")))
    ((line, message, output_line),) = report.failures
    assert "constant 4" in FOLDING.split("\n")[line]
    assert "the nearest line of the output: %c4_i32 = arith.constant 4 : i32" in message
    assert "arith.constant 4" in report.output.split("\n")[output_line]


def test_every_prefix_is_checked_and_a_condition_that_we_cannot_judge_is_noted(runner):
    runs = script("mlir-opt %s | FileCheck %s", "mlir-opt %s | FileCheck %s --check-prefix=B")
    report = runner.run(f"{runs}// CHECK: @g\n// B: @h\n// REQUIRES: asserts\n{BODY}")
    assert [each.line for each in report.failures] == [2, 3]
    assert report.notes == ["'REQUIRES: asserts' was not checked"]


def test_a_chunk_runs_alone_and_keeps_its_lines(runner):
    text = f"{FOLDING}// -----\n{BAD}"
    assert runner.run(text, lit_runs.chunk_at(text, text.index("@second"))).verdict == "PASS"
    (failure,) = runner.run(text, lit_runs.chunk_at(text, len(text))).failures
    assert "%missing" in text.split("\n")[failure.line]


def test_a_chunk_that_needs_anothers_variable_has_no_verdict(runner):
    text = FOLDING.replace("CHECK-LABEL: func @first", "CHECK: [[$F:func]] @first").replace(
        "LABEL: func @second", "LABEL: @second\n// CHECK-NOT: [[$F]]"
    )
    assert runner.run(text).verdict == "PASS"
    with pytest.raises(CannotRun, match=r"'\$F'.*whole test"):
        runner.run(text, lit_runs.chunk_at(text, len(text)))


@needs_posix
def test_a_program_is_stopped_at_each_cap_and_when_cancelled(runner, tmp_path, monkeypatch):
    write_program(tmp_path / "bin" / "slow-opt", "import time; time.sleep(600)")
    write_program(tmp_path / "bin" / "loud-opt", "while True: print('a' * 10000)")
    write_program(tmp_path / "bin" / "bad-opt", "import os; os.abort()")
    runner = replace(runner, toolbox=replace(runner.toolbox, folders=(tmp_path / "bin",)))
    with pytest.raises(CannotRun, match="did not finish in 0.2 s"):
        replace(runner, seconds=0.2).run(script("slow-opt"))
    monkeypatch.setattr(process, "OUTPUT_CAP", 1 << 20)
    with pytest.raises(CannotRun, match="more than 1 MB"):
        runner.run(script("loud-opt"))
    cancel = threading.Event()
    threading.Timer(0.1, cancel.set).start()
    with pytest.raises(process.Cancelled):
        replace(runner, cancel=cancel).run(script("slow-opt"))
    assert runner.run(script("not bad-opt")).failures[0].message == "bad-opt crashed (SIGABRT)"
    assert runner.run(script("not --crash bad-opt")).verdict == "PASS"


@needs_posix
@pytest.mark.skipif(not LIT, reason="needs lit-22")
def test_the_projects_lit_is_used_once_the_user_has_agreed(runner, tmp_path):
    project = tmp_path / "project"  # lit takes no space in a path
    make_build(project)
    path = project / "test" / "a.mlir"

    def run(text, saved=None):
        path.write_text(saved or text)
        return lit_runs.run_test(lit_runs.runner_for(path, Settings()), text)

    needs_lit = FOLDING.replace("mlir-opt", "%tool")
    with pytest.raises(CannotRun, match="llvm-lit"):
        run(needs_lit)
    Grant.needed_for(path).remember()
    assert run(needs_lit).verdict == "PASS"
    (failure,) = run(needs_lit.replace("constant 4", "constant 5")).failures
    assert "constant 4" in FOLDING.split("\n")[failure.line] and "nearest line" in failure.message
    assert run(f"{FOLDING}// REQUIRES: asserts\n").verdict == "UNSUPPORTED"
    assert [each.text for each in run(FOLDING).values] == ["c4_i32"] * 2
    assert run(FOLDING, saved=BAD).notes == ["llvm-lit was not used: it runs only whole, saved files"]
    answers.forget_consent([project])
    assert not Grant.needed_for(path).is_given_for(path)
    Grant.needed_for(path).remember()
    shutil.copytree(project / "build", project / "build-2", symlinks=True)
    assert not Grant.needed_for(path).is_given_for(path)


@pytest.mark.parametrize(
    ("pasted", "flags"),
    [
        ("canonicalize, cse", ["--pass-pipeline=builtin.module(canonicalize, cse)"]),
        ("my-opt", ["--pass-pipeline=builtin.module(my-opt)"]),
        ("--canonicalize -cse", ["--canonicalize", "-cse"]),
        ("--pass-pipeline='any(cse)'", ["--pass-pipeline=any(cse)"]),
        ("-pass-pipeline func.func(cse, a{b=1 c=2})", ["--pass-pipeline=builtin.module(func.func(cse, a{b=1 c=2}))"]),
        ('bin/iree-opt a.mlir --a="b=1 c=2" -o out.txt', ["--a=b=1 c=2"]),
        ("// RUN: mlir-opt %s -split-input-file \\\n// RUN:   -cse 2>&1 | FileCheck %s --x", ["-cse"]),
    ],
)
def test_flags_are_taken_as_they_are_pasted(pasted, flags):
    assert flags_in(pasted) == flags


def test_a_run_line_offers_its_passes_and_no_plugin():
    text = script("mlir-opt %s -verify-diagnostics", "mlir-opt %s --load-pass-plugin=a.so -a='b=1 c=2' -o %t")
    assert flags_on_run_lines(LitTest(text).script) == ["'-a=b=1 c=2'"]
