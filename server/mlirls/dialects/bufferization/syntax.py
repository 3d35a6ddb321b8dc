"""The hand-written syntax of bufferization's ops."""

from __future__ import annotations

from mlirls.dialects.bufferization import dialect
from mlirls.ir.attributes import DenseArrayAttr
from mlirls.ir.problems import Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import I1, INDEX, Type
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser


@dialect.syntax("bufferization.alloc_tensor")
def alloc_tensor(p: OpParser) -> None:
    sizes, copy, hint = p.operands("("), [], []
    if p.accept("copy"):
        p.expect("(")
        copy.append(p.operand())
        p.expect(")")
    if p.accept("size_hint"):
        p.expect("=")
        hint.append(p.operand())
    if p.at("<") and p.since(TRUNK):
        p.properties()
    p.attr_dict()
    type = p.colon_type()
    p.add_operands(sizes, INDEX)
    p.add_operands(copy, type)
    p.add_operands(hint, INDEX)
    p.set_segments(map(len, (sizes, copy, hint)))
    p.add_results(type)


@dialect.infers("bufferization.dealloc")
def a_condition_for_each_retained(signature: Signature) -> list[Type]:
    sizes = signature.attributes.get("operandSegmentSizes")
    if not isinstance(sizes, DenseArrayAttr) or len(sizes.values) != 3:
        raise Undecided
    return [I1 for _ in signature.operand_types[int(sizes.values[0] + sizes.values[1]) :]]
