"""The hand-written syntax of the scf dialect."""

from __future__ import annotations

from mlirls.dialects.scf import dialect
from mlirls.dialects.shared.control import read_branches, read_carried_values, read_cases, read_counter, read_loop_body
from mlirls.dialects.shared.index_lists import read_index_list
from mlirls.ir.attributes import UNIT, DenseArrayAttr
from mlirls.ir.types import I1, I64, INDEX
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser


def _flag(p: OpParser, keyword: str, name: str) -> None:
    start = p.position
    if p.accept(keyword):
        p.set(name, UNIT, start)


@dialect.syntax("scf.execute_region")
def read_execute_region(p: OpParser) -> None:
    p.add_results(*p.optional_arrow_types())
    if p.sees("no_inline") and p.since(22):
        _flag(p, "no_inline", "no_inline")
    p.add_region(p.region())
    p.attr_dict()


@dialect.syntax("scf.for")
def read_for(p: OpParser) -> None:
    if p.sees("unsigned") and p.since(22):
        _flag(p, "unsigned", "unsignedCmp")
    counter = p.argument()
    bounds = []
    for separator in ("=", "to", "step"):
        p.expect(separator)
        bounds.append(p.operand())
    carried, inits, types = read_carried_values(
        p, "iter_args", "mismatch in number of loop-carried values and defined values"
    )
    counter.type = p.read_type() if p.accept(":") else INDEX
    p.add_operands(bounds, counter.type)
    p.add_operands(inits, types)
    p.add_results(*types)
    read_loop_body(p, [counter, *carried])


@dialect.syntax("scf.if")
def read_if(p: OpParser) -> None:
    p.add_operand(p.operand(), I1)
    read_branches(p)


@dialect.syntax("scf.forall")
def read_forall(p: OpParser) -> None:
    counters = p.enclosed("(", lambda: read_counter(p))
    sizes = []

    def bounds(name: str) -> None:
        found = read_index_list(p, "(")
        p.set(name, found.static)
        p.add_operands(found.values, INDEX)
        sizes.append(len(found.values))

    if p.accept("in"):
        bounds("staticUpperBound")
        sizes = [0, *sizes, 0]
        p.set("staticLowerBound", DenseArrayAttr(I64, (0,) * len(counters)))
        p.set("staticStep", DenseArrayAttr(I64, (1,) * len(counters)))
    else:
        for separator, name in (("=", "staticLowerBound"), ("to", "staticUpperBound"), ("step", "staticStep")):
            p.expect(separator)
            bounds(name)
    shared, outputs, types = read_carried_values(p, "shared_outs", "mismatch between out operands and types")
    p.add_operands(outputs, types)
    p.add_results(*types)
    p.set_segments((*sizes, len(outputs)))
    read_loop_body(p, [*counters, *shared])


@dialect.syntax("scf.forall.in_parallel")
def read_in_parallel(p: OpParser) -> None:
    p.ensure_block(p.add_region(p.region()))
    p.attr_dict()


@dialect.syntax("scf.parallel")
def read_parallel(p: OpParser) -> None:
    if p.sees("unsigned") and p.since(TRUNK):
        _flag(p, "unsigned", "unsignedCmp")
    counters = p.enclosed("(", lambda: read_counter(p))
    for separator in ("=", "to", "step"):
        p.expect(separator)
        start = p.position
        bounds = p.operands("(")
        if len(bounds) != len(counters):
            p.fail(f"expected {len(counters)} operands", start)
        p.add_operands(bounds, INDEX)
    inits = p.operands("(") if p.accept("init") else []
    types = p.optional_arrow_types()
    p.add_operands(inits, types)
    p.add_results(*types)
    p.set_segments((*[len(counters)] * 3, len(inits)))
    read_loop_body(p, counters)


@dialect.syntax("scf.while")
def read_while(p: OpParser) -> None:
    arguments, inits = p.assignments() if p.at("(") else ([], [])
    p.expect(":")
    start = p.position
    type = p.function_type()
    if len(type.inputs) != len(inits):
        p.fail(f"expected as many input types as operands (expected {len(inits)} got {len(type.inputs)})", start)
    for argument, input in zip(arguments, type.inputs, strict=True):
        argument.type = input
    p.add_operands(inits, type.inputs)
    p.add_results(*type.results)
    p.add_region(p.region(arguments))
    p.expect("do")
    p.add_region(p.region())
    p.attr_dict(keyword=True)


dialect.directive("SwitchCases")(read_cases)
