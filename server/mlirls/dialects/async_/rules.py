"""The rules of the async dialect."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.async_ import dialect
from mlirls.dialects.async_.syntax import TOKEN, payload
from mlirls.dialects.shared.branches import check_edge, exits
from mlirls.dialects.shared.functions import (
    check_call,
    declaration_is_not_public,
    differ,
    first_difference,
    signature_of,
)
from mlirls.dialects.shared.restating import with_type
from mlirls.ir.base import comma
from mlirls.ir.problems import Problem
from mlirls.ir.types import Type, is_dialect_type
from mlirls.verify.view import Op

dialect.rule("async.func")(declaration_is_not_public)


def _payloads_differ(one: Type, other: Type) -> bool:
    return differ(payload(one), payload(other))


@dialect.rule("async.execute")
def body_takes_and_yields_payloads(op: Op) -> Iterator[Problem]:
    """The body's arguments are what the `!async.value` operands hold, and it yields what the results hold."""
    body = op.regions[0].blocks[0]
    operands = op.types("bodyOperands")
    yield from check_edge(op, None, 0, operands, body.argument_types, _payloads_differ)
    for terminator in exits(body.region):
        yield from check_edge(op, terminator, None, terminator.operand_types, op.types("bodyResults"), _payloads_differ)
    if first_difference([payload(type) for type in operands], body.argument_types) is not None:
        yield op.error("async body region argument types do not match the execute operation arguments types")


@dialect.rule("async.await")
def result_is_the_payload(op: Op) -> Iterator[Problem]:
    """Awaiting a token gives no result, and awaiting a value gives the type that it holds."""
    awaited, result = op.type("operand"), op.optional_type("result")
    if is_dialect_type(awaited, "async.token") and result:
        yield op.error("awaiting on a token must have empty result", "result")
    if is_dialect_type(awaited, "async.value") and result is not payload(awaited):
        yield op.error(
            f"result type '{result or '()'}' does not match async value type '{payload(awaited)}'",
            "result",
            fix=with_type(op, payload(awaited), "result"),
        )


@dialect.rule("async.func")
def results_are_a_token_and_values(op: Op) -> Iterator[Problem]:
    """An async function has at least one result.

    Each is an `!async.value`, but for the first, which may be an `!async.token`.
    """
    results = signature_of(op).results
    if not results:
        yield op.error("result is expected to be at least of size 1, but got 0", "function_type")
    for at, type in enumerate(results):
        if not is_dialect_type(type, "async.token", "async.value"):
            yield op.error(
                f"result type must be async value type or async token type, but got '{type}'", "function_type"
            )
        if at and type is TOKEN:
            message = (
                f"results' (optional) async token type is expected to appear as the 1st return value, but got {at + 1}"
            )
            yield op.error(message, "function_type")


@dialect.rule("async.call")
def call_fits_the_callee(op: Op) -> Iterator[Problem]:
    """The callee is an `async.func`, and the operands and results have the types that it declares."""
    return check_call(op, "async.func", noun="async function")


@dialect.rule("async.return")
def operands_are_the_payloads(op: Op) -> Iterator[Problem]:
    """The returned values have the types that the function's `!async.value` results hold."""
    if op.parent.name != "async.func":
        return
    expected = [payload(type) for type in signature_of(op.parent).results if type is not TOKEN]
    if len(expected) != len(op.operand_types) or first_difference(op.operand_types, expected) is not None:
        yield op.error(
            f"operand types do not match the types returned from the parent FuncOp: expected ({comma(expected)})"
        )
