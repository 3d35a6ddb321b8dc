"""The hand-written syntax of `pdl`."""

from __future__ import annotations

from mlirls.dialects.pdl import dialect
from mlirls.dialects.shared.patterns import named_operands, range_of, range_result
from mlirls.ir.attributes import Attribute
from mlirls.ir.problems import Code
from mlirls.ir.types import DialectType, Type
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import Reader

VALUE = DialectType("pdl.value", (), "!pdl.value")
_ELEMENTS = ("attribute", "operation", "type", "value")

dialect.directive("OperationOpAttributes")(named_operands)
dialect.directive("RangeType")(range_result)


@dialect.type_syntax("pdl.range")
def range_type(p: Reader) -> Type:
    p.expect("<")
    if p.sees("range"):
        p.fail("element of pdl.range cannot be another range", code=Code.INVALID_TYPE)
    name = p.optional_keyword(_ELEMENTS) or p.expected("'attribute', 'operation', 'type' or 'value'", _ELEMENTS)
    p.expect(">")
    return range_of(DialectType(f"pdl.{name}", (), f"!pdl.{name}"))


@dialect.directive("ResultsValueType")
def results_type(p: OpParser, index: Attribute | None) -> Type:
    if index is None:
        return range_of(VALUE)
    p.expect("->")
    return p.read_type()
