"""The ops that select operands, results and dimensions, and those that match structured ops."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from mlirls.dialects.transform import dialect
from mlirls.dialects.transform.handles import Kind, kind_of
from mlirls.dialects.transform.regions import body_of, first_without
from mlirls.ir.attributes import ArrayAttr
from mlirls.ir.problems import Fix, Problem
from mlirls.verify.view import Op

_MATCH = "transform.match.structured"
_BODY_CONDITIONS = ("reduction_position", "passthrough", "elementwise", "contraction")


@dialect.rule(_MATCH)
def body_holds_matchers(op: Op) -> Iterator[Problem]:
    """The body takes one handle to an op, and holds only ops that match."""
    body = body_of(op)
    if len(body.argument_types) != 1:
        yield op.error("expected one body argument")
    if kind_of(body.argument_types[0]) is not Kind.OPERATION:
        yield op.error("expected body argument to implement TransformHandleTypeInterface")
    if stranger := first_without(body.ops[:-1], "MatchOpInterface"):
        yield op.error("expects nested operations to implement MatchOpInterface", note=("this one does not", stranger))


@dialect.trait_rule("StructuredOpPredicateOpTrait")
def predicate_tests_the_matched_op(op: Op) -> Iterator[Problem]:
    """A structured predicate stands directly in `transform.match.structured`, and tests that body's argument."""
    if not op.parent.is_a(_MATCH):
        yield op.error(f"expects parent op to be '{_MATCH}'")
    if (arguments := op.block.arguments) and op.value("operand_handle") != arguments[0]:
        yield op.error("expected predicate to apply to the surrounding structured op", "operand_handle")


@dialect.rule(f"{_MATCH}.body")
def body_has_one_condition(op: Op) -> Iterator[Problem]:
    """At most one condition is asked of the body, and a `contraction` names two ops."""
    if len(given := [name for name in _BODY_CONDITIONS if op.has(name)]) > 1:
        listed = ", ".join(f'"{name}"' for name in _BODY_CONDITIONS)
        yield op.error(f"only one of {{{listed}}} is allowed", given[1])
    if (contraction := op.get("contraction", ArrayAttr)) and len(contraction.items) != 2:
        yield op.error('expects "contraction" to contain two elements', "contraction")


@dialect.rule(f"{_MATCH}.dim")
def dimension_has_one_iterator_type(op: Op) -> Iterator[Problem]:
    """A dimension is not asked to be both `parallel` and `reduction`."""
    if op.flag("parallel") and op.flag("reduction"):
        yield op.error("cannot request the same dimension to be both parallel and reduction", "reduction")


@dialect.rule(f"{_MATCH}.input", f"{_MATCH}.init")
def operand_request_is_consistent(op: Op) -> Iterator[Problem]:
    """An operand is not asked to be both a `permutation` and a `projected_permutation`, and a result binds a single
    operand.
    """
    if op.flag("permutation") and op.flag("projected_permutation"):
        yield op.error('"permutation" and "projected_permutation" are mutually exclusive', "projected_permutation")
    if op.has("result") and len(op.integers("raw_position_list")) > 1:
        yield op.error("cannot bind multiple inputs/inits to the same value", "raw_position_list")


@dialect.rule("transform.get_operand", "transform.get_result", f"{_MATCH}.dim", f"{_MATCH}.input", f"{_MATCH}.init")
def positions_are_all_or_listed(op: Op) -> Iterator[Problem]:
    """The positions are either `all`, or a list that is not empty and has no repeats."""
    name = "raw_dim_list" if op.has("raw_dim_list") else "raw_position_list"
    listed = op.integers(name)
    if op.flag("is_all") and op.flag("is_inverted"):
        yield op.error("cannot request both 'all' and 'inverted' values in the list", "is_inverted")
    if op.flag("is_all") and listed:
        yield op.error("cannot both request 'all' and specific values in the list", name)
    if not op.flag("is_all") and not listed:
        yield op.error("must request specific values in the list if 'all' is not specified", name)
    # MLIR finds only the repeats that are side by side.
    if any(one == other for one, other in pairwise(listed)):
        yield op.error("expected the listed values to be unique", name)


@dialect.rule(f"{_MATCH}.result")
def result_is_a_value_or_its_users(op: Op) -> Iterator[Problem]:
    """With one of `any` and `single`, the result is a handle to an op; with neither, it is a handle to a value."""
    if (op.flag("any") or op.flag("single")) != (kind_of(op.result_type) is Kind.OPERATION):
        wanted = "!transform.any_op" if op.flag("any") or op.flag("single") else "!transform.any_value"
        yield op.error(
            "expects either the any/single keyword or the type value handle result type",
            "result",
            fix=Fix.replace(op.type_part("result"), wanted),
        )
    if op.flag("any") and op.flag("single"):
        yield op.error("'any' and 'single' are mutually exclusive", "single")
