"""Every rule and code has its id, its sentence and true examples, and the docs' pages are made from them."""

from collections import defaultdict
from pathlib import Path

import pytest

from judges import answers, has_dialect
from marks import engine_for
from mlirls import reference
from mlirls.dev.reference_pages import DOCS, all_rules, pages
from mlirls.dialects import registry
from mlirls.facade import Analysis
from mlirls.ir.problems import Code, Severity, rule_id
from mlirls.ir.versions import BASE, stated
from mlirls.project.mlir_version import InUse
from mlirls.project.projects import Setup
from mlirls.project.settings import Settings

RULES = all_rules()
FOLDERS = pytest.mark.parametrize("folder", RULES)
UPSTREAM_FOLDERS = pytest.mark.parametrize("folder", [folder for folder in RULES if folder != registry.LIKELY])
"""The other's examples need a project's dialect: test_likely_syntax.py has one."""
OWN_CODES = [code for folder in sorted(registry.folders()) for code in reference.own_codes(folder)]


def version_of(example):
    return stated(example.version or BASE)


def found_in(text, example):
    analysis = Analysis(text, Setup(Settings(), InUse(), engine_for(version_of(example))))
    analysis.update()
    return analysis.diagnostics()


def test_every_code_is_explained():
    assert set(reference.codes()) == set(Code)
    assert {code for code in Code if not reference.example_of(code)} == {
        Code.OPT,
        Code.OPT_FAILURE,
        Code.TEST_FAILURE,
        Code.LIMIT,
        Code.DIALECT_IMPORT,
    }


@pytest.mark.parametrize("code", [code for code in (*Code, *OWN_CODES) if reference.example_of(code)])
def test_the_mistake_gets_its_code_and_the_mend_gets_none(code):
    example = reference.example_of(code)
    assert [each.code for each in found_in(example.failing, example)] == [code]
    assert found_in(example.mended, example) == []


def test_an_id_names_one_function_and_no_code():
    functions = defaultdict(set)
    for folder in registry.folders():
        for _, check, _ in reference.registered(registry.load(folder)):
            functions[rule_id(check)].add(getattr(check, "func", check).__code__)
    assert [name for name, found in functions.items() if len(found) > 1 or name in (*Code, *OWN_CODES)] == []


def test_no_id_is_lost():
    """Users have them in their settings. When a rule is new, add its id to that file."""
    published = (Path(__file__).parent / "released" / "rule-ids.txt").read_text().split()
    assert sorted(name for entries in RULES.values() for name in entries) == published


@FOLDERS
def test_every_rule_has_its_sentence(folder):
    assert [
        name for name, entry in RULES[folder].items() if not entry.text.endswith(".") or len(entry.text) > 330
    ] == []


@UPSTREAM_FOLDERS
def test_every_rule_s_example_breaks_it_alone_and_is_mended(folder):
    faults = []
    for name in RULES[folder]:
        if not (example := reference.example_of(name)):
            faults.append(f"{name} has no example")
            continue
        if (broken := {each.rule or each.message for each in found_in(example.failing, example)}) != {name}:
            faults.append(f"{name}: the mistake gets {broken}")
        faults += [f"{name}: the mend gets {each.message}" for each in found_in(example.mended, example)]
    assert not faults, "\n".join(faults)


@UPSTREAM_FOLDERS
def test_mlir_opt_accepts_each_mend_and_no_mistake(folder):
    by_version, faults = defaultdict(dict), []
    for name in RULES[folder]:
        if (example := reference.example_of(name)) and "// mlir-opt differs:" not in example.diff:
            by_version[version_of(example)][name] = example
    for version, examples in by_version.items():
        if folder == registry.SHARED or has_dialect(version, folder):
            said = iter(answers(version, [text for each in examples.values() for text in (each.failing, each.mended)]))
            for (name, example), failing, mended in zip(examples.items(), said, said, strict=True):
                is_error = any(each.severity is Severity.ERROR for each in found_in(example.failing, example))
                faults += [f"{name}: it accepts the mistake"] * (is_error and bool(failing.printed))
                faults += [f"{name}: it rejects the mend: {mended.complaint}"] * (not mended.printed)
    assert not faults, "\n".join(faults)


def test_the_pages_are_current():
    written = {page.relative_to(DOCS).as_posix(): page for page in (DOCS / "diagnostics.md", *DOCS.glob("rules/*"))}
    assert {name: page.read_text(encoding="utf-8") for name, page in written.items()} == pages()
