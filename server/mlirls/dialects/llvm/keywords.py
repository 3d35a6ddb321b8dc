"""The optional keywords before a symbol or a callee, each of which stands for an attribute."""

from __future__ import annotations

from mlirls.dialects.llvm import dialect
from mlirls.ir.attributes import UNIT, Attribute, DialectAttr, IntegerAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import EnumDef
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import enum_value


def _optional_case(p: OpParser, enum: EnumDef | None, default: str) -> EnumValue:
    if enum is None:
        raise Unreadable
    return p.enum(enum) if p.peek() in enum.cases and not p.at_end() else enum_value(enum, enum.cases.get(default, 0))


def _keyword_attribute(p: OpParser, name: str, default: str) -> Attribute:
    constraint = p.definition.attributes[name].constraint
    definition = p.catalog.attribute(constraint.definition) if constraint.definition else None
    if definition is None:
        return IntegerAttr(_optional_case(p, constraint.enum, default).number)
    parameter = definition.params[0]
    case = _optional_case(p, parameter.enum, default)
    return DialectAttr(definition.name, ((parameter.name, case),), text=f"#{definition.name}<{case}>")


def read_enum_keyword(p: OpParser, name: str, default: str = "") -> None:
    start = p.position
    p.set(name, _keyword_attribute(p, name, default), start)


def read_flag(p: OpParser, keyword: str, name: str = "") -> None:
    start = p.position
    if p.accept(keyword):
        p.set(name or keyword, UNIT, start)


@dialect.directive("LLVMLinkage")
def linkage(p: OpParser) -> Attribute:
    return _keyword_attribute(p, "linkage", "external")
