"""The list of diagnostics is cut last, and the gravest stay."""

from collections import Counter

import pytest

from marks import analysed, lit_review
from mlirls.facade.review import MOST_DIAGNOSTICS, review
from mlirls.ir.problems import Code, Severity
from mlirls.project.settings import Settings
from mlirls.text.buffer import TextBuffer

MANY = MOST_DIAGNOSTICS + 100
TYPE = '"a.b"() : () -> vector<0xf32>'
REAL = '"a.b"(%nowhere) : (i8) -> ()\n'
EXPECTED = TYPE + " // expected-error {{vector}}\n"
SPLIT = "// -----\n"


def shown(text, levels=None):
    found = review(analysed(text), TextBuffer(text), Settings(levels or {}), lit=lit_review(text))
    assert found == sorted(found, key=lambda each: each.span)
    return Counter((each.code, each.severity) for each in found)


def test_the_cut_is_named():
    assert shown(f"{TYPE}\n" * MANY) == {
        (Code.INVALID_TYPE, Severity.ERROR): MOST_DIAGNOSTICS,
        (Code.LIMIT, Severity.WARNING): 1,
    }
    assert shown(f"{TYPE}\n" * MOST_DIAGNOSTICS) == {(Code.INVALID_TYPE, Severity.ERROR): MOST_DIAGNOSTICS}
    assert shown(f"{TYPE}\n" * MANY, {Code.LIMIT: None}) == {(Code.INVALID_TYPE, Severity.ERROR): MOST_DIAGNOSTICS}


@pytest.mark.parametrize("between", ["", SPLIT])
@pytest.mark.parametrize("level", [None, Severity.HINT, Severity.INFORMATION, Severity.WARNING])
def test_an_error_follows_many_that_a_setting_has_lowered(level, between):
    wanted = {(Code.UNDEFINED_VALUE, Severity.ERROR): 1}
    if level is not None:
        wanted[Code.INVALID_TYPE, level] = MOST_DIAGNOSTICS - 1
    if level in (Severity.INFORMATION, Severity.WARNING):
        wanted[Code.LIMIT, Severity.WARNING] = 1
    assert shown(f"{TYPE}\n{between}" * MANY + REAL, {Code.INVALID_TYPE: level}) == wanted


def test_a_warning_that_a_setting_has_raised_follows_many_others():
    found = shown(
        f"{TYPE}\n" * MANY + "arth.addi",
        {Code.INVALID_TYPE: Severity.WARNING, Code.UNKNOWN_DIALECT: Severity.ERROR},
    )
    assert found[Code.UNKNOWN_DIALECT, Severity.ERROR] == 1


@pytest.mark.parametrize("between", ["", SPLIT])
def test_an_error_follows_many_expected_ones(between):
    assert shown((EXPECTED + between) * MANY + SPLIT + REAL) == {
        (Code.INVALID_TYPE, Severity.HINT): MOST_DIAGNOSTICS - 1,
        (Code.UNDEFINED_VALUE, Severity.ERROR): 1,
    }


def test_expectations_past_the_cut_are_met():
    text = "// RUN: mlir-opt %s -split-input-file -verify-diagnostics\n" + (EXPECTED + SPLIT) * MANY
    assert shown(text) == {(Code.INVALID_TYPE, Severity.HINT): MOST_DIAGNOSTICS}


def test_changed_levels_choose_again_from_the_same_document():
    text = f"{TYPE}\n" * MANY + REAL
    document, buffer = analysed(text), TextBuffer(text)
    assert Code.UNDEFINED_VALUE not in {each.code for each in review(document, buffer, Settings(), lit=None)}
    [found] = review(document, buffer, Settings({Code.INVALID_TYPE: None}), lit=None)
    assert found.code is Code.UNDEFINED_VALUE
