"""`warp_execute_on_lane_0`, which `gpu` took over from `vector`."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.index_lists import wrapped
from mlirls.ir.attributes import IntegerAttr
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import INDEX, Type, VectorType
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op


def read_warp_execute(p: OpParser) -> None:
    p.expect("(")
    lane = p.operand()
    if "#" in lane.name:
        p.fail("result number not allowed in argument list", lane.start)
    p.add_operand(lane, INDEX)
    p.expect(")", "[")
    start = p.position
    p.set("warp_size", IntegerAttr(wrapped(p.integer())), start)
    p.expect("]")
    if p.accept("args"):
        p.expect("(")
        p.add_operands(p.operands(), p.colon_types())
        p.expect(")")
    p.add_results(*p.optional_arrow_types())
    p.ensure_terminator(p.add_region(p.region()))
    p.attr_dict()


def values_are_distributed_over_the_warp(op: Op) -> Iterator[Problem]:
    """Each argument and result is the body's value as it is, or one lane's equal share of that vector."""
    body = op.regions[0].blocks[0]
    if len(op.types("args")) != len(body.argument_types):
        yield op.error("expected same number op arguments and block arguments.")
    if (terminator := body.last) is None or not terminator.is_a(f"{op.definition.dialect}.yield"):
        raise Undecided
    if len(terminator.operand_types) != len(op.result_types):
        yield op.error("expected same number of yield operands and return values.")
    wholes, shares = (*body.argument_types, *terminator.operand_types), (*op.types("args"), *op.result_types)
    for whole, share in zip(wholes, shares, strict=True):
        if differ(whole, share):
            yield from _check_share(op, whole, share)


def _check_share(op: Op, whole: Type, share: Type) -> Iterator[Problem]:
    """That the lanes' shares together make up the whole vector."""
    if not isinstance(whole, VectorType) or not isinstance(share, VectorType):
        yield op.error("expected vector type for distributed operands.")
        return
    if whole.rank != share.rank or whole.element is not share.element:
        yield op.error("expected distributed vectors to have same rank and element type.")
    for at, (size, part) in enumerate(zip(whole.shape, share.shape, strict=True)):
        if size % part:
            yield op.error(
                f"expected expanded vector dimension #{at} ({size}) to be a multipler of the distributed vector "
                f"dimension ({part})"
            )
    lanes = op.integer("warp_size")
    if whole.element_count != lanes * share.element_count:
        yield op.error(f"incompatible distribution dimensions from '{whole}' to '{share}' with warp size = {lanes}")
