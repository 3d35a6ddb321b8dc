"""A project's ops whose syntax is C++: what a guess catches, and that a wrong one is silent."""

import random
from pathlib import Path

import pytest

from keystrokes import KEYS, shape
from marks import analysed, chunks_of, marks_of, messages_by_line, unmarked
from mlirls import reference
from mlirls.analysis import statistics
from mlirls.analysis.engine import Engine
from mlirls.facade import Analysis
from mlirls.project import config
from mlirls.project.dialects import load_dialects
from mlirls.project.mlir_version import InUse
from mlirls.project.projects import Setup
from mlirls.project.settings import Settings
from tally import needs_tblgen
from test_incremental import edit

pytestmark = needs_tblgen
FORGE = Path(__file__).parent / "forge"
READ = [chunk for _, chunk in chunks_of(FORGE / "read.mlir")]
SILENT = (FORGE / "silent.mlir").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        loaded = load_dialects(FORGE / "mlirls.toml", config.load(FORGE / "mlirls.toml").dialects)
    assert (loaded.complaint, loaded.faults) == ("", ())
    yield (made := Engine(None, loaded.dialects))
    assert not made.registry.failures


def diagnostics(text, engine):
    analysis = Analysis(text, Setup(Settings(), InUse(), engine))
    analysis.update()
    return analysis.diagnostics()


def shown(text, engine):
    return [each.message for each in diagnostics(text, engine)]


@pytest.mark.parametrize("chunk", READ, ids=range(len(READ)))
def test_a_guess_is_checked_like_any_other_op(engine, chunk):
    document = analysed(unmarked(chunk), engine)
    found, wanted = messages_by_line(document), marks_of(chunk)
    assert found.keys() == wanted.keys(), found
    assert all(words in found[line][0] for line, words in wanted.items()), found
    assert statistics.collect(document)["forge"]["opaque"] == 0


@pytest.mark.parametrize("rule", reference.rules("likely"))
def test_a_rule_s_example_breaks_it_and_is_mended(engine, rule):
    example = reference.example_of(rule)
    assert [each.rule for each in diagnostics(example.failing, engine)] == [rule]
    assert shown(example.mended, engine) == []


def test_a_wrong_guess_is_silent(engine):
    assert shown(SILENT, engine) == []


def test_an_expectation_that_no_cpp_can_meet_is_still_reported(engine):
    text = "// RUN: forge-opt %s -verify-diagnostics\n// expected-error @+1 {{never}}\nforge.nop\n"
    assert shown(text, engine) == ['expected error "never" was not produced']


@pytest.mark.parametrize("op", ["forge.infer %a : i8", 'forge.field %a["x"] : i8', "forge.pack %a : i8"])
def test_an_op_with_an_unknown_type_counts_as_opaque(engine, op):
    counts = statistics.collect(analysed(f"%a = arith.constant 1 : i8\n%0 = {op}\n", engine))["forge"]
    assert (counts["complete"], counts["opaque"]) == (0, 1)


def test_no_fix_writes_a_type_that_we_cannot_spell(engine):
    [found] = analysed("%t = forge.wait async\n%0 = arith.negf %t : f32\n", engine).diagnostics()
    assert ("expects different type" in found.message, found.fixes) == (True, ())


@pytest.mark.parametrize("text", [*map(unmarked, READ), *SILENT.split("// -----\n")[:3]], ids=range(len(READ) + 3))
def test_an_edited_guess_equals_a_fresh_one(engine, text):
    chance = random.Random(0)
    for _ in range(12):
        document = analysed(text, engine)
        for _ in range(3):
            start = chance.randint(0, len(document.text))
            edit(document, start, min(len(document.text), start + chance.randint(0, 3)), chance.choice(KEYS))
            fresh = analysed(document.text, engine)
            assert shape(document) == shape(fresh), document.text
            assert document.diagnostics() == fresh.diagnostics(), document.text
