"""EmitC before MLIR 22. In MLIR 19 there were no lvalues: a variable had the type of its value."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.emitc import dialect
from mlirls.dialects.emitc.types import is_array
from mlirls.ir.problems import Code, Problem
from mlirls.verify.view import Op

_PLACES = ("emitc.variable", "emitc.subscript", "emitc.get_global", "emitc.member", "emitc.member_of_ptr")

dialect.carries_over("emitc.expression", "emitc.verbatim", until=21)


@dialect.rule("emitc.assign", until=19)
def place_takes_the_value(op: Op) -> Iterator[Problem]:
    """The target is a variable, a global, a member or an element, and has the value's type."""
    owner, found, wanted = op.value("var").owner, op.type("value"), op.type("var")
    if owner is None or not owner.is_a(*_PLACES):
        places = "get_global, member, member of pointer, subscript or variable"
        yield op.error(f"requires first operand to be a {places}", "var")
    if found is not wanted:
        message = f"requires value's type ('{found}') to match variable's type ('{wanted}')"
        yield op.error(message, "value", code=Code.TYPE_MISMATCH)
    if is_array(wanted):
        yield op.error("cannot assign to array type", "var")
