"""Constants and selection."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.arith import dialect
from mlirls.ir.attributes import DenseElementsAttr, DialectAttr, ElementsAttr, FloatAttr, IntegerAttr
from mlirls.ir.problems import Fix, Part, Problem, Undecided
from mlirls.ir.types import I1, IntegerType, ShapedType, Type, VectorType, element_or_self
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op


@dialect.rule("arith.constant")
def constant_is_a_number_or_elements(op: Op) -> Iterator[Problem]:
    """The value is a signless integer, a float or an elements attribute. That of a scalable vector is a splat."""
    type, value = op.result_type, op.attr("value")
    element = element_or_self(type)
    if isinstance(element, IntegerType) and element.sign and (element is type or op.since(TRUNK)):
        is_plain = isinstance(value, IntegerAttr) and not op.is_generic
        fix = Fix.replace(Part("attribute", "value"), f"{op.integer('value')} : i{element.width}") if is_plain else None
        yield op.error("integer return type must be signless", "value", fix=fix)
    if isinstance(value, DialectAttr) and isinstance(type, ShapedType):
        raise Undecided  # A dialect's attribute may implement the elements interface.
    if not isinstance(value, IntegerAttr | FloatAttr | ElementsAttr):
        yield op.error("value must be an integer, float, or elements attribute", "value")
    is_splat = isinstance(value, DenseElementsAttr) and len(set(value.values or ())) <= 1
    if isinstance(type, VectorType) and type.is_scalable and not is_splat:
        # The misspelling is MLIR's, which `expected-error` lines match.
        verb = "initializing" if op.since(TRUNK) else "intializing"
        message = f"{verb} scalable vectors with elements attribute is not supported unless it's a vector splat"
        yield op.error(message, "value")


@dialect.syntax("arith.select")
def read_select(p: OpParser) -> None:
    start = p.position
    uses = p.operands()
    if len(uses) != 3:
        p.fail("expected 3 operands", start)
    p.attr_dict()
    condition: Type = I1
    result = p.colon_type()
    if p.accept(","):
        condition, result = result, p.read_type()
    p.add_operands(uses, [condition, result, result])
    p.add_results(result)


dialect.covered_by_ods("arith.select")
