import random

import pytest

from lit_tests import RUN, found_in, opened
from mlirls.facade import Span
from mlirls.lit.calls import Prefixes
from mlirls.lit.directives import Kind, read_directive
from mlirls.lit.model import LitTest


def words(run):
    return [[word.text for word in (each.program, *each.arguments)] for each in run.commands]


def test_continued_lines_are_one_run_whose_words_keep_their_places():
    text = "// RUN: not mlir-opt %s \\\n// a remark\n"
    text += "// RUN:  -pass-pipeline='any(a|b)' 2>&1 | FileCheck %s && echo \"a b\""
    [run] = LitTest(text).script.runs
    assert words(run) == [["mlir-opt", "%s", "-pass-pipeline=any(a|b)"], ["FileCheck", "%s"], ["echo", "a b"]]
    opt = run.commands[0]
    assert (opt.is_negated, opt.is_opt, opt.redirections) == (True, True, (("2>&", "1"),))
    assert text[slice(*opt.arguments[1].span)] == "-pass-pipeline='any(a|b)'"
    assert [each.then for each in run.pipelines] == ["&&", ""]


def test_a_definition_holds_until_it_is_redefined():
    text = """// DEFINE: %{flags} = -cse
// DEFINE: %{opt} = mlir-opt %s \\
// DEFINE:   %{flags}
// RUN: %{opt}
// REDEFINE: %{flags} = -inline
// RUN: %{opt} %{theirs}
// END.
// RUN: never"""
    runs = LitTest(text).script.runs
    assert list(map(words, runs)) == [[["mlir-opt", "%s", "-cse"]], [["mlir-opt", "%s", "-inline", "%{theirs}"]]]


def test_each_way_through_a_condition_is_a_run():
    runs = LitTest("// RUN: opt %if gpu %{ -a %if x %{ -b %} %} %else %{ -c %}\n// RUN: %if y %{ z %}").script.runs
    assert [(words(run), dict(run.features)) for run in runs] == [
        ([["opt", "-a", "-b"]], {"gpu": True, "x": True}),
        ([["opt", "-a"]], {"gpu": True, "x": False}),
        ([["opt", "-c"]], {"gpu": False}),
        ([["z"]], {"y": True}),
    ]


def test_a_call_has_its_prefixes_and_flags():
    line = "// RUN: (a | FileCheck -D#N=1 -D X=y --enable-var-scope --check-prefix A %s -check-prefixes=B,C)"
    [call] = LitTest(line).calls
    assert call.prefixes.checks == {"A", "B", "C"}
    assert [each.text for each in call.definitions] == ["N", "X"]
    assert (call.switches, call.is_understood) == ({"enable-var-scope"}, True)


@pytest.mark.parametrize(
    ("line", "is_disabled"),
    [("XFAIL: *", True), ("UNSUPPORTED: true", True), ("REQUIRES: a, false", True), ("XFAIL: windows", False)],
)
def test_a_test_may_be_disabled(line, is_disabled):
    assert LitTest(f"{RUN}// {line}").script.is_disabled is is_disabled


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("a.b // CHECK: x", Kind.PLAIN),
        ("// CHECK-COUNT-12: x", Kind.COUNT),
        ("# CHECK-DAG{LITERAL}: [[x", Kind.DAG),
        ("// COM: CHECK: x", None),
        ("// MY-CHECK: x", None),
    ],
)
def test_a_directive_is_found_as_filecheck_finds_it(line, kind):
    directive = read_directive(line, Prefixes())
    assert (directive and directive.kind) == kind
    assert not (directive and directive.flaw)


@pytest.mark.parametrize("seed", range(6))
def test_an_edited_test_says_what_a_fresh_one_does(seed):
    chance = random.Random(seed)
    function = (
        "// CHECK-LABEL: @f{0}\n// CHECK-NOT: [[B]]\n// A: [[A]]\n// CHECK: [[A:.*]] [[B:x]]\nfunc.func @f{0}() {{\n"
    )
    function += "  // CHECK-NEXT: return [[A]]\n  return // CHECK-SAME: {{{{.*}}}}\n}}\n// -----\n"
    run = "// RUN: mlir-opt %s -split-input-file | FileCheck %s --check-prefixes=CHECK,A --enable-var-scope\n"
    analysis = opened(run + "".join(map(function.format, range(12))))
    keys = [*"A:[]{}/\n\r -\\", "", "", "// RUN: ", "// CHECK-DAG: [[C:.]]\n" * 30]
    for _ in range(60):
        start = chance.randrange(len(run) if chance.random() < 0.1 else len(analysis.buffer))
        end = min(len(analysis.buffer), start + chance.choice([0, 0, 0, 1, 1, 2, 150]))
        analysis.replace(Span(start, end), chance.choice(keys))
        analysis.update()
        fresh = LitTest(analysis.buffer.text)
        assert (analysis.lit_test.starts, analysis.lit_test.script) == (fresh.starts, fresh.script)
        assert analysis.diagnostics() == found_in(analysis.buffer.text)


@pytest.mark.parametrize("place", ["-cse", "@f", "return"])
def test_a_keystroke_in_a_comment_parses_no_op_and_reads_no_other_page(place, monkeypatch):
    body = "".join(f"// CHECK-LABEL: @f{n}\nfunc.func @f{n}() {{\n// CHECK: return\nreturn\n}}\n" for n in range(100))
    text = RUN.replace("|", "-cse |") + body
    analysis = opened(text)
    pages = set(analysis.lit_test.pages)
    parsed = []
    monkeypatch.setattr("mlirls.analysis.chunk.Reparser", lambda *_: parsed.append(place))
    analysis.replace(Span(text.index(place) + 1, text.index(place) + 1), "x")
    analysis.update()
    assert (parsed, len(pages - set(analysis.lit_test.pages))) == ([], 1)


@pytest.mark.parametrize(
    "line",
    [
        "// DEFINE: %{a} = %{a}%{a}%{a}%{a}%{a}%{a}%{a}%{a}\n// RUN: %{a}",
        "// RUN: " + "%if a %{ " * 2000,
        "// RUN: " + "".join(f"%if a{n} %{{ b %}} " for n in range(500)),
        "// RUN: FileCheck '' \"\" --check-prefix= -D | | > (() \\",
        "// CHECK: " + "[[" * 20_000,
        "// CHECK: " + "[[A:[" * 5000,
        "// CHECK: " + "{{a}}[[A:b]]" * 5000,
        "// CHECK: [[#" + "(" * 20_000 + "]] {{" + "(" * 20_000 + "}}",
    ],
    ids=range(8),
)
def test_a_wild_line_gets_an_answer(line):
    assert "limit" not in [each.code for each in found_in(f"{RUN}// CHECK: a\n{line}")]
