"""A file that is read lazily, in slices and on several cores gives what reading it at once gives."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keystrokes import TEXTS, WITH_ALIASES, keystroke, shape
from marks import ENGINE, analysed
from mlirls.analysis import backlog, head_edits, ordering, sectioned_text, sections, settling
from mlirls.analysis.diagnostics import applied
from mlirls.facade import Analysis, Misjudged, Span, analysis
from mlirls.facade.editing import EditorAnalysis
from mlirls.project.mlir_version import InUse
from mlirls.project.projects import Setup
from mlirls.project.settings import Settings
from mlirls.support.forks import Forks
from mlirls.support.tasks import Task
from mlirls.syntax import postponing, tree_parser

SETUP = Setup(Settings(), InUse(), ENGINE)
HEADER = "// -----// IR Dump After CSE (cse) //----- //\n"
CALLEE = "func.func private @callee({0})\n"
CALLER = "func.func @caller(%x: !t) {{\n  call @callee(%x) : (!t) -> ()\n  return {0}\n}}\n"
forks = pytest.mark.skipif(sys.platform == "win32", reason="needs fork")


@contextmanager
def all_is_large(module=200):
    limits = {
        sectioned_text: {"LARGE": 0},
        postponing: {"SHORTEST_BODY": 0, "LONGEST_MODULE_AS_ONE_BODY": module},
        sections: {"MOST_CHARACTERS_HELD": 0},
        ordering: {"CHARACTERS_IN_ORDER": 0},
        settling: {"CHARACTERS_FOR_A_HELPER": 1},
        head_edits: {"SHORTEST_REGION": 0},
        backlog: {"_OPS_BETWEEN_CHECKPOINTS": 1},
        tree_parser: {"_OPS_BETWEEN_CHECKPOINTS": 2},
    }
    with ExitStack() as stack:
        for owner, values in limits.items():
            stack.enter_context(mock.patch.multiple(owner, **values))
        yield


def settled(text, cores=1):
    result = Analysis(text, SETUP)
    result.update(cores)
    return result


def lines_of(result):
    return [result.buffer.line_of(each.span.start) for each in result.diagnostics()]


def bodies(result):
    """Whether each is unread."""
    tops = (node for section in result._document.sections if section.chunk for node in section.chunk.root.nodes())
    return [region.is_postponed for node in tops for region in node.regions if region.length]


def dump(*parts):
    return HEADER + "".join(parts) + "\n"


def some_text(random):
    texts = [random.choice(random.choice([TEXTS, TEXTS, WITH_ALIASES])) for _ in range(2)]
    if random.random() < 0.2:
        return "".join(f"module {{\n{random.choice(texts)}\n}}\n" for _ in range(4))
    if random.random() < 0.5:
        return "\n".join(texts[: random.randint(1, 2)])
    return "".join(dump(random.choice(texts), "\n") for _ in range(4))


def work_a_little(random, lazy):
    """The check and some questions take turns, and are given up wherever they are."""

    def ask(offset):
        with lazy.asked():
            lazy.look_at(Span(offset, offset + 30))
            lazy.diagnostics()

    lazy.catch_up()
    offsets = [random.randint(0, len(lazy.buffer)) for _ in range(random.randint(0, 2))]
    tasks = [Task(lazy.settle), *(Task(lambda offset=offset: ask(offset)) for offset in offsets)]
    for _ in range(random.choice([0, 3, 10, 100])):
        if not lazy.is_stale and (running := [task for task in tasks if not task.is_done]):
            random.choice(running).run(until=lambda: True)
    for task in tasks:
        failure = task.error
        task.interrupt()
        assert failure is None or isinstance(failure, Misjudged), failure


def clear_some_bodies(random, lazy):
    """As a helper does: in a twin of the tree."""
    twin = Analysis(lazy.buffer.text, SETUP)
    twin.catch_up()
    lazy.catch_up()
    for ours, theirs in zip(lazy._document.chunks, twin._document.chunks, strict=True):
        by_start = {body.start: body for body in theirs.backlog.bodies}
        for body in list(ours.backlog.bodies):
            with suppress(Misjudged):
                if body.start in by_start and random.random() < 0.8:
                    if (symbols := theirs.backlog.check_body(by_start[body.start])) is not None:
                        ours.backlog.clear(body, symbols)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_edits_during_background_work_end_as_a_fresh_copy_does(random):
    lazy, undo = Analysis(some_text(random), SETUP), []
    with all_is_large(module=random.choice([0, 200, 5000])), mock.patch.object(analysis, "_log") as log:
        for _ in range(random.randint(0, 4)):
            random.choice([work_a_little, clear_some_bodies])(random, lazy)
            start, end, new = keystroke(random, lazy.buffer.text, undo)
            lazy.replace(Span(start, end), new)
        work_a_little(random, lazy)
        lazy.update()
        found, tree = lazy.diagnostics(), shape(lazy._document)
    text = lazy.buffer.text
    assert found == settled(text).diagnostics(), text
    assert tree == shape(analysed(text)), text
    assert not log.error.called and not ENGINE.registry.failures


def test_a_look_reads_only_the_function_that_it_touches():
    text = "".join(f"func.func @f{n}() -> i32 {{\n  return\n}}\n" for n in range(3))
    with all_is_large():
        lazy = Analysis(text, SETUP)
        lazy.catch_up()
        offset = text.index("return", text.index("@f1"))
        lazy.look_at(Span(offset, offset))
        assert (bodies(lazy), lines_of(lazy)) == ([True, False, True], [4])


@pytest.mark.parametrize("head", ["module", "module @twice", "module attributes {wrong}", "builtin.module"])
@pytest.mark.parametrize("after", ["", " loc(#nowhere)", " {a.b}", " : i32", " }", "\n%x = arith.constant 0 : i1"])
def test_modules_in_a_row_are_read_as_each_is_alone(head, after):
    module = f"{head} {{\n  func.func @f() -> i32 {{ return }}\n}}"
    text = "\n".join([module] * 3 + [module + after] + [module] * 3)
    with all_is_large():
        lazy = settled(text)
        found, tree = lazy.diagnostics(), shape(lazy._document)
    assert found == settled(text).diagnostics() != []
    assert tree == shape(analysed(text))


def test_like_bodies_are_checked_together_but_for_the_top_of_the_file():
    ops = ["math.absi", "llvm.freeze"] * 3
    functions = [f"func.func @f{n}(%a: i8) {{\n  %b = {op} %a : i8\n  return\n}}\n" for n, op in enumerate(ops)]
    with all_is_large(), mock.patch.object(ordering, "CHARACTERS_IN_ORDER", len("".join(functions[:2]))):
        lazy = Analysis("".join(functions), SETUP)
        lazy.catch_up()
        waiting = lazy._document.chunks[0].backlog.bodies
    assert [body.signature.symbol_name for body in waiting] == ["f0", "f1", "f3", "f5", "f2", "f4"]


def asked(text):
    lazy = EditorAnalysis(text, SETUP)
    lazy.catch_up()
    return lazy


def test_folds_need_no_tree_and_miss_none_that_a_tree_gives():
    def folded(text):
        lazy = asked(text)
        lines = {(*map(lazy.buffer.line_of, fold.span), fold.kind) for fold in lazy.folds()}
        return {each for each in lines if each[0] < each[1]}, lazy._document.sections[0].chunk

    tricky = '// {\n// }\nfunc.func @"}"() {\n  cf.br ^a // ^b {\n^a:\n  "a.b"() {s = "{"} : () -> ()\n  return\n}\n'
    expected = {(0, 1, "comment"), (2, 6, None), (4, 6, None)}
    with all_is_large():
        assert folded(tricky) == folded(tricky.replace("\n", "\r\n")) == (expected, None)
    for text in (text for text in TEXTS[::5] if not settled(text).diagnostics()):
        with all_is_large():
            by_braces, _ = folded(text)
        assert by_braces >= folded(text)[0], text


def test_formatting_a_range_reads_only_its_function():
    text = "".join(f"func.func @f{n}() {{\nreturn\n}}\n" for n in range(3))
    start = text.index("return", text.index("@f1"))
    with all_is_large():
        lazy = asked(text)
        assert lazy.format_edits(Span(start, start + len("return"))) == [(Span(start, start), "  ")]
        assert bodies(lazy) == [True, False, True]
        assert asked(text + "}\n").format_edits() == asked("module {\n" + text).format_edits() == []


def test_very_many_edits_are_joined_but_not_across_what_an_editor_may_have_replaced():
    text = "func.func @f() {\n" + '"a.b"() : () -> ()\n"a.b"() : () -> () // \ufffd\n' * 3000 + "return\n}\n"
    edits = asked(text).format_edits()
    assert applied(text, edits) == text.replace('\n"', '\n  "').replace("return", "  return")
    assert len(edits) == 3001 and all(edit.text.isascii() for edit in edits)


def test_an_equal_function_in_the_next_dump_is_not_read():
    sound = dump("!t = i32\n", CALLEE.format("i32"), CALLER.format(""))
    with all_is_large(), mock.patch.object(sections, "MOST_CHARACTERS_HELD", 10_000):
        assert bodies(settled(sound * 3)) == [False, True, True]


@pytest.mark.parametrize(
    "changed",
    [
        ("!t = i64\n", CALLEE.format("i32")),
        ("!t = i32\n", CALLEE.format("i64")),
        ("!t = i32\n",),
        ("!t = i32\n", CALLEE.format("i32"), "func.func private @caller()\n"),
    ],
    ids=["alias", "callee", "no callee", "namesake"],
)
def test_an_equal_function_is_checked_again_if_what_it_names_differs(changed):
    def module(alias, *symbols):
        return dump(alias, "module {\n", *symbols, CALLER.format(""), "}\n")

    text = module("!t = i32\n", CALLEE.format("i32")) + module(*changed)
    with all_is_large(module=0):
        found = settled(text).diagnostics()
    assert found == settled(text).diagnostics() != []


def test_trees_that_nobody_looks_at_go_and_their_diagnostics_stay():
    text = dump("!t = i32\n", CALLEE.format("i32"), CALLER.format("%x : !t")) * 10
    with all_is_large():
        lazy = settled(text)
        assert sum(section.chunk is not None for section in lazy._document.sections) == 2
        assert lines_of(lazy) == list(range(5, 80, 8))


@forks
@pytest.mark.parametrize("joint", ["\n", "\n// -----\n"])
def test_helpers_find_what_one_core_finds(joint):
    plain = [text for text in TEXTS[::20] if text not in WITH_ALIASES and text.count("{") == text.count("}")]
    text, taken = joint.join(f"module {{\n{each}\n}}" for each in plain), []

    def waiting_for_all(self, results=Forks.results):
        while self._pipes:
            taken.extend(found := list(results(self)))
            yield from found

    with all_is_large(module=5000), mock.patch.object(Forks, "results", waiting_for_all):
        found = settled(text, cores=3).diagnostics()
    assert len(taken) > 5
    assert found == settled(text).diagnostics() != []


@forks
def test_a_helper_that_dies_costs_only_its_help():
    text = "".join(f"func.func @f{n}() -> i32 {{\n  return\n}}\n" for n in range(20))
    with all_is_large(), mock.patch.object(settling.Settling, "_do", lambda *_: os._exit(9)):
        assert len(settled(text, cores=2).diagnostics()) == 20


ORPHANING = """
import os, time
from mlirls.support.forks import Forks
forks = Forks([0], lambda _: time.sleep(600), 1)
print(*forks._children, flush=True)
os._exit(0)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_helper_ends_with_its_parent():
    helper = int(subprocess.run([sys.executable, "-c", ORPHANING], capture_output=True, timeout=60).stdout)
    with suppress(FileNotFoundError, ProcessLookupError):
        deadline = time.monotonic() + 60
        while "zombie" not in Path(f"/proc/{helper}/status").read_text():
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_a_text_past_the_limit_gets_one_warning_until_it_shrinks():
    with mock.patch.object(analysis, "LARGEST_TEXT", 20):
        large = settled("nonsense " * 3)
        [warning] = large.diagnostics()
        assert (warning.code, "larger than 400 MB" in warning.message) == ("limit", True)
        large.replace(Span(0, 18), "")
        large.update()
        assert [each.code for each in large.diagnostics()] == ["unknown-op"]
