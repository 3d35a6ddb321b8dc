"""SPIR-V's enums in hand-written syntax, which spells some as keywords and others as strings."""

from __future__ import annotations

from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import EnumDef
from mlirls.ir.problems import Code
from mlirls.syntax.cursor import one_of
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import Reader


def enum_named(p: Reader, name: str) -> EnumDef:
    if (enum := p.catalog.enum("spirv", name)) is None:
        raise Unreadable
    return enum


def _read_case(p: Reader, enum: EnumDef, complaint: str) -> EnumValue:
    """`complaint` is MLIR's message for an unknown case, with `{}` for the case."""
    written = p.peek()
    try:
        return p.enum(enum)
    except ParseError as error:
        if error.code is Code.INVALID_ATTRIBUTE:
            error.message = complaint.format(written) + ("" if error.meant else f"; expected {one_of(enum.cases)}")
        raise


def keyword_case(p: Reader, enum: str, complaint: str) -> EnumValue:
    if not p.peek()[:1].isalpha():
        p.expected("valid keyword", enum_named(p, enum).cases)
    return _read_case(p, enum_named(p, enum), complaint)


def string_case(p: Reader, enum: str, role: str) -> EnumValue:
    if not p.at('"'):
        p.expected(f"{role} attribute specified as string")
    return _read_case(p, enum_named(p, enum), f"invalid {role} attribute specification: {{}}")


def set_enum(p: OpParser, attribute: str, value: EnumValue, start: int | None = None) -> None:
    p.set(attribute, p.values.enum_attribute(p.definition.attributes[attribute].constraint, value.number), start)


def read_keyword_attribute(p: OpParser, attribute: str, enum: str) -> None:
    start = p.position
    set_enum(p, attribute, keyword_case(p, enum, f"invalid {attribute} attribute specification: {{}}"), start)


def read_string_attribute(p: OpParser, attribute: str, enum: str) -> EnumValue:
    start = p.position
    value = string_case(p, enum, attribute)
    set_enum(p, attribute, value, start)
    return value
