"""The rules of patterns, of what they match, and of what they build."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.pdl import dialect
from mlirls.dialects.pdl.syntax import VALUE
from mlirls.dialects.shared.patterns import check_range_elements, may_infer_its_types, range_of
from mlirls.dialects.shared.restating import with_type
from mlirls.ir.problems import Part, Problem, Undecided
from mlirls.ir.types import is_dialect_type
from mlirls.verify.view import Op, Value

_RESULTS = ("pdl.result", "pdl.results")
_CONNECTED = ("pdl.operand", "pdl.operands", "pdl.operation", *_RESULTS)


def _is_in_rewrite(op: Op) -> bool:
    return op.parent.is_a("pdl.rewrite")


def _users(op: Op) -> list[Op]:
    return [user for result in op.results for user, _ in result.uses]


def _is_bound(op: Op) -> bool:
    return any(not user.is_a(*_RESULTS) or _users(user) for user in _users(op))


def _check_bound(op: Op) -> Iterator[Problem]:
    if op.parent.is_a("pdl.pattern") and not _is_bound(op):
        yield op.error("expected a bindable user when defined in the matcher body of a `pdl.pattern`")


@dialect.rule("pdl.apply_native_constraint")
def constraint_has_arguments(op: Op) -> Iterator[Problem]:
    """A native constraint has at least one argument, and returns no operation."""
    if not op.operand_types:
        yield op.error("expected at least one argument")
    for at, type in enumerate(op.result_types):
        if is_dialect_type(type, "pdl.operation"):
            yield op.error("returning an operation from a constraint is not supported", Part("result_type", at))


@dialect.rule("pdl.apply_native_rewrite")
def native_rewrite_has_values(op: Op) -> Iterator[Problem]:
    """A native rewrite has at least one argument or result."""
    if not op.operand_types and not op.result_types:
        yield op.error("expected at least one argument or result")


@dialect.rule("pdl.attribute")
def attribute_is_constant_or_bound(op: Op) -> Iterator[Problem]:
    """An attribute has a constant value or a type, not both.

    Without a value it stands in the matcher, where something uses it.
    """
    if not op.has("value"):
        if _is_in_rewrite(op):
            yield op.error("expected constant value when specified within a `pdl.rewrite`")
        yield from _check_bound(op)
    elif op.has("valueType"):
        yield op.error("expected only one of [`type`, `value`] to be set", "value")


@dialect.rule("pdl.operand", "pdl.operands", "pdl.type", "pdl.types")
def variable_is_bound(op: Op) -> Iterator[Problem]:
    """In a matcher, an operand or a type that is not constant is used by something that binds it."""
    if not op.has("constantType") and not op.has("constantTypes"):
        yield from _check_bound(op)


@dialect.rule("pdl.operation")
def operation_can_be_matched_or_built(op: Op) -> Iterator[Problem]:
    """Each attribute has a name, and an operation in a matcher is used.

    One that a rewrite builds has a name, and result types that are known or can be inferred.
    """
    is_built = _is_in_rewrite(op)
    if is_built and not op.has("opName"):
        yield op.error("must have an operation name when nested within a `pdl.rewrite`")
    names, values = len(op.array("attributeValueNames")), len(op.positions("attributeValues"))
    if names != values:
        message = "expected the same number of attribute values and attribute names"
        yield op.error(f"{message}, got {names} names and {values} values", "attributeValueNames")
    if is_built and not _result_types_are_known(op) and _dialect_is_loaded(op):
        yield op.error("must have inferable or constrained result types when nested within `pdl.rewrite`", "typeValues")
    yield from _check_bound(op)


def _result_types_are_known(op: Op) -> bool:
    definition = op.definition_of(op.string("opName") or "")
    if may_infer_its_types(definition) or any(_replaces_an_earlier_op(op, *use) for use in op.results[0].uses):
        return True
    if types := op.values("typeValues"):
        return all(_is_constrained(type, op) for type in types)
    return definition is None or [result.arity == "one" for result in definition.results] in ([], [False])


def _dialect_is_loaded(op: Op) -> bool:
    """MLIR knows the op to be built only if the file uses its dialect."""
    prefix = (op.string("opName") or "").partition(".")[0] + "."
    *_, top = op.ancestors()
    return any(other.name.startswith(prefix) for other in top.walk())


def _replaces_an_earlier_op(op: Op, user: Op, position: int) -> bool:
    if not user.is_a("pdl.replace") or position == 0:
        return False
    replaced = user.operands[0].owner
    if replaced is None or replaced.block != op.block:
        return True
    order = op.block.ops
    return order.index(replaced) < order.index(op)


def _is_constrained(type: Value, built: Op) -> bool:
    source = type.owner
    if source is None:
        raise Undecided
    if source.is_a("pdl.apply_native_rewrite") or source.has("constantType") or source.has("constantTypes"):
        return True
    return source.is_a("pdl.type", "pdl.types") and any(
        user.block != built.block and user.is_a("pdl.operand", "pdl.operands", "pdl.operation")
        for user in _users(source)
    )


@dialect.rule("pdl.range")
def range_has_one_element_type(op: Op) -> Iterator[Problem]:
    """Each operand is an element of the resulting range, or a range of such elements."""
    yield from check_range_elements(op)


@dialect.rule("pdl.replace")
def replacement_is_given_once(op: Op) -> Iterator[Problem]:
    """An operation is replaced either by another operation or by values."""
    if op.has("replOperation") and op.has("replValues"):
        message = "expected no replacement values to be provided when the replacement operation is present"
        yield op.error(message, "replValues")


@dialect.rule("pdl.results")
def all_results_are_a_range(op: Op) -> Iterator[Problem]:
    """Without an index, the results are a `!pdl.range<value>`."""
    if not op.has("index") and op.result_type is VALUE:
        yield op.error(
            f"expected `pdl.range<value>` result type when no index is specified, but got: '{VALUE}'",
            "val",
            fix=with_type(op, range_of(VALUE)),
        )


@dialect.rule("pdl.rewrite")
def rewrite_is_named_or_inline(op: Op) -> Iterator[Problem]:
    """A rewrite has either a body or the name of an external rewrite, and only the latter takes arguments."""
    is_inline = op.regions[0].entry is not None
    if op.has("name"):
        if is_inline:
            yield op.error("expected rewrite region to be empty when rewrite is external", "name")
    elif not is_inline:
        yield op.error("expected rewrite region to be non-empty if external name is not specified")
    elif op.has("externalArgs"):
        yield op.error("expected no external arguments when the rewrite is specified inline", "externalArgs")


@dialect.rule("pdl.pattern")
def pattern_matches_one_graph(op: Op) -> Iterator[Problem]:
    """A pattern holds only `pdl` ops, matches at least one operation and ends in `pdl.rewrite`, and all that the
    rewrite uses of the match is connected.
    """
    body = op.regions[0].entry
    children = body.ops if body else []
    if not children or not children[-1].is_a("pdl.rewrite"):
        yield op.error("expected body to terminate with `pdl.rewrite`")
    if stranger := next((child for child in op.walk() if not child.name.startswith("pdl.")), None):
        yield op.error("expected only `pdl` operations within the pattern body", note=("this is not one", stranger))
    if not any(child.is_a("pdl.operation") for child in children):
        yield op.error("the pattern must contain at least one `pdl.operation`")
    rewritten = [
        child
        for child in children
        if child.is_a(*_CONNECTED) and any(user.is_a("pdl.rewrite") or _is_in_rewrite(user) for user in _users(child))
    ]
    component = _component(rewritten[0]) if rewritten else set()
    if apart := next((child for child in rewritten if child not in component), None):
        yield op.error("the operations must form a connected component", note=("this one is not connected", apart))


def _component(start: Op) -> set[Op]:
    """The ops of the matcher that are reached through users, matched operands and the owners of results."""
    pending, reached = [start], set()
    while pending:
        op = pending.pop()
        if op in reached or op.is_a("pdl.rewrite") or not op.parent.is_a("pdl.pattern"):
            continue
        reached.add(op)
        sources = op.values("operandValues") if op.is_a("pdl.operation") else op.operands if op.is_a(*_RESULTS) else []
        pending += [owner for source in sources if (owner := source.owner)] + _users(op)
    return reached
