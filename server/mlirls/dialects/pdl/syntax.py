"""The hand-written syntax of `pdl`, some of which `pdl_interp` shares."""

from __future__ import annotations

from collections.abc import Sequence

from mlirls.dialects.pdl import dialect
from mlirls.ir.attributes import ArrayAttr, Attribute, StringAttr
from mlirls.ir.problems import Code
from mlirls.ir.types import DialectType, Type
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.syntax.reader import Reader

VALUE = DialectType("pdl.value", (), "!pdl.value")
_ELEMENTS = ("attribute", "operation", "type", "value")


def range_of(element: Type) -> DialectType:
    return DialectType("pdl.range", (("elementType", element),), f"!pdl.range<{str(element).removeprefix('!pdl.')}>")


def element_of(type: Type) -> Type:
    """What a range holds. Any other type stands for itself."""
    element: Type = type["elementType"] if isinstance(type, DialectType) and type.name == "pdl.range" else type
    return element


@dialect.type_syntax("pdl.range")
def range_type(p: Reader) -> Type:
    p.expect("<")
    if p.sees("range"):
        p.fail("element of pdl.range cannot be another range", code=Code.INVALID_TYPE)
    name = p.optional_keyword(_ELEMENTS) or p.expected("'attribute', 'operation', 'type' or 'value'", _ELEMENTS)
    p.expect(">")
    return range_of(DialectType(f"pdl.{name}", (), f"!pdl.{name}"))


@dialect.directive("OperationOpAttributes")
def named_operands(p: OpParser) -> tuple[list[Use], ArrayAttr]:
    """An optional `{"name" = %value, ...}`."""

    def entry() -> tuple[Attribute, Use]:
        name = p.attribute_of_kind(StringAttr)
        p.expect("=")
        return name, p.operand()

    entries = []
    if p.accept("{"):
        entries = p.separated(entry)
        p.expect("}")
    return [use for _, use in entries], ArrayAttr(tuple(name for name, _ in entries))


@dialect.directive("RangeType")
def range_result(p: OpParser, arguments: Sequence[Type] | None) -> Type:
    return range_of(element_of(arguments[0])) if arguments else p.colon_type()


@dialect.directive("ResultsValueType")
def results_type(p: OpParser, index: Attribute | None) -> Type:
    if index is None:
        return range_of(VALUE)
    p.expect("->")
    return p.read_type()
