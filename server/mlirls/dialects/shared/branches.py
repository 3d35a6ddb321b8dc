"""The values that control flow carries: to a block, and into and out of an op's regions.

ODS does not say which operands go where, so each dialect calls these from its own ops' rules.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mlirls.dialects.shared import dialect
from mlirls.dialects.shared.fixes import (
    results_as,
)
from mlirls.dialects.shared.functions import differ, first_difference
from mlirls.ir import tree
from mlirls.ir.attributes import DenseElementsAttr
from mlirls.ir.problems import Code, Fix, Part, Problem
from mlirls.ir.types import IntegerType, Type, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op, Region


class Destination(NamedTuple):
    block: str
    uses: list[Use]
    types: list[Type]


def read_destination(p: OpParser) -> Destination:
    """`^block` or `^block(%a, %b : type, type)`."""
    block = p.successor()
    if not p.accept("("):
        return Destination(block, [], [])
    start = p.position
    uses, types = p.operands(), p.colon_types()
    if len(uses) != len(types):
        p.fail(f"number of operands and types do not match: got {len(uses)} operands and {len(types)} types", start)
    p.expect(")")
    return Destination(block, uses, types)


def read_case(p: OpParser) -> tuple[int, Destination]:
    """`42: ^block(%a : type)`."""
    value = p.integer()
    p.expect(":")
    return value, read_destination(p)


def case_fields(
    flag: Type, cases: Sequence[tuple[int, Destination]]
) -> tuple[DenseElementsAttr | None, list[str], list[list[Use]], list[list[Type]]]:
    """What a switch's directive returns for its cases: their values, blocks, operands and operand types."""
    width = min(flag.width, 64) if isinstance(flag, IntegerType) and flag.width else 64
    half = 0 if width == 1 or (isinstance(flag, IntegerType) and flag.sign == "u") else 1 << (width - 1)
    values = tuple((value + half) % (1 << width) - half for value, _ in cases)
    kept = values[:1] if len(set(values)) == 1 else values
    return (
        DenseElementsAttr(VectorType((len(values),), flag), kept) if values else None,
        [destination.block for _, destination in cases],
        [destination.uses for _, destination in cases],
        [destination.types for _, destination in cases],
    )


def nested_positions(op: Op, group: str, sizes: str) -> list[range]:
    """The operand positions of each list in a variadic of variadics, whose lengths the attribute `sizes` holds."""
    positions, lists = op.positions(group), []
    for size in op.integers(sizes):
        lists.append(positions[: max(size, 0)])
        positions = positions[max(size, 0) :]
    return lists


def check_successors(op: Op, *forwarded: str | range) -> Iterator[Problem]:
    """`BranchOpInterface`'s rule. Each successor takes an operand group, given by its name or its positions."""
    for number, (block, group) in enumerate(zip(op.successors, forwarded, strict=False)):
        positions = op.positions(group) if isinstance(group, str) else group
        found, expected = op.operand_types[positions.start : positions.stop], block.argument_types
        if len(found) != len(expected):
            yield op.error(
                f"branch has {len(found)} operands for successor #{number}, but target block has {len(expected)}",
                Part("successor", number),
                plain=True,
            )
        elif (at := first_difference(found, expected)) is not None:
            yield op.error(
                f"type mismatch for bb argument #{at} of successor #{number}: "
                f"expected '{expected[at]}', got '{found[at]}'",
                Part("operand", positions[at]),
                code=Code.TYPE_MISMATCH,
                plain=True,
            )


@dialect.trait_rule("WeightedBranchOpInterface")
def each_successor_has_a_weight(op: Op) -> Iterator[Problem]:
    """Branch weights, if given, are one for each successor and not all zero."""
    weights, count = op.integers("branch_weights"), op.successor_count
    if weights and len(weights) != count:
        message = f"expects number of branch weights to match number of successors: {len(weights)} vs {count}"
        yield op.error(message, "branch_weights", plain=True)
    if weights and not any(weights) and op.since(21):
        yield op.error("branch weights cannot all be zero", "branch_weights", plain=True)


def check_edge(
    op: Op,
    source: Op | None,
    target: int | None,
    found: Sequence[Type],
    expected: Sequence[Type],
    mismatch: Callable[[Type, Type], bool] = differ,
    fix: Fix | None = None,
) -> Iterator[Problem]:
    """`RegionBranchOpInterface`'s rule for one edge: from a terminator to a region's number. None is `op` itself."""
    if len(found) != len(expected):
        fault = f"region branch point has {len(found)} operands, but region successor needs {len(expected)} inputs"
    else:
        at = next((at for at, pair in enumerate(zip(found, expected, strict=True)) if mismatch(*pair)), None)
        if at is None:
            return
        fault = f"successor operand type #{at} '{found[at]}' should match successor input type #{at} '{expected[at]}'"
    start = f"Operation {source.name}" if source else "parent"
    end = f"Region #{target}" if target is not None else f"Operation {op.name}" if op.since(TRUNK) else "parent"
    note = ("region branch point", source) if source else None
    yield op.error(f"along control flow edge from {start} to {end}: {fault}", note=note, fix=fix)


def exits(region: Region) -> Iterator[Op]:
    """The terminators by which control leaves a region."""
    for block in region.blocks:
        last = block.last
        if (
            last
            and last.is_known
            and (last.has_trait("RegionBranchTerminatorOpInterface") or last.has_trait("ReturnLike"))
        ):
            yield last


def check_yields(op: Op, results: Sequence[Type] | None = None) -> Iterator[Problem]:
    """The edges of an op whose every region hands its terminator's operands back as the op's results."""
    expected = op.result_types if results is None else tuple(results)
    for region in op.regions:
        for terminator in exits(region):
            if (found := terminator.operand_types) != expected:
                # Where the regions disagree, we cannot tell which is right.
                is_agreed = all(each.as_written.operand_types == found for other in op.regions for each in exits(other))
                fix = results_as(op, *found) if is_agreed and results is None else None
                yield from check_edge(op, terminator, None, found, expected, fix=fix)


def regions_yield_the_results(op: Op) -> Iterator[Problem]:
    """The op's region ends by giving a value of the right type for each of the op's results."""
    return check_yields(op)


def check_loop_values(
    op: Op,
    inits: Sequence[Type],
    carried: Sequence[Type],
    yielded: Sequence[Type] | None,
    results: Sequence[Type] | None,
) -> Iterator[Problem]:
    """`LoopLikeOpInterface`'s rule: the values that a loop carries keep their number and types all the way round."""
    if len(inits) != len(carried):
        yield op.error(f"different number of inits and region iter_args: {len(inits)} != {len(carried)}")
    if yielded is not None and len(yielded) != len(carried):
        yield op.error(f"different number of region iter_args and yielded values: {len(carried)} != {len(yielded)}")
    if results is not None and len(results) != len(carried):
        yield op.error(f"different number of loop results and region iter_args: {len(results)} != {len(carried)}")
    for at, (init, type) in enumerate(zip(inits, carried, strict=True)):
        if differ(init, type):
            yield op.error(f"{at}-th init and {at}-th region iter_arg have different type: '{init}' != '{type}'")
        if yielded is not None and differ(type, yielded[at]):
            yield op.error(
                f"{at}-th region iter_arg and {at}-th yielded value have different type: '{type}' != '{yielded[at]}'"
            )
    if results is not None and (position := first_difference(carried, results)) is not None:
        yield op.error(
            f"{position}-th region iter_arg and {position}-th loop result have different type: "
            f"'{carried[position]}' != '{results[position]}'",
        )


def read_then_and_else(p: OpParser) -> None:
    """`{ ... } else { ... } {attributes}`, of which only the first region must be written."""
    p.ensure_terminator(p.add_region(p.region()))
    if p.accept("else"):
        p.ensure_terminator(p.add_region(p.region()))
    else:
        p.add_region(tree.Region())
    p.attr_dict()
