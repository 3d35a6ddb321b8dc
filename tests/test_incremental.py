"""An edited document equals a freshly opened one, and an edit redoes little."""

from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keystrokes import TEXTS, WITH_ALIASES, keystroke, nodes, shape
from marks import ENGINE, analysed, messages_by_line
from mlirls.analysis import head_edits
from mlirls.facade import Analysis, Span
from mlirls.project.mlir_version import InUse
from mlirls.project.projects import Setup
from mlirls.project.settings import Settings


def edit(document, start, end, new):
    document.update(document.text[:start] + new + document.text[end:], (start, end, start + len(new)))


def replace(document, old, new):
    start = document.text.index(old)
    edit(document, start, start + len(old), new)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_incremental_equals_fresh(random):
    with mock.patch.object(head_edits, "SHORTEST_REGION", 0):
        type_at_random(random, random.choice(random.choice([TEXTS, TEXTS, WITH_ALIASES])))


def type_at_random(random, text):
    document, undo = analysed(text), []
    for _ in range(8):
        edit(document, *keystroke(random, document.text, undo))
        fresh = analysed(document.text)
        assert shape(document) == shape(fresh), document.text
        assert document.diagnostics() == fresh.diagnostics(), document.text
    assert not ENGINE.registry.failures


@pytest.fixture
def long_function():
    body = "".join(f"  %v{k + 1} = arith.addi %v{k}, %v{k} : i32\n" for k in range(500))
    return analysed(f"func.func @long(%v0: i32) -> i32 {{\n{body}  return %v500 : i32\n}}\n")


def test_an_edit_reparses_one_op_and_rechecks_its_neighbours(long_function, monkeypatch):
    before, checked = set(nodes(long_function)), []
    checker = long_function.chunks[0].checker
    monkeypatch.setattr(checker, "check", lambda node, check=checker.check: (checked.append(node), check(node)))
    replace(long_function, "%v249 : i32", "%v249 : i64")
    assert [node.results for node in set(nodes(long_function)) - before] == [(("%v250", 1),)]
    assert len(checked) <= 5
    assert list(messages_by_line(long_function)) == [250]


def test_an_edit_to_a_signature_keeps_the_body(long_function):
    body = nodes(long_function)[1:]
    for old, new, lines in (
        ("%v0: i32", "%v0: i32,", [0]),
        ("i32,", "i64", [1]),
        ("%v0: i64", "%v0: i32, %v7: i32", [7]),
    ):
        replace(long_function, old, new)
        assert (nodes(long_function)[1:], list(messages_by_line(long_function))) == (body, lines)


def test_an_edit_to_an_alias_reads_only_its_users_again():
    lines = ["!t = i32", "!u = tuple<!t>", "func.func private @f(!u) loc(#here)", "func.func private @g(i8)"]
    document = analysed("\n".join([*lines, '%0 = "a.b"() : () -> i8', '#here = loc("a":1:1)']))
    other = nodes(document)[3]
    replace(document, "= i32", "= f32")
    replace(document, 'loc("a":1:1)', "1")
    assert str(nodes(document)[2].signature.attributes["function_type"]) == "(tuple<f32>) -> ()"
    assert list(messages_by_line(document)) == [2]
    assert nodes(document)[3] is other


def test_an_open_brace_in_an_unknown_op_costs_only_that_op():
    document = analysed("func.func @f() {\n" + "".join(f"  %v{k} = nn.zero : i8\n" for k in range(9)) + "  return\n}")
    last = nodes(document)[-2]
    replace(document, "%v3 = nn.zero", "%v3 = nn.zero {a")
    assert messages_by_line(document) == {4: ["expected '}' to close this brace"]}
    replace(document, "{a", "{a}")
    assert (document.diagnostics(), nodes(document)[-2]) == ([], last)


def test_two_distant_cursors_spare_what_is_between_them(long_function):
    analysis = Analysis(long_function.text, Setup(Settings(), InUse(), ENGINE))
    analysis.update()
    middle = nodes(analysis._document)[250]
    for words in ("%v490, %v490", "%v9, %v9", "%v491, %v491"):
        start = analysis.buffer.text.index(words)
        analysis.replace(Span(start, start + 2), "%w")
    analysis.update()
    assert analysis.diagnostics() == analysed(analysis.buffer.text).diagnostics() != []
    assert nodes(analysis._document)[250] is middle


def test_a_changed_signature_rechecks_its_callers():
    document = analysed("func.func private @f(i32)\nfunc.func @g(%x: i32) {\n  call @f(%x) : (i32) -> ()\n  return\n}")
    replace(document, "@f(i32)", "@f(i64)")
    assert list(messages_by_line(document)) == [2]
    replace(document, "@f(i64)", "@f(i32)")
    assert not document.diagnostics()


def test_a_changed_alias_rechecks_its_chunk_alone():
    chunk = "!t = i32\nfunc.func @f(%x: !t) -> i32 {\n  return %x : i32\n}\n"
    document = analysed(f"{chunk}// -----\n{chunk}")
    second = document.chunks[1].root
    replace(document, "= i32", "= f32")
    assert list(messages_by_line(document)) == [2]
    assert document.chunks[1].root is second


def test_the_run_line_names_the_split_marker():
    chunks = "func.func private @f()\n=====\nfunc.func private @f()\n"
    document = analysed(f"// RUN: mlir-opt %s --split-input-file='====='\n{chunks}")
    assert (len(document.chunks), document.diagnostics()) == (2, [])
    replace(document, "='====='", "")
    assert len(document.chunks) == 1
    assert document.diagnostics()


def test_a_test_that_does_not_split_its_input_is_read_whole():
    document = analysed("// RUN: mlir-opt %s\nmodule {\n// -----\n}\n")
    assert not document.diagnostics()
    replace(document, "%s", "%s -split-input-file")
    assert list(messages_by_line(document)) == [1, 3]


def test_an_update_without_a_range_finds_the_change(long_function):
    first = nodes(long_function)[1]
    long_function.update(long_function.text.replace("%v400, %v400", "%v400, %v999"))
    assert nodes(long_function)[1] is first
    assert list(messages_by_line(long_function)) == [401]
