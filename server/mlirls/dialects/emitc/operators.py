"""Constants, operators, casts and opaque calls."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.dialects.emitc import dialect
from mlirls.dialects.emitc.predicates import is_integer_like
from mlirls.dialects.emitc.syntax import is_source_text
from mlirls.dialects.emitc.types import (
    PTRDIFF,
    SIZES,
    array_shape,
    content,
    holding,
    is_array,
    is_lvalue,
    is_pointer,
    is_scalar,
    lvalue_of,
    pointer_to,
)
from mlirls.dialects.shared.casts import check_cast
from mlirls.dialects.shared.restating import with_type
from mlirls.ir.attributes import (
    ArrayAttr,
    Attribute,
    DialectAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
    type_of,
)
from mlirls.ir.problems import Code, Fix, Problem
from mlirls.ir.types import INDEX, IntegerType, Type, is_dialect_type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_BRACES = re.compile(r"\{[{}]?")


def _is_offset(type: Type) -> bool:
    return isinstance(type, IntegerType) or is_dialect_type(type, "emitc.opaque")


def _can_cast(source: Type, target: Type) -> bool:
    if is_array(source):
        length, *inner = array_shape(source)
        return is_pointer(target) and content(source) is content(target) and length > 0 and not inner
    return is_scalar(source) and is_scalar(target)


@dialect.rule("emitc.cast")
def cast_is_one_that_c_has(op: Op) -> Iterator[Problem]:
    """A cast goes between scalars, or from an array of one dimension to a pointer to its element."""
    return check_cast(op, _can_cast)


def _retyped(op: Op, value: Attribute | None, wanted: Type) -> Fix | None:
    """A number without a type is an `i64`, where the result's type was meant."""
    if isinstance(value, IntegerAttr) and isinstance(wanted, IntegerType) and wanted.width > 1:
        is_held = value.value.bit_length() < wanted.width and (value.value >= 0 or wanted.sign != "u")
        return Fix.replace(op.part("value"), f"{value.value} : {wanted}") if is_held else None
    found = type_of(value)
    return with_type(op, holding(op.result_type, found)) if found and is_scalar(found) else None


@dialect.rule("emitc.constant", "emitc.variable")
def initial_value_has_the_result_type(op: Op) -> Iterator[Problem]:
    """The value is an `#emitc.opaque`, or an attribute of the result's type.

    It is no string, and a constant's text is not empty.
    """
    value = op.attr("value")
    if isinstance(value, StringAttr):
        yield op.error(
            "string attributes are not supported, use #emitc.opaque instead",
            "value",
            fix=Fix.replace(op.part("value"), f"#emitc.opaque<{value}>") if value.value else None,
        )
    if isinstance(value, DialectAttr) and is_source_text(value):
        if op.name == "emitc.constant" and not value["value"]:
            yield op.error("value must not be empty", "value")
        return
    found, wanted = type_of(value), content(op.result_type) if is_lvalue(op.result_type) else op.result_type
    if found and found is not wanted and not (found is INDEX and is_dialect_type(wanted, *SIZES)):
        yield op.error(
            f"requires attribute to either be an #emitc.opaque attribute or it's type ('{found}') to match the op's "
            f"result type ('{wanted}')",
            "value",
            code=Code.TYPE_MISMATCH,
            fix=_retyped(op, value, wanted),
        )


@dialect.rule("emitc.literal")
def literal_has_text(op: Op) -> Iterator[Problem]:
    """A literal's text is not empty."""
    if not op.string("value"):
        yield op.error("value must not be empty", "value")


@dialect.rule("emitc.verbatim", since=21)
def each_placeholder_has_an_operand(op: Op) -> Iterator[Problem]:
    """A text with operands has one `{}` for each, and writes any other opening brace as `{{`."""
    if op.operand_types:
        text = op.string("value") or ""
        braces = _BRACES.findall(text)
        if "{" in braces:
            is_last = braces.index("{") == len(braces) - 1 and text.endswith("{")
            yield op.error("expected '}' after unescaped '{'" + " at end of string" * is_last, "value")
        if braces.count("{}") != len(op.operand_types):
            yield op.error("requires operands for each placeholder in the format string", "value")


@dialect.rule("emitc.add")
def pointer_is_added_to_an_offset(op: Op) -> Iterator[Problem]:
    """At most one operand is a pointer, and then the other is an integer or opaque."""
    others = [operand for operand in op.operands if not is_pointer(operand.type)]
    if not others:
        yield op.error("requires that at most one operand is a pointer", "rhs")
    elif len(others) == 1 and not _is_offset(others[0].type):
        yield op.error("requires that one operand is an integer or of opaque type if the other is a pointer", others[0])


@dialect.rule("emitc.sub")
def pointer_loses_an_offset_or_a_pointer(op: Op) -> Iterator[Problem]:
    """From a pointer, only an integer, an opaque value or a pointer is subtracted.

    A pointer is subtracted only from a pointer, which gives an integer, a `ptrdiff_t` or an opaque value.
    """
    left, right = op.operand_types
    if not is_pointer(right):
        if is_pointer(left) and not _is_offset(right):
            yield op.error("requires that rhs is an integer, pointer or of opaque type if lhs is a pointer", "rhs")
    elif not is_pointer(left):
        yield op.error("rhs can only be a pointer if lhs is a pointer", "rhs")
    elif not _is_offset(op.result_type) and not is_dialect_type(op.result_type, "emitc.ptrdiff_t"):
        yield op.error(
            "requires that the result is an integer, ptrdiff_t or of opaque type if lhs and rhs are pointers",
            fix=with_type(op, PTRDIFF),
        )


@dialect.rule("emitc.apply")
def operator_fits_its_operand(op: Op) -> Iterator[Problem]:
    """The operator is `&`, which takes an lvalue and gives a pointer, or `*`, which takes a pointer."""
    operator = op.string("applicableOperator")
    if operator not in ("&", "*"):
        yield op.error(f"applicable operator {'is illegal' if operator else 'must not be empty'}", "applicableOperator")
    owner = op.value("operand").owner
    if op.until(19) or (owner and owner.is_known and owner.versions.until == 19):  # There were no lvalues yet.
        if owner and owner.name == "emitc.constant":
            yield op.error("cannot apply to constant", "operand")
        return
    if operator == "&" and not is_lvalue(op.type("operand")):
        yield op.error("operand type must be an lvalue when applying `&`", "operand")
    pointer = "result" if operator == "&" else "operand"
    if not is_pointer(op.type(pointer)):
        yield op.error(
            f"{pointer} type must be a pointer when applying `{operator}`",
            pointer,
            fix=with_type(op, pointer_to(content(op.type("operand"))), pointer),
        )


dialect.covered_by_ods("emitc.address_of", "emitc.dereference")


@dialect.rule("emitc.assign", *(f"emitc.{name}_assign" for name in ("add", "div", "mul", "rem", "sub")), since=20)
def variable_takes_the_value(op: Op) -> Iterator[Problem]:
    """The target is no block argument, and holds the type of the assigned value."""
    if op.value("var").owner is None:
        yield op.error("cannot assign to block argument", "var")
    if (found := op.type("value")) is not (wanted := content(op.type("var"))):
        message = f"requires value's type ('{found}') to match variable's type ('{wanted}')"
        yield op.error(message, "value", code=Code.TYPE_MISMATCH)


@dialect.rule("emitc.subscript")
def subscript_reaches_one_element(op: Op) -> Iterator[Problem]:
    """An array has an integer-like index for each dimension and a pointer has one, and the result refers to their
    element type.
    """
    container, indices = op.type("value"), op.values("indices")
    if is_array(container):
        subject, held = "on array operand requires", "element"
        if len(indices) != (rank := len(array_shape(container))):
            yield op.error(f"{subject} number of indices ({len(indices)}) to match the rank of the array type ({rank})")
    elif is_pointer(container):
        subject, held = "on pointer operand requires", "pointee"
        if len(indices) != 1:
            yield op.error(f"{subject} one index operand, but got {len(indices)}")
    else:
        return
    for at, index in enumerate(indices):
        if not is_integer_like(index.type):
            which = f" {at}" if is_array(container) else ""
            yield op.error(f"{subject} index operand{which} to be integer-like, but got '{index.type}'", index)
    if (wanted := content(container)) is not (found := content(op.result_type)):
        message = f"{subject} {held} type ('{wanted}') and result type ('{found}') to match"
        yield op.error(message, "result", code=Code.TYPE_MISMATCH, fix=with_type(op, holding(op.result_type, wanted)))


@dialect.rule("emitc.member", since=TRUNK)
def member_is_an_lvalue_if_its_owner_is(op: Op) -> Iterator[Problem]:
    """The member of an lvalue is an lvalue or an array, and that of any other value is neither."""
    is_place = is_lvalue(op.result_type) or is_array(op.result_type)
    if is_lvalue(op.type("operand")) != is_place:
        fault = "non-lvalues cannot" if is_place else "lvalues must"
        wanted = content(op.result_type) if is_place else lvalue_of(op.result_type)
        yield op.error(
            f"{fault} return lvalues or arrays",
            op.results[0],
            fix=None if is_array(op.result_type) else with_type(op, wanted),
        )


@dialect.rule("emitc.call_opaque", "emitc.member_call_opaque")
def opaque_call_can_be_written_in_c(op: Op) -> Iterator[Problem]:
    """The callee has a name, each index in `args` is that of an operand, each template argument is a type, a number or
    opaque, and no argument in `args` or result is an array.
    """
    if not op.string("callee"):
        yield op.error("callee must not be empty", "callee")
    count = len(op.operand_types) - op.has("receiver")
    for argument in op.array("args"):
        is_index = isinstance(argument, IntegerAttr) and argument.type is INDEX
        if isinstance(argument, IntegerAttr) and is_index and not 0 <= argument.value < count:
            yield op.error("index argument is out of range", "args")
        if isinstance(argument, ArrayAttr):
            yield op.error("array argument has no type", "args")
    for argument in op.array("template_args"):
        if not isinstance(argument, TypeAttr | IntegerAttr | FloatAttr) and not is_source_text(argument):
            yield op.error("template argument has invalid type", "template_args")
    for result in op.results:
        if is_array(result.type):
            yield op.error("cannot return array type", result)
