"""A type whose C++ class has a parser of its own, which may take `i32` for its dialect's `!dialect.i32`."""

from __future__ import annotations

from contextlib import suppress

from mlirls.catalog.predicates import accepts
from mlirls.ir.definitions import TypeConstraint
from mlirls.ir.types import UNKNOWN, ForeignType, Type
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser


def read_short_spelling(p: OpParser, constraint: TypeConstraint) -> Type:
    if p.at("!"):
        return p.read_type()
    start, saved, marks = p.position, p.save(), len(p.marks)
    may_be_builtin = False
    with suppress(ParseError):
        if verdict := accepts(constraint, builtin := p.read_type()):
            return builtin
        may_be_builtin = verdict is None
    p.restore(saved)
    del p.marks[marks:]
    word = p.optional_keyword()
    end = p.values.body_end(p, p.position) if p.at("<") else p.position
    body = p.text[p.position : end]
    if body:
        p.advance(end)
    elif word is None:
        raise Unreadable
    found = UNKNOWN if may_be_builtin or word is None else ForeignType(f"{p.definition.dialect}.{word}", body)
    p.mark("type", start, found)
    return found
