"""The rules of scf's loops."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.scf import dialect
from mlirls.dialects.shared.branches import check_edge
from mlirls.dialects.shared.control import body_of, check_counted_loop, terminator_of
from mlirls.dialects.shared.functions import differ, first_difference
from mlirls.dialects.shared.index_lists import check_index_list
from mlirls.ir.attributes import DialectAttr, IntegerAttr
from mlirls.ir.problems import Part, Problem, Undecided
from mlirls.ir.types import INDEX
from mlirls.verify.view import Op

_MASKS = ("gpu.mask",)


@dialect.rule("scf.for", foreign=True)
def each_carried_value_is_a_result(op: Op) -> Iterator[Problem]:
    """The body takes a counter of the bounds' type and then the carried values, which keep their number and types from
    `iter_args` through the yield to the results.
    """
    inits = op.types("initArgs")
    if len(inits) != len(op.result_types):
        yield op.error(
            f"mismatch in number of loop-carried values and defined values: {len(inits)} and {len(op.result_types)}"
        )
    arguments = body_of(op).argument_types
    if not arguments:
        yield op.error("expected body to have at least 1 argument(s) for the induction variable, but got 0")
    yield from check_counted_loop(op, inits)
    if differ(arguments[0], op.type("lowerBound")):
        yield op.error("expected induction variable to be same type as bounds and step")


@dialect.rule("scf.while", foreign=True)
def regions_end_in_condition_and_yield(op: Op) -> Iterator[Problem]:
    """The first region ends in `scf.condition`, and the `do` region in `scf.yield`."""
    for number, (region, name) in enumerate((("before", "scf.condition"), ("after", "scf.yield"))):
        last = body_of(op, number).last
        if last is None or not last.is_a(name):
            yield op.error(
                f"expects the '{region}' region to terminate with '{name}'",
                note=("terminator here", last) if last else None,
            )


@dialect.rule("scf.while", foreign=True)
def values_pass_between_the_regions(op: Op) -> Iterator[Problem]:
    """The operands and the yielded values fit the first region's arguments, and what `scf.condition` forwards fits both
    the `do` region's arguments and the results.
    """
    before, after = body_of(op), body_of(op, 1)
    condition, back = terminator_of(before), terminator_of(after)
    yield from check_edge(op, None, 0, op.operand_types, before.argument_types)
    yield from check_edge(op, condition, None, condition.types("args"), op.result_types)
    yield from check_edge(op, condition, 1, condition.types("args"), after.argument_types)
    yield from check_edge(op, back, 0, back.operand_types, before.argument_types)


@dialect.rule("scf.forall", foreign=True)
def body_takes_counters_and_outputs(op: Op) -> Iterator[Problem]:
    """The body takes an `index` for each loop and then each shared output, and each shared output has a result."""
    rank, outputs, arguments = len(op.integers("staticLowerBound")), op.types("outputs"), body_of(op).argument_types
    if len(op.result_types) != len(outputs):
        yield op.error(f"produces {len(op.result_types)} results, but has only {len(outputs)} outputs")
    if len(arguments) != rank + len(outputs):
        yield op.error(f"region expects {rank} arguments for its counters, and {len(outputs)} for its outputs")
    if (at := first_difference(arguments, [INDEX] * rank)) is not None:
        yield op.error(f"expects {at}-th block argument to be an index")
    if (at := first_difference(arguments[rank:], outputs)) is not None:
        yield op.error(
            f"type mismatch between {at}-th output and corresponding block argument", op.values("outputs")[at]
        )


@dialect.rule("scf.forall")
def each_counter_has_bounds_and_a_mapping(op: Op) -> Iterator[Problem]:
    """Each counter has a lower bound, an upper bound and a step. A `mapping` has an entry for each counter, and at most
    one mask.
    """
    rank, mapping = len(op.integers("staticLowerBound")), op.array("mapping")
    masks = sum(isinstance(item, DialectAttr) and item.name in _MASKS for item in mapping)
    if mapping and len(mapping) - masks != rank:
        yield op.error("mapping attribute size must match op rank")
    if masks > 1:
        yield op.error('"mapping" supports at most one device masking attribute')
    for noun, suffix in (("lower bound", "LowerBound"), ("upper bound", "UpperBound"), ("step", "Step")):
        yield from check_index_list(op, noun, rank, f"static{suffix}", f"dynamic{suffix}")


@dialect.rule("scf.forall.in_parallel")
def ops_combine_into_the_outputs(op: Op) -> Iterator[Problem]:
    """The region holds only ops that combine in parallel, such as `tensor.parallel_insert_slice`, and they write to the
    loop's `shared_outs` arguments.
    """
    loop = op.parent
    shared = body_of(loop).arguments[len(loop.integers("staticLowerBound")) :]
    for inner in body_of(op).ops:
        if not inner.is_a("tensor.parallel_insert_slice") and op.until(21):
            yield op.error("expected only tensor.parallel_insert_slice ops", note=("this is not one", inner))
        if op.since(22) and not inner.has_trait("ParallelCombiningOpInterface"):
            yield op.error("expected only ParallelCombiningOpInterface ops", note=("this is not one", inner))
        if "dest" in inner.definition.groups and inner.value("dest") not in shared:
            yield inner.error("may only insert into an output block argument", "dest")


@dialect.rule("scf.parallel", foreign=True)
def each_counter_has_bounds_and_a_positive_step(op: Op) -> Iterator[Problem]:
    """There is at least one counter, and each is an `index` with its own bounds and a positive step."""
    steps, arguments = op.values("step"), body_of(op).argument_types
    if not steps:
        yield op.error("needs at least one tuple element for lowerBound, upperBound and step")
    for step in steps:
        if isinstance(constant := step.constant, IntegerAttr) and constant.value <= 0:
            yield op.error("constant step operand must be positive", step)
    if len(arguments) != len(steps):
        yield op.error(
            f"expects the same number of induction variables: {len(arguments)} as bound and step values: {len(steps)}"
        )
    if any(differ(type, INDEX) for type in arguments):
        yield op.error("expects arguments for the induction variable to be of index type")


@dialect.rule("scf.parallel", foreign=True)
def each_result_is_reduced(op: Op) -> Iterator[Problem]:
    """The body ends in an `scf.reduce`, and each result has an initial value and a reduction of its type."""
    reduce, results, inits = terminator_of(body_of(op)), op.result_types, op.types("initVals")
    if not reduce.is_a("scf.reduce"):
        raise Undecided
    for noun, count in (("reductions", reduce.as_written.region_count), ("initial values", len(inits))):
        if count != len(results):
            yield op.error(f"expects number of results: {len(results)} to be the same as number of {noun}: {count}")
    if (at := first_difference(reduce.operand_types, results)) is not None:
        yield reduce.error(
            f"expects type of {at}-th reduction operand: '{reduce.operand_types[at]}' to be the same as the "
            f"{at}-th result type: '{results[at]}'",
            Part("operand", at),
        )
    yield from check_edge(op, None, None, inits, results)


@dialect.rule("scf.reduce", foreign=True)
def each_operand_has_a_reduction(op: Op) -> Iterator[Problem]:
    """Each operand has a region that takes two values of its type and ends in `scf.reduce.return`."""
    if len(op.regions) != len(op.operand_types):
        yield op.error(
            f"expects number of reduction regions: {len(op.regions)} to be the same as number of reduction "
            f"operands: {len(op.operand_types)}"
        )
    for at, type in enumerate(op.operand_types):
        body = body_of(op, at)
        last = terminator_of(body)
        if len(body.argument_types) != 2 or any(differ(argument, type) for argument in body.argument_types):
            yield op.error(f"expected two block arguments with type '{type}' in the {at}-th reduction region")
        elif not last.is_a("scf.reduce.return"):
            yield op.error("reduction bodies must be terminated with an 'scf.reduce.return' op")


@dialect.rule("scf.reduce.return", foreign=True)
def reduction_returns_its_input_type(op: Op) -> Iterator[Problem]:
    """A reduction returns a value of the type of the two that it combines."""
    inputs = op.block.argument_types
    if inputs and differ(inputs[0], op.operand_types[0]):
        yield op.error(f"must have type '{inputs[0]}' (the type of the reduction inputs)", Part("operand", 0))
