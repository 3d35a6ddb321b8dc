"""Every hand-written hook has its fixture."""

import sys

import pytest

from marks import FIXTURES, analysed, chunks_of, marks_of, unmarked, version_of
from mlirls.analysis.engine import Engine
from mlirls.dialects import shared
from mlirls.ir.versions import KNOWN, Choice

PARSER_TABLES = ("op_parsers", "directives", "type_parsers", "attribute_parsers", "parameter_parsers", "inferences")


@pytest.fixture(scope="module")
def dialects():
    engine = Engine()
    return [shared.dialect, *map(engine.registry.hooks, engine.catalog.dialect_names)]


def traced(chunks, wanted):
    """The code of each function for which `wanted(event, value)` held, while fresh engines read the chunks."""
    engines, seen = {version: Engine(Choice.of(version)) for version in (None, *KNOWN)}, set()
    sys.setprofile(lambda frame, event, value: wanted(event, value) and seen.add(frame.f_code))
    try:
        for version, chunk in chunks:
            analysed(unmarked(chunk), engines[version])
    finally:
        sys.setprofile(None)
    return seen


def chunks():
    versions = {path: version_of(path) for path in sorted(FIXTURES.rglob("*.mlir"))}
    return [(version, chunk) for path, version in versions.items() for _, chunk in chunks_of(path)]


def code_of(hook):
    function = getattr(hook, "func", hook)
    return (function if hasattr(function, "__code__") else type(function).__call__).__code__


def test_every_parser_reads_a_valid_fixture(dialects):
    called = traced([each for each in chunks() if not marks_of(each[1])], lambda event, _: event == "call")
    tables = [getattr(dialect, table) for dialect in dialects for table in PARSER_TABLES]
    hooks = [(name, hook.function) for table in tables for name in table for hook in table.all(name)]
    unused = [name for name, hook in hooks if code_of(hook) not in called]
    assert not unused, ", ".join(unused)


def test_every_rule_fails_on_a_fixture(dialects):
    failed = traced(chunks(), lambda event, value: event == "return" and value is not None)
    rules = [rule for dialect in dialects for rules in dialect.op_rules.values() for rule in rules]
    rules += [rule for dialect in dialects for _, _, rule in dialect.trait_rules]
    codes = {code_of(rule.check) for rule in rules}
    untested = sorted(f"{code.co_filename.split('dialects')[-1]} {code.co_name}" for code in codes - failed)
    assert not untested, ", ".join(untested)
