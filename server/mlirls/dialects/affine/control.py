"""The rules of affine loops and conditions."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from mlirls.dialects.affine import dialect
from mlirls.dialects.affine.identifiers import check_identifiers
from mlirls.dialects.shared.branches import check_edge
from mlirls.dialects.shared.control import check_counted_loop
from mlirls.dialects.shared.functions import differ, first_difference
from mlirls.ir.affine import AffineMap, IntegerSet
from mlirls.ir.problems import Code, Part, Problem, Undecided
from mlirls.ir.types import INDEX, FloatType, IntegerType, Type
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_SIDES = ("lower", "upper")
_REDUCIBLE: dict[str, Callable[[Type], bool]] = {
    "assign": lambda _: True,
    **dict.fromkeys(("addf", "mulf", "maximumf", "minimumf"), lambda type: isinstance(type, FloatType)),
    **dict.fromkeys(("addi", "muli", "andi", "ori"), lambda type: isinstance(type, IntegerType)),
    **dict.fromkeys(("maxs", "mins"), lambda type: isinstance(type, IntegerType) and type.sign == "s"),
    **dict.fromkeys(("maxu", "minu"), lambda type: isinstance(type, IntegerType) and type.sign == "u"),
}
_ALSO_REDUCIBLE: dict[str, Callable[[Type], bool]] = {
    **dict.fromkeys(("maxnumf", "minnumf"), lambda type: isinstance(type, FloatType)),
    **dict.fromkeys(("maxs", "mins", "maxu", "minu"), lambda type: isinstance(type, IntegerType) and not type.sign),
    "xori": lambda type: isinstance(type, IntegerType),
}
"""On trunk."""


@dialect.rule("affine.for", foreign=True)
def body_takes_the_counter_and_carried_values(op: Op) -> Iterator[Problem]:
    """The body takes an `index` counter and then the carried values, which keep their number and types from `iter_args`
    through the yield to the results.
    """
    arguments = op.regions[0].blocks[0].argument_types
    if not arguments or differ(arguments[0], INDEX):
        article = "an" if op.since(TRUNK) else "a single"
        yield op.error(f"expected body to have {article} index argument for the induction variable")
    last = op.regions[0].blocks[0].last
    if last and last.is_a("affine.yield") and op.result_types and not last.operand_types:
        return  # MLIR blames the yield.
    yield from check_counted_loop(op, op.types("inits"))


@dialect.rule("affine.for", foreign=True, since=TRUNK)
def step_is_positive(op: Op) -> Iterator[Problem]:
    """A loop's step is at least 1."""
    if (step := op.integer("step")) < 1:
        yield op.error(f"expected step to be a positive integer, got {step}", "step")


@dialect.rule("affine.for", foreign=True)
def bounds_are_affine(op: Op) -> Iterator[Problem]:
    """Each bound is a map with at least one result, applied to valid dimensions and symbols. The other operands are one
    for each result.
    """
    for side in _SIDES:
        map, operands = op.require(f"{side}BoundMap", AffineMap), op.values(f"{side}BoundOperands")
        if not map.results and op.since(21):
            yield op.error(f"expected {side} bound map to have at least one result", f"{side}BoundMap")
        if map.inputs:
            yield from check_identifiers(op, operands, map.dims)
    inputs = sum(op.require(f"{side}BoundMap", AffineMap).inputs for side in _SIDES)
    if op.result_types and len(op.operand_types) - inputs != len(op.result_types):
        yield op.error("mismatch between the number of loop-carried values and results")


dialect.carries_over("affine.if", until=19)


@dialect.rule("affine.if", foreign=True)
def condition_is_affine(op: Op) -> Iterator[Problem]:
    """The condition is an integer set, with a valid dimension or symbol for each of its inputs."""
    if not op.get("condition", IntegerSet):  # Only MLIR 19 leaves this to the verifier.
        yield op.error("requires an integer set attribute named 'condition'", code=Code.MISSING_ATTRIBUTE)
    condition = op.require("condition", IntegerSet)
    if len(op.operand_types) != condition.inputs:
        yield op.error("operand count and condition integer set dimension and symbol count must match", "condition")
    yield from check_identifiers(op, op.operands, condition.dims)


@dialect.rule("affine.if", foreign=True)
def results_need_an_else(op: Op) -> Iterator[Problem]:
    """An `affine.if` with results has an `else`."""
    if op.regions[1].entry is None:
        yield from check_edge(op, None, None, (), op.result_types)


@dialect.rule("affine.parallel")
def each_counter_has_bounds_and_a_step(op: Op) -> Iterator[Problem]:
    """Each counter has a step and at least one bound on each side, and the maps have just those bounds."""
    counters, steps = len(op.regions[0].blocks[0].argument_types), len(op.array("steps"))
    lower, upper = (op.integers(f"{side}BoundsGroups") for side in _SIDES)
    if not counters == len(lower) == len(upper) == steps:
        yield op.error(
            f"the number of region arguments ({counters}) and the number of map groups for lower ({len(lower)}) and "
            f"upper bound ({len(upper)}), and the number of steps ({steps}) must all match"
        )
    for side, groups in zip(_SIDES, (lower, upper), strict=True):
        if 0 in groups and op.since(21):
            yield op.error(f"expected {side} bound map to have at least one result", f"{side}BoundsGroups")
        if (total := sum(groups) % (1 << 32)) != len(op.require(f"{side}BoundsMap", AffineMap).results):
            yield op.error(f"expected {side} bounds map to have {total} results", f"{side}BoundsMap")


def _can_reduce(table: dict[str, Callable[[Type], bool]], kind: str | None, type: Type) -> bool:
    return kind in table and table[kind](type)


def _reduction_kinds(op: Op) -> dict[int, str]:
    """They are those of `memref.atomic_rmw`, whose numbers differ between versions."""
    atomic = op.definition_of("memref.atomic_rmw")
    if atomic is None or (kinds := atomic.attributes["kind"].constraint.enum) is None:
        raise Undecided
    return {number: name for name, number in kinds.cases.items()}


@dialect.rule("affine.parallel")
def each_result_has_a_reduction(op: Op) -> Iterator[Problem]:
    """Each result has a kind of reduction that suits its type, such as `addf` for a float."""
    reductions = op.integers("reductions")
    if len(reductions) != len(op.result_types):
        yield op.error("a reduction must be specified for each output", "reductions")
    for number, type in zip(reductions, op.result_types, strict=True):
        kind = _reduction_kinds(op).get(number)
        if not _can_reduce(_REDUCIBLE, kind, type) and (op.until(BASE) or not _can_reduce(_ALSO_REDUCIBLE, kind, type)):
            yield op.error("result type cannot match reduction attribute", "reductions")


@dialect.rule("affine.parallel")
def parallel_bounds_are_affine(op: Op) -> Iterator[Problem]:
    """The operands of a parallel loop's bounds are valid dimensions and symbols."""
    lower, upper = (op.require(f"{side}BoundsMap", AffineMap) for side in _SIDES)
    if len(op.operand_types) < lower.inputs:
        yield op.error(f"has {len(op.operand_types)} operands, but its lower bounds map takes {lower.inputs}")
    yield from check_identifiers(op, op.operands[: lower.inputs], lower.dims)
    yield from check_identifiers(op, op.operands[lower.inputs :], upper.dims)


@dialect.rule("affine.yield", foreign=True)
def yield_gives_the_results(op: Op) -> Iterator[Problem]:
    """An `affine.yield` ends an `affine.for`, `affine.if` or `affine.parallel`, and gives a value of the right type for
    each of its results.
    """
    if not op.parent.is_a("affine.for", "affine.if", "affine.parallel"):
        yield op.error("only terminates affine.if/for/parallel regions")
    results = op.parent.result_types
    if len(results) != len(op.operand_types):
        yield op.error("parent of yield must have same number of results as the yield operands")
    if (at := first_difference(op.operand_types, results)) is not None:
        message = f"types mismatch between yield op and its parent: expected '{results[at]}'"
        yield op.error(message, Part("operand", at), code=Code.TYPE_MISMATCH)
