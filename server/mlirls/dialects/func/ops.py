"""The syntax and rules of the func dialect."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.func import dialect
from mlirls.dialects.shared.branches import exits
from mlirls.dialects.shared.functions import (
    check_call,
    check_return,
    declaration_is_not_public,
    differ,
    read_function,
    signature_of,
)
from mlirls.dialects.shared.symbols import resolve
from mlirls.ir.attributes import SymbolRefAttr
from mlirls.ir.problems import Code, Fix, Part, Problem
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

dialect.syntax("func.func")(read_function)
dialect.rule("func.func", foreign=True)(declaration_is_not_public)


@dialect.rule("func.call", foreign=True)
def call_fits_the_callee(op: Op) -> Iterator[Problem]:
    """The callee is a `func.func`, and the call has its input and result types."""
    return check_call(op, "func.func")


@dialect.rule("func.return", foreign=True)
def return_gives_the_results(op: Op) -> Iterator[Problem]:
    """A `return` gives one value for each result of its function, of that result's type."""
    if (function := op.parent).name == "func.func":
        yield from check_return(op, function)


@dialect.rule("func.func", foreign=True, since=TRUNK)
def other_returns_give_the_results(op: Op) -> Iterator[Problem]:
    """A terminator of another dialect that leaves a function must also give the function's results."""
    for terminator in exits(op.regions[0]):
        if terminator.name != "func.return" and terminator.has_trait("ReturnLike"):
            yield from check_return(terminator, op)


@dialect.rule("func.constant", foreign=True)
def constant_names_a_function_of_its_type(op: Op) -> Iterator[Problem]:
    """The symbol is a `func.func`, and the result has that function's type."""
    reference = op.require("value", SymbolRefAttr)
    message = f"reference to undefined function '{reference.leaf}'"
    function = yield from resolve(op, "value", reference, ("func.func",), message)
    if differ(expected := signature_of(function), op.result_type):
        place = Part("result_type", 0)
        message = f"reference to function with mismatched type: expected '{expected}'"
        yield op.error(message, place, fix=Fix.replace(place, str(expected)), code=Code.TYPE_MISMATCH)
