"""The inside of a numeric block: `[[#%x, NAME: == add(OTHER, 1)]]`, of which each part may be missing."""

from __future__ import annotations

import re
from typing import NamedTuple

from mlirls.ir.problems import Span

FUNCTIONS = ("add", "div", "max", "min", "mul", "sub")
_format = re.compile(r"([^,(]*+),").match
_is_format = re.compile(r"\s*%(?:(?:\.[0-9]+)?[ud]?|#?(?:\.[0-9]+)?[xX])\s*").fullmatch
_definition = re.compile(r"\s*(\$?[A-Za-z_][A-Za-z0-9_]*)\s*:").match
_constraint = re.compile(r"\s*(==)?\s*").match
_operand = re.compile(
    r"\s*(?:(?P<open>\()|(?P<name>[$@]?[A-Za-z_][A-Za-z0-9_]*+)(?P<call>\s*\()?|-?(?:0[xX][0-9A-Fa-f]+|0[bo][0-7]+|[0-9]+))"
).match
_operator = re.compile(r"\s*(\S?)").match


class BadExpression(Exception):
    """In FileCheck's words."""


class Numeric(NamedTuple):
    defines: Span | None
    uses: list[Span]
    has_expression: bool


def read_numeric(line: str, at: int, end: int) -> Numeric:
    """Raises `BadExpression`."""
    if written := _format(line, at, end):
        if not _is_format(written[1]):
            raise BadExpression("invalid matching format specification in expression")
        at = written.end()
    defines = None
    if line.find(":", at, end) >= 0:
        if not (name := _definition(line, at, end)):
            raise BadExpression("invalid variable name")
        defines, at = Span(*name.span(1)), name.end()
    constraint = _constraint(line, at, end)
    assert constraint
    if constraint.end() < end:
        return Numeric(defines, _uses(line, constraint.end(), end), True)
    if constraint[1]:
        raise BadExpression("empty numeric expression should not have a constraint")
    return Numeric(defines, [], False)


def _uses(line: str, at: int, end: int) -> list[Span]:
    uses: list[Span] = []
    commas_wanted: list[int] = []
    while True:
        operand = _operand(line, at, end)
        if operand is None:
            raise BadExpression("invalid operand format" if line[at:end].strip() else "missing operand in expression")
        at, name = operand.end(), operand["name"]
        if operand["call"] and name not in FUNCTIONS:
            raise BadExpression(f"call to undefined function '{name}'")
        if operand["open"] or operand["call"]:
            commas_wanted.append(1 if operand["call"] else 0)
            continue
        if name and name[0] != "@":
            uses.append(Span(*operand.span("name")))
        elif name and name != "@LINE":
            raise BadExpression(f"invalid pseudo numeric variable '{name}'")
        while (operator := _operator(line, at, end)) and operator[1] == ")" and commas_wanted:
            if commas_wanted.pop():
                raise BadExpression("a function takes 2 arguments")
            at = operator.end()
        assert operator
        at = operator.end()
        if not operator[1] and commas_wanted:
            raise BadExpression("missing ')' at end of nested expression")
        if not operator[1]:
            return uses
        if operator[1] == "," and commas_wanted:
            commas_wanted[-1] -= 1
        elif operator[1] not in "+-":
            raise BadExpression(f"unsupported operation '{operator[1]}'")
