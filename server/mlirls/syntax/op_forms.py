"""The parts of an op that no dialect defines: its results, its name, and the generic form."""

from __future__ import annotations

import re

from mlirls.ir.problems import Code, Severity
from mlirls.ir.types import FunctionType
from mlirls.syntax import tokens
from mlirls.syntax.errors import Kind, ParseError
from mlirls.syntax.op_parser import OpParser

Results = tuple[tuple[str, int], ...]

MOST_RESULT_NAMES = 1000

_value = re.compile(tokens.VALUE).match
_lone_result = re.compile(f"({tokens.VALUE}) =").match
_count = re.compile(tokens.INTEGER).match


def read_results(p: OpParser) -> Results:
    """`%a, %b:2 =`, if it is there."""
    if p.initial != "%":
        return ()
    if lone := p.match(_lone_result):
        p.marks.append(("result", *lone.span(1), lone[1]))
        p.result_count += 1
        return ((lone[1], 1),)
    results = []
    while True:
        start = p.position
        if not (name := p.match(_value)):
            p.fail("expected valid ssa identifier")
        p.mark("result", start, name[0])
        count = 1
        if p.accept(":"):
            if not _count(p.text, p.position):
                p.fail("expected integer number of results")
            if (count := p.integer()) < 1:
                p.fail("expected named operation to have at least 1 result", start)
        results.append((name[0], count))
        p.result_count += count
        if len(results) > MOST_RESULT_NAMES:
            message = f"an op that names more than {MOST_RESULT_NAMES} results is not checked"
            raise ParseError(message, p.start, p.start + 1, Code.LIMIT, severity=Severity.WARNING)
        if p.accept("="):
            return tuple(results)
        if not p.accept(","):
            p.fail("expected '=' after SSA name")


def check_result_count(p: OpParser) -> None:
    defined = len(p.result_types)
    if p.result_count and p.result_count != defined:
        message = f"operation defines {defined} results but was provided {p.result_count} to bind"
        end = max(end for kind, _, end, _ in p.marks if kind == "result")
        raise ParseError(message if defined else "cannot name an operation with no results", p.start, end)


def read_generic(p: OpParser) -> None:
    """From after the name."""
    if not p.at("("):
        p.expected("'(' to start operand list")
    uses = p.operands("(")
    if p.at("["):
        start = p.position
        if (known := p.target.catalog.op(p.name)) and "IsTerminator" not in known.traits and not known.successors:
            p.fail("successors in non-terminator")
        p.successors += p.enclosed("[", p.successor)
        if not p.successors:
            p.fail("expected block name", start, kind=Kind.SHARED)
    if p.at("<"):
        p.properties()
    else:
        p.marks.append(("properties", p.end, p.end, "absent"))
    if p.accept("("):
        p.regions += p.separated(p.region)
        if not p.accept(")"):
            p.expected("')' to end region list")
    properties = dict(p.attributes)
    p.attr_dict()
    p.attributes.update(properties)
    if not p.accept(":"):
        p.expected("':' followed by operation type")
    start = p.position
    type = p.read_type()
    if not isinstance(type, FunctionType):
        p.values.reject_kind(p, type, start, "expected function type")
    if len(type.inputs) != len(uses):
        plural = "s" * (len(uses) != 1)
        p.fail(f"expected {len(uses)} operand type{plural} but had {len(type.inputs)}", start, Code.SYNTAX)
    p.add_operands(uses, type.inputs)
    p.add_results(*type.results)
