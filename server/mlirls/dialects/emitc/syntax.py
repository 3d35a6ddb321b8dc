"""The hand-written syntax of the emitc dialect."""

from __future__ import annotations

from mlirls.dialects.emitc import dialect
from mlirls.dialects.emitc.types import initializer_type
from mlirls.dialects.shared.branches import read_then_and_else
from mlirls.dialects.shared.control import read_cases, read_loop_body
from mlirls.dialects.shared.functions import read_function
from mlirls.ir.attributes import (
    UNIT,
    Attribute,
    DialectAttr,
    ElementsAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
)
from mlirls.ir.problems import Code
from mlirls.ir.tree import Argument
from mlirls.ir.types import I1, INDEX, FunctionType
from mlirls.ir.versions import TRUNK
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser

NOT_AN_INITIAL_VALUE = "initial value should be a integer, float, elements or opaque attribute"

dialect.syntax("emitc.func")(read_function)
dialect.directive("SwitchCases")(read_cases)


def is_source_text(value: Attribute | None) -> bool:
    return isinstance(value, DialectAttr) and value.name == "emitc.opaque"


@dialect.directive("EmitCGlobalOpTypeAndInitialValue", "EmitCFieldOpTypeAndInitialValue")
def read_type_and_initial_value(p: OpParser) -> tuple[TypeAttr, Attribute | None]:
    type = p.read_type()
    if not p.accept("="):
        return TypeAttr(type), None
    start, value = p.position, p.attribute(initializer_type(type))
    if not (isinstance(value, ElementsAttr | IntegerAttr | FloatAttr) or is_source_text(value) or value.is_foreign):
        p.fail(NOT_AN_INITIAL_VALUE, start, Code.INVALID_ATTRIBUTE)
    return TypeAttr(type), value


@dialect.syntax("emitc.include")
def read_include(p: OpParser) -> None:
    is_standard = p.accept("<")
    if not p.at('"') and not p.at("#"):
        p.fail("expected string attribute")
    p.set("include", p.attribute_of_kind(StringAttr))
    if is_standard:
        if not p.accept(">"):
            p.fail("expected trailing '>' for standard include")
        p.set("is_standard_include", UNIT)


@dialect.syntax("emitc.for")
def read_for(p: OpParser) -> None:
    counter = p.argument()
    bounds = []
    for separator in ("=", "to", "step"):
        p.expect(separator)
        bounds.append(p.operand())
    counter.type = p.read_type() if p.accept(":") else INDEX
    p.add_operands(bounds, counter.type)
    read_loop_body(p, [counter])


@dialect.syntax("emitc.if")
def read_if(p: OpParser) -> None:
    p.add_operand(p.operand(), I1)
    read_then_and_else(p)


@dialect.syntax("emitc.do")
def read_do(p: OpParser) -> None:
    p.ensure_block(p.add_region(p.region()))
    p.expect("while")
    p.add_region(p.region())
    p.attr_dict(keyword=True)


@dialect.syntax("emitc.expression")
def read_expression(p: OpParser) -> None:
    """`%a, %b noinline : (types) -> type {...}`. The region's arguments take the names of the operands."""
    uses = p.operands()
    start = p.position
    if p.accept("noinline"):
        p.set("do_not_inline", UNIT, start)
    p.expect(":")
    start, type = p.position, p.read_type()
    if not isinstance(type, FunctionType):
        p.fail("expected function type", start, Code.INVALID_TYPE)
    p.add_operands(uses, type.inputs)
    if len(type.results) != 1:
        p.fail("expected single return type", start, Code.INVALID_TYPE)
    p.add_results(*type.results)
    names = [use.name for use in uses]
    if any("#" in name for name in names):
        raise Unreadable  # We have no argument that is named as one of a group of results.
    if len(set(names)) < len(names) and p.since(TRUNK):
        start, region = p.position, p.add_region(p.region())
        if not region.blocks or not region.blocks[0].arguments:
            p.fail("with recurring operands expected block arguments", start)
        return
    seen: set[str] = set()
    for name, start in uses:
        if name in seen:
            raise ParseError(
                f"region entry argument '{name}' is already in use", start, start + len(name), Code.REDEFINITION
            )
        seen.add(name)
    p.add_region(p.region([Argument(name, each) for name, each in zip(names, type.inputs, strict=True)]))
