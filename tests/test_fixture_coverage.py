"""Every hand-written parser reads a valid fixture, and every error that a dialect can give is reached by one."""

import ast
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from marks import FIXTURES, analysed, chunks_of, marks_of, unmarked, version_of
from mlirls import dialects, reference
from mlirls.analysis.engine import Engine
from mlirls.dialects import registry
from mlirls.ir.versions import KNOWN, Choice

PARSER_TABLES = ("op_parsers", "directives", "type_parsers", "attribute_parsers", "parameter_parsers", "inferences")
FOLDERS = pytest.mark.parametrize("folder", sorted(registry.folders() - {registry.LIKELY}))
TOP = dialects.__path__[0]


@cache
def reached(fixtures, is_valid):
    """The lines of the dialects' code that fresh engines run on the valid chunks of a folder, or on its others."""
    engines, lines = {version: Engine(Choice.of(version)) for version in (None, *KNOWN)}, defaultdict(set)

    def trace(frame, _event, _value):
        if not frame.f_code.co_filename.startswith(TOP):
            return None
        lines[frame.f_code].add(frame.f_lineno)
        return trace

    for path in sorted(fixtures.rglob("*.mlir")):
        for chunk in (chunk for _, chunk in chunks_of(path) if is_valid != bool(marks_of(chunk))):
            sys.settrace(trace)
            try:
                analysed(unmarked(chunk), engines[version_of(path)])
            finally:
                sys.settrace(None)
    return lines


def fixtures_for(folder):
    """Its own first: mostly the others need not be run."""
    return sorted(FIXTURES.iterdir(), key=lambda each: each.name != folder.strip("_"))


def code_of(hook):
    function = getattr(hook, "func", hook)
    return (function if hasattr(function, "__code__") else type(function).__call__).__code__


def error_sites(path, value_rules):
    """Where a problem is made or a parser fails, and where the rule of a type or an attribute gives its words."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "attr", getattr(node.func, "id", ""))
            if name in ("error", "undefined_symbol", "fail", "ParseError"):
                yield node
        elif isinstance(node, ast.FunctionDef) and node.name in value_rules:
            returned = (each.value for each in ast.walk(node) if isinstance(each, ast.Return))
            yield from (each for each in returned if each and getattr(each, "value", True) is not None)


@FOLDERS
def test_every_parser_reads_a_valid_fixture(folder):
    tables = [getattr(registry.load(folder), table) for table in PARSER_TABLES]
    unused = {code_of(hook.function): name for table in tables for name in table for hook in table.all(name)}
    for fixtures in fixtures_for(folder):
        unused = {code: name for code, name in unused.items() if code not in reached(fixtures, True)}
    assert not unused, ", ".join(unused.values())


@FOLDERS
def test_every_error_has_a_fixture(folder):
    value_rules = {
        code_of(check).co_name for name, check, _ in reference.registered(registry.load(folder)) if name[0] in "!#"
    }
    missed = {
        (str(path), site.lineno) for path in Path(TOP, folder).glob("*.py") for site in error_sites(path, value_rules)
    }
    for fixtures in fixtures_for(folder):
        for is_valid in (False, True):
            if missed:
                missed -= {
                    (code.co_filename, at) for code, lines in reached(fixtures, is_valid).items() for at in lines
                }
    assert not missed, ", ".join(f"{Path(file).name}:{line}" for file, line in sorted(missed))
