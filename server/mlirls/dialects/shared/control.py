"""The loops, conditions and switches that several dialects write and check as scf does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.shared.branches import check_edge, check_loop_values, read_then_and_else
from mlirls.dialects.shared.index_lists import wrapped
from mlirls.ir.attributes import DenseArrayAttr
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.tree import Argument, Region
from mlirls.ir.types import I64, INDEX, Type
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Block, Op


def read_counter(p: OpParser) -> Argument:
    counter = p.argument(INDEX)
    p.optional_location()
    return counter


def read_carried_values(p: OpParser, keyword: str, mismatch: str) -> tuple[list[Argument], list[Use], list[Type]]:
    """An optional `keyword(%argument = %operand, ...) -> (types)`."""
    start = p.position
    if not p.accept(keyword):
        return [], [], []
    arguments, uses = p.assignments()
    types = p.optional_arrow_types() if keyword == "shared_outs" else p.arrow_types()
    if len(types) != len(arguments):
        p.fail(f"{mismatch}: {len(arguments)} and {len(types)}", start)
    for argument, type in zip(arguments, types, strict=True):
        argument.type = type
    return arguments, uses, types


def read_loop_body(p: OpParser, arguments: Sequence[Argument]) -> None:
    """The region, whose terminator may be left out, and the attributes after it."""
    p.ensure_terminator(p.add_region(p.region(arguments)))
    p.attr_dict()


def read_branches(p: OpParser) -> None:
    """`-> (types) { ... } else { ... }`, of which only the first region must be written."""
    p.add_results(*p.optional_arrow_types())
    read_then_and_else(p)


def read_cases(p: OpParser) -> tuple[DenseArrayAttr, list[Region]]:
    values, regions = [], []
    while p.accept("case"):
        values.append(wrapped(p.integer()))
        regions.append(p.region())
    return DenseArrayAttr(I64, tuple(values)), regions


def body_of(op: Op, number: int = 0) -> Block:
    return op.regions[number].blocks[0]


def terminator_of(block: Block) -> Op:
    if (last := block.last) is None:
        raise Undecided
    return last


def check_counted_loop(op: Op, inits: Sequence[Type]) -> Iterator[Problem]:
    """The values that a loop with one counter carries: in from `inits`, round its body, and out."""
    body = body_of(op)
    carried, terminator = body.argument_types[1:], terminator_of(body)
    yielded = terminator.operand_types
    if len(inits) == len(carried) == len(yielded) == len(op.result_types):
        edges = ((None, 0, inits, carried), (None, None, inits, op.result_types), (terminator, 0, yielded, carried))
        # Trunk leaves the types to the rule of these edges.
        yield from (fault for edge in edges for fault in check_edge(op, *edge) if op.since(TRUNK))
    yield from check_loop_values(op, inits, carried, yielded or None, op.result_types)
    yield from check_edge(op, terminator, 0, yielded, carried)


def each_region_has_a_case_of_its_own(op: Op) -> Iterator[Problem]:
    """A switch has one value for each case region, and no value twice."""
    cases, seen = op.integers("cases"), set()
    if len(cases) != len(op.regions) - 1:
        yield op.error(f"has {len(op.regions) - 1} case regions but {len(cases)} case values", "cases")
    for case in cases:
        if case in seen:
            yield op.error(f"has duplicate case value: {case}", "cases")
        seen.add(case)
