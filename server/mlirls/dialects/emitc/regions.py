"""Expressions, loops and switches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from mlirls.dialects.emitc import dialect
from mlirls.dialects.emitc.types import is_lvalue, is_scalar
from mlirls.dialects.shared.control import each_region_has_a_case_of_its_own
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.restating import with_types
from mlirls.ir.problems import Code, Problem, Undecided
from mlirls.ir.types import IntegerType, Type, is_dialect_type
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op, Region

_YIELD = "emitc.yield"
_ALWAYS_WITH_EFFECTS = (
    *("emitc.load", "emitc.call_opaque", "emitc.member_call_opaque"),
    *("emitc.pre_increment", "emitc.pre_decrement", "emitc.post_increment", "emitc.post_decrement"),
)
_ALWAYS_INLINED = (
    *("emitc.dereference", "emitc.get_field", "emitc.get_global", "emitc.literal", "emitc.member_of_ptr"),
    "emitc.subscript",
)
_NEVER_WITH_EFFECTS = (
    "emitc.address_of",
    "emitc.call",
    "emitc.cast",
    "emitc.conditional",
    "emitc.member",
    *_ALWAYS_INLINED,
)


def _ops(region: Region) -> list[Op]:
    return region.entry.ops if region.entry else []


def _is_fundamental(type: Type) -> bool:
    return is_scalar(type) and not is_dialect_type(type, "emitc.opaque")


def _has_side_effects(op: Op) -> bool:
    """An operator on any but the fundamental types may be overloaded."""
    if op.name == "emitc.cast" and op.since(TRUNK):
        return not op.flag("pure")
    if op.name in _ALWAYS_WITH_EFFECTS or op.name in _NEVER_WITH_EFFECTS:
        return op.name in _ALWAYS_WITH_EFFECTS
    if op.name == "emitc.apply":
        return op.string("applicableOperator") == "*"
    return not all(map(_is_fundamental, op.operand_types or op.result_types))


def _repeated_terms(root: Op) -> Iterator[Op]:
    """The ops that the C text of an expression would hold more than once."""
    visits: Counter[Op] = Counter()
    pending = [root]
    while pending:
        visits[term := pending.pop()] += 1
        if visits[term] == 2:
            yield term
        if visits[term] <= 2:
            pending += (owner for operand in term.operands if (owner := operand.owner))


@dialect.rule("emitc.expression", since=BASE)
def expression_is_one_tree_of_operators(op: Op) -> Iterator[Problem]:
    """The body has only operators, each with one result that is used, and yields one of those, of the result's type.

    An operator with side effects is used only once.
    """
    *terms, last = _ops(op.regions[0]) or [op]
    if not last.is_a(_YIELD) or not last.operand_types:
        yield op.error("must yield a value at termination")
    if not (root := last.operands[0].owner):
        yield op.error("yielded value has no defining op")
        return
    if root not in terms:
        raise Undecided  # The region is isolated, so that use is an error already.
    yield from _check_yielded_type(op, last)
    is_inlined = root.name in _ALWAYS_INLINED or (root.name == "emitc.member" and is_lvalue(root.type("operand")))
    if is_inlined and op.flag("do_not_inline") and op.since(TRUNK):
        yield op.error("root operation must be inlined but expression is marked do-not-inline", "do_not_inline")
    for term in terms:
        is_newly_allowed = term.name in (*_ALWAYS_INLINED, "emitc.member") and not op.until(BASE)
        if not term.has_trait("CExpressionInterface") and not is_newly_allowed:
            yield op.error("contains an unsupported operation", note=("it is here", term))
        if len(term.result_types) != 1:
            yield op.error("requires exactly one result for each operation", note=("it is here", term))
        if not term.results[0].uses:
            yield op.error("contains an unused operation", note=("it is here", term))
    for term in filter(_has_side_effects, _repeated_terms(root)):
        yield op.error("requires exactly one use for operations with side effects", note=("it is here", term))


def _check_yielded_type(op: Op, last: Op) -> Iterator[Problem]:
    if differ(last.operand_types[0], op.result_type):
        yield op.error(
            "requires yielded type to match return type",
            "result",
            code=Code.TYPE_MISMATCH,
            fix=with_types(op, last.operand_types),
        )


@dialect.rule("emitc.expression", until=21)
def each_term_is_used_once(op: Op) -> Iterator[Problem]:
    """The body has only operators, each with one result that is used once, and yields a value of the result's type."""
    *terms, last = _ops(op.regions[0]) or [op]
    if not last.is_a(_YIELD) or not last.operand_types:
        yield op.error("must yield a value at termination")
    yield from _check_yielded_type(op, last)
    for term in terms:
        if not (term.has_trait("CExpressionInterface") or term.has_trait("CExpression")):
            yield op.error("contains an unsupported operation", note=("it is here", term))
        if len(term.result_types) != 1:
            yield op.error("requires exactly one result for each operation", note=("it is here", term))
        if len(term.results[0].uses) != 1:
            yield op.error("requires exactly one use for each operation", note=("it is here", term))


@dialect.rule(_YIELD)
def loops_and_branches_yield_nothing(op: Op) -> Iterator[Problem]:
    """In an `emitc.for` or an `emitc.if`, which have no results, a yield has no value."""
    if op.parent.is_a("emitc.for", "emitc.if") and op.operand_types:
        yield op.error("yields a value not returned by parent", "result")


@dialect.rule("emitc.for")
def body_takes_the_counter(op: Op) -> Iterator[Problem]:
    """The body has one argument, the counter, which has the type of the bounds."""
    arguments = op.regions[0].blocks[0].argument_types
    if len(arguments) != 1:
        yield op.error("expected body to have a single block argument for the induction variable")
    if differ(arguments[0], op.type("lowerBound")):
        message = "expected induction variable to be same type as bounds and step"
        yield op.error(message, "lowerBound", code=Code.TYPE_MISMATCH)


dialect.rule("emitc.switch")(each_region_has_a_case_of_its_own)


@dialect.rule("emitc.switch")
def cases_yield_nothing(op: Op) -> Iterator[Problem]:
    """Each case ends in an `emitc.yield` without a value."""
    for number, region in enumerate(op.regions):
        if not (last := region.blocks[0].last):
            raise Undecided
        if last.operand_types:
            name = f"case region #{number - 1}" if number else "default region"
            message = f"expected each region to return 0 values, but {name} returns 1"
            yield op.error(message, note=("see yield operation here", last))


@dialect.rule("emitc.do")
def condition_is_one_expression(op: Op) -> Iterator[Problem]:
    """The condition is one `emitc.expression` of type `i1` and the yield of its result, and the
    body has no terminator.
    """
    body, condition = map(_ops, op.regions)
    if len(condition) != 2:
        wanted = f"exactly two operations: 'emitc.expression' followed by '{_YIELD}'"
        yield op.error(f"condition region must contain {wanted}, but found {len(condition)} operations")
    first, last = condition
    if not first.is_a("emitc.expression"):
        yield op.error(f"expected first op in condition region to be 'emitc.expression', but got {first.name}")
    type = first.result_type
    if not type.is_foreign and not (isinstance(type, IntegerType) and type.width == 1):
        yield op.error(f"emitc.expression in condition region must return 'i1', but returns '{type}'")
    if not last.is_a(_YIELD):
        yield op.error(f"expected last op in condition region to be '{_YIELD}', but got {last.name}")
    if not last.operand_types:
        yield op.error("expected condition region to return 1 value, but it returns 0 values")
    if last.operands[0] != first.results[0]:
        yield op.error(f"'{_YIELD}' must return result of 'emitc.expression' from this condition region", plain=True)
    if body and body[-1].has_trait("IsTerminator"):
        yield op.error("body region must not contain terminator", note=("it is here", body[-1]))
