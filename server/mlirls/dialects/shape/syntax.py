"""The hand-written syntax of `shape`."""

from __future__ import annotations

from mlirls.dialects.shape import dialect
from mlirls.dialects.shared.functions import read_function
from mlirls.ir.attributes import ArrayAttr, DenseElementsAttr, DictionaryAttr, IntegerAttr
from mlirls.ir.types import INDEX, DialectType, TensorType
from mlirls.syntax.op_parser import OpParser

_WITNESS = DialectType("shape.witness", (), "!shape.witness")

dialect.syntax("shape.func")(read_function)


@dialect.syntax("shape.assuming")
def assuming(p: OpParser) -> None:
    p.add_operand(p.operand(), _WITNESS)
    p.add_results(*p.optional_arrow_types())
    p.ensure_terminator(p.add_region(p.region()))
    p.attr_dict()


@dialect.syntax("shape.const_shape")
def constant_shape(p: OpParser) -> None:
    p.attr_dict()
    start = p.position
    items = p.attribute_of_kind(ArrayAttr).items
    extents = tuple(item.value for item in items if isinstance(item, IntegerAttr))
    if len(extents) != len(items):
        p.fail("expected a list of integers", start)
    stored = extents[:1] if len(set(extents)) == 1 else extents
    p.set("shape", DenseElementsAttr(TensorType((len(extents),), INDEX), stored), start)
    p.add_results(p.colon_type())


@dialect.syntax("shape.function_library")
def function_library(p: OpParser) -> None:
    p.define_symbol()
    p.attr_dict(keyword=True)
    p.add_region(p.region())
    p.expect("mapping")
    p.set("mapping", p.attribute_of_kind(DictionaryAttr))


@dialect.syntax("shape.reduce")
def reduce(p: OpParser) -> None:
    start = p.position
    operands = p.operands("(")
    if not operands:
        p.fail("expected SSA operand", start)
    shape, results = p.colon_type(), p.optional_arrow_types()
    p.add_operands(operands, [shape, *results])
    p.add_results(*results)
    p.add_region(p.region())
    p.attr_dict()
