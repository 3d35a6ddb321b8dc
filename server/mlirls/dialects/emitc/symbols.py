"""Functions, globals and the fields of classes, and the ops that name them."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.emitc import dialect
from mlirls.dialects.emitc.predicates import is_supported
from mlirls.dialects.emitc.syntax import NOT_AN_INITIAL_VALUE, is_source_text
from mlirls.dialects.emitc.types import content, initializer_type, is_array, is_lvalue, lvalue_of
from mlirls.dialects.shared.functions import check_call, differ, signature_of
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import wrong_result
from mlirls.dialects.shared.symbols import resolve
from mlirls.ir.attributes import ElementsAttr, FloatAttr, IntegerAttr, SymbolRefAttr, TypeAttr
from mlirls.ir.problems import Code, Problem, Remedy
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op


@dialect.rule("emitc.func")
def signature_can_be_written_in_c(op: Op) -> Iterator[Problem]:
    """A function takes no lvalue, and has at most one result, which is no array."""
    signature = signature_of(op)
    if any(map(is_lvalue, signature.inputs)):
        yield op.error("cannot have lvalue type as argument", "function_type")
    if len(signature.results) > 1:
        yield op.error(f"requires zero or exactly one result, but has {len(signature.results)}", "function_type")
    if any(map(is_array, signature.results)):
        yield op.error("cannot return array type", "function_type")


@dialect.rule("emitc.call")
def call_fits_the_callee(op: Op) -> Iterator[Problem]:
    """The callee is an `emitc.func`, and the operands and results have the types that it declares."""
    return check_call(op, "emitc.func")


@dialect.rule("emitc.declare_func")
def declared_function_exists(op: Op) -> Iterator[Problem]:
    """The declared name is that of an `emitc.func`."""
    name = op.require("sym_name", SymbolRefAttr)
    yield from resolve(op, "sym_name", name, ["emitc.func"], f"'{name.leaf}' does not reference a valid function")


@dialect.rule("emitc.return")
def operand_is_the_result(op: Op) -> Iterator[Problem]:
    """A return has a value of the function's result type, or none if the function has no result."""
    if not (function := op.parent).is_a("emitc.func"):
        return
    found, wanted, name = op.operand_types, signature_of(function).results, function.symbol_name
    note = ("the function is declared here", function, Remedy.CHANGE_THE_DECLARED_RESULTS)
    if len(found) != len(wanted):
        yield op.error(f"has {len(found)} operands, but enclosing function (@{name}) returns {len(wanted)}", note=note)
    if found and differ(found[0], wanted[0]):
        yield op.error(
            f"type of the return operand ('{found[0]}') doesn't match function result type ('{wanted[0]}') "
            f"in function @{name}",
            "operand",
            code=Code.TYPE_MISMATCH,
            plain=True,
            note=note,
        )


@dialect.rule("emitc.global", "emitc.field")
def variable_has_a_c_type(op: Op) -> Iterator[Problem]:
    """A global or a field has a type that can be written in C."""
    if not is_supported(op.require("type", TypeAttr).value):
        yield op.error("expected valid emitc type", "type")


@dialect.rule("emitc.global")
def global_starts_with_a_value_of_its_type(op: Op) -> Iterator[Problem]:
    """The initial value is opaque or has the global's type, with a tensor constant for an array.

    A global is not both `static` and `extern`.
    """
    type, value = op.require("type", TypeAttr).value, op.attr("initial_value")
    if isinstance(value, ElementsAttr) and not is_array(type):
        yield op.error(f"expected array type, but got '{type}'", "type")
    elif isinstance(value, ElementsAttr | IntegerAttr | FloatAttr):
        if value.type is not initializer_type(type):
            message = f"initial value expected to be of type '{type}', but was of type '{value.type}'"
            yield op.error(message, "initial_value", code=Code.TYPE_MISMATCH)
    elif value is not None and not is_source_text(value):
        yield op.error(f"{NOT_AN_INITIAL_VALUE}, but got {value}", "initial_value")
    if op.flag("static_specifier") and op.flag("extern_specifier"):
        yield op.error("cannot have both static and extern specifiers", "static_specifier")


@dialect.rule("emitc.get_global")
def result_refers_to_the_global(op: Op) -> Iterator[Problem]:
    """The name is that of an `emitc.global`, and the result is an lvalue of its type, or that type
    itself for an array.
    """
    name, found = op.require("name", SymbolRefAttr), op.result_type
    complaint = f"'{name.leaf}' does not reference a valid emitc.global"
    variable = yield from resolve(op, "name", name, ["emitc.global"], complaint)
    wanted = variable.require("type", TypeAttr).value
    mismatch = f"to match type '{wanted}' of the global {name}"
    if op.until(19):
        if differ(found, wanted):
            yield wrong_result(op, f"result type '{found}' does not match type '{wanted}' of the global {name}", wanted)
    elif is_array(wanted):
        if differ(found, wanted):
            yield wrong_result(op, f"on array type expects result type '{found}' {mismatch}", wanted)
    elif not is_lvalue(found):
        yield op.error(
            f"on non-array type expects result type to be an lvalue type for the global {name}",
            "result",
            fix=with_type(op, lvalue_of(wanted)),
        )
    elif differ(content(found), wanted):
        message = f"on non-array type expects result inner type '{content(found)}' {mismatch}"
        yield op.error(message, "result", code=Code.TYPE_MISMATCH, fix=with_type(op, lvalue_of(wanted)))


@dialect.rule("emitc.field")
def field_is_a_named_member(op: Op) -> Iterator[Problem]:
    """A field stands directly in an `emitc.class`, and has a name."""
    if not op.parent.is_a("emitc.class"):
        yield op.error("field must be nested within an emitc.class operation")
    if not op.symbol_name:
        yield op.error("field must have a non-empty symbol name", "sym_name")


@dialect.rule("emitc.get_field")
def result_is_a_field_of_the_class(op: Op) -> Iterator[Problem]:
    """The op stands in a class and names one of its fields, and the result has that field's type."""
    if not op.enclosing("emitc.class"):
        words = (
            "expects ancestor op 'emitc.class'" if op.since(TRUNK) else "must be nested within an emitc.class operation"
        )
        yield op.error(words)
    name = op.require("field_name", SymbolRefAttr)
    field = yield from resolve(op, "field_name", name, ["emitc.field"], f"field '{name}' not found in the class")
    if differ(op.result_type, wanted := field.require("type", TypeAttr).value):
        yield wrong_result(op, f"result type '{op.result_type}' does not match field '{name}' type '{wanted}'", wanted)
