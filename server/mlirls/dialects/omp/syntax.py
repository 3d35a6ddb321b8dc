"""The OpenMP ops that have no declarative format."""

from __future__ import annotations

from mlirls.dialects.omp import dialect
from mlirls.dialects.shared.control import read_counter
from mlirls.ir.attributes import UNIT, DenseArrayAttr, IntegerAttr, TypeAttr
from mlirls.ir.types import I64, INDEX
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser, Use


@dialect.syntax("omp.loop_nest")
def loop_nest(p: OpParser) -> None:
    """`(%i) : type = (%lower) to (%upper) inclusive step (%step) collapse(1) tiles(4) {...}`."""
    variables = p.enclosed("(", lambda: read_counter(p))
    type = p.colon_type()
    for variable in variables:
        variable.type = type

    def one_for_each_loop(after: str) -> None:
        p.expect(after)
        start, uses = p.position, p.operands("(")
        if len(uses) != len(variables):
            p.fail(f"expected {len(variables)} operands", start)
        p.add_operands(uses, type)

    one_for_each_loop("=")
    one_for_each_loop("to")
    start = p.position
    if p.accept("inclusive"):
        p.set("loop_inclusive" if p.since(20) else "inclusive", UNIT, start)
    one_for_each_loop("step")
    start = p.position
    if p.since(22) and p.accept("collapse"):
        p.expect("(")
        count = p.integer()
        p.expect(")")
        if count > 1:
            p.set("collapse_num_loops", IntegerAttr(count), start)
    start = p.position
    if p.since(22) and p.accept("tiles"):
        p.expect("(")
        sizes = p.separated(p.integer)
        p.expect(")")
        p.set("tile_sizes", DenseArrayAttr(I64, tuple(sizes)), start)
    p.add_region(p.region(variables))
    p.attr_dict()


def _read_loop_handle(p: OpParser) -> Use:
    p.expect("(")
    handle = p.operand()
    p.expect(")")
    return handle


@dialect.syntax("omp.canonical_loop")
def canonical_loop(p: OpParser) -> None:
    """`(%handle) %i : type in range(%count) {...}`."""
    handles = [_read_loop_handle(p)] if p.at("(") else []
    variable = p.typed_argument()
    p.expect("in", "range", "(")
    p.add_operand(p.operand(), variable.type)
    p.expect(")")
    p.add_operands(handles, p.values.make_type("omp.cli"))
    p.add_region(p.region([variable]))
    p.attr_dict()


@dialect.syntax("omp.unroll_heuristic")
@dialect.syntax("omp.unroll_full", "omp.unroll_partial", since=TRUNK)
def unroll(p: OpParser) -> None:
    p.add_operand(_read_loop_handle(p), p.values.make_type("omp.cli"))
    if p.accept("->"):
        p.expect("(", ")")
    if p.name == "omp.unroll_partial":
        p.properties()
    p.attr_dict()


@dialect.directive("LoopTransformClis")
def transformed_loops(p: OpParser) -> tuple[list[Use], list[Use]]:
    """`(%generated) <- (%consumed)`."""
    generated = [] if p.at("<") else p.operands("(")
    p.expect("<", "-")
    return generated, p.operands("(")


@dialect.syntax("omp.target_allocmem")
def target_allocation(p: OpParser) -> None:
    """`%device : type, allocated type (%parameters : types), %sizes`."""
    p.add_operand(p.operand(), p.colon_type())
    p.expect(",")
    start = p.position
    p.set("in_type", TypeAttr(p.read_type()), start)
    parameters: list[Use] = []
    if p.accept("("):
        parameters = p.operands()
        p.add_operands(parameters, p.colon_types())
        p.expect(")")
    sizes = p.operands() if p.accept(",") else []
    p.add_operands(sizes, INDEX)
    p.set_segments((1, len(parameters), len(sizes)))
    p.attr_dict()
    p.add_results(I64)
