"""The sorts of SMT values, and bit-vector constants."""

from __future__ import annotations

from mlirls.dialects.smt import dialect
from mlirls.ir.attributes import DialectAttr
from mlirls.ir.problems import Code, Undecided
from mlirls.ir.types import DialectType, Type, is_dialect_type
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.reader import Reader


def is_value(type: Type) -> bool:
    """Of any sort but a function's."""
    return type.is_foreign or is_dialect_type(type, "smt.bool", "smt.int", "smt.bv", "smt.array", "smt.sort")


def width_of(type: Type | None) -> int:
    if not isinstance(type, DialectType) or type.name != "smt.bv":
        raise Undecided
    return int(type["width"])


def bit_vector(width: int) -> DialectType:
    return DialectType("smt.bv", (("width", width),), f"!smt.bv<{width}>")


@dialect.type_rule("smt.bv")
def bit_vector_has_bits(type: DialectType) -> str | None:
    """A bit-vector is at least 1 bit wide."""
    return None if type["width"] > 0 else "bit-vector must have at least a width of one"


@dialect.type_rule("smt.array")
def array_maps_values(type: DialectType) -> str | None:
    """An array's domain and range are SMT types."""
    for side in ("domain", "range"):
        if not is_value(sort := type[f"{side}Type"]) and not is_dialect_type(sort, "smt.func"):
            return f"{side} must be any SMT value type"
    return None


@dialect.type_rule("smt.func")
def function_is_first_order(type: DialectType) -> str | None:
    """A function's arguments and result are SMT types other than functions."""
    if not all(map(is_value, type["domainTypes"])):
        return "domain types must be any non-function SMT type"
    return None if is_value(type["rangeType"]) else "range type must be any non-function SMT type"


@dialect.type_rule("smt.sort")
def sort_takes_no_functions(type: DialectType) -> str | None:
    """A sort's parameters are SMT types other than functions."""
    is_sound = all(map(is_value, type.get("sortParams", ())))
    return None if is_sound else "sort parameter types must be any non-function SMT type"


@dialect.attribute_syntax("smt.bv")
def bit_vector_constant(p: Reader) -> DialectAttr:
    """`<5> : !smt.bv<4>`. The value may fit as signed or as unsigned."""
    p.expect("<")
    start, value = p.position, p.optional_integer()
    if value is None:
        p.fail("expected integer value")
    type = p.attribute_type
    if type and type.is_foreign:
        raise Unreadable
    if not is_dialect_type(type, "smt.bv"):
        p.fail("explicit bit-vector type required", start, Code.INVALID_ATTRIBUTE)
    if ((~value).bit_length() + 1 if value < 0 else value.bit_length()) > width_of(type):
        p.fail(f"integer value out of range for given bit-vector type '{type}'", start, Code.INVALID_ATTRIBUTE)
    written = p.text[start : p.end]
    if value > 0 and value.bit_length() == width_of(type):
        value -= 1 << value.bit_length()
    p.expect(">")
    return DialectAttr("smt.bv", (("value", value),), type, f"#smt.bv<{written}> : {type}")
