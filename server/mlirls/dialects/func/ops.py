"""The syntax and rules of the func dialect."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.func import dialect
from mlirls.dialects.shared.functions import (
    check_call,
    check_return,
    declaration_is_not_public,
    differ,
    read_function,
    signature_of,
)
from mlirls.ir.attributes import SymbolRefAttr
from mlirls.ir.problems import Code, Fix, Part, Problem
from mlirls.verify.view import Op

dialect.syntax("func.func")(read_function)
dialect.rule("func.func", foreign=True)(declaration_is_not_public)


@dialect.rule("func.call", foreign=True)
def call_fits_the_callee(op: Op) -> Iterator[Problem]:
    return check_call(op, "func.func")


@dialect.rule("func.return", foreign=True)
def operands_are_the_results(op: Op) -> Iterator[Problem]:
    if op.parent.name == "func.func":
        yield from check_return(op, op.parent)


@dialect.rule("func.constant", foreign=True)
def constant_names_a_function_of_its_type(op: Op) -> Iterator[Problem]:
    reference = op.require("value", SymbolRefAttr)
    function = op.lookup(reference)
    message = f"reference to undefined function '{reference.leaf}'"
    if function is None:
        yield op.undefined_symbol("value", reference, message)
    elif not function.is_a("func.func"):
        yield op.error(message, "value", note=(f"it names this '{function.name}'", function))
    elif differ(expected := signature_of(function), op.result_type):
        place = Part("result_type", 0)
        message = f"reference to function with mismatched type: expected '{expected}'"
        yield op.error(message, place, fix=Fix.replace(place, str(expected)), code=Code.TYPE_MISMATCH)
