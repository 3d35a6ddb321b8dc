"""The syntax and rules of the complex dialect."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from math import isfinite

from mlirls.dialects.complex import dialect
from mlirls.dialects.shared.fixes import (
    results_as,
)
from mlirls.dialects.shared.shapes import as_kind, bit_width
from mlirls.ir.attributes import Attribute, DialectAttr, FloatAttr, IntegerAttr, type_of
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Fix, Part, Problem
from mlirls.ir.types import ComplexType, FloatType, IntegerType, Type
from mlirls.syntax.reader import Reader
from mlirls.verify.view import Op


def _read_part(p: Reader) -> float:
    """A float, or the bits of a double in hexadecimal."""
    if (number := p.optional_float()) is not None:
        return number
    start = p.position
    sign = -1 if p.accept("-") else 1
    if not p.at("0x"):
        is_integer = p.peek()[:1].isdigit()
        p.fail(
            "unexpected decimal integer literal for a floating point value"
            if is_integer
            else "expected floating point literal",
            start,
        )
    return sign * float(struct.unpack("<d", p.integer().to_bytes(8, "little"))[0])


@dialect.attribute_syntax("complex.number")
def read_number(p: Reader) -> Attribute:
    """`<:f32 1.0, 2.0>`."""
    p.expect("<", ":")
    start = p.position
    element = p.read_type()
    if not isinstance(element, FloatType):
        p.fail("element type of the complex attribute must be float like type.", start, Code.INVALID_ATTRIBUTE)
    real = _read_part(p)
    p.expect(",")
    imaginary = _read_part(p)
    p.expect(">")
    type = ComplexType(element)
    text = f"#complex.number<:{element} {real:e}, {imaginary:e}> : {type}"
    return DialectAttr("complex.number", (("real", real), ("imag", imaginary), ("type", type)), type, text)


@dialect.rule("complex.constant")
def constant_has_two_parts_of_its_type(op: Op) -> Iterator[Problem]:
    """The value is a pair of numbers, both of the result's element type."""
    parts, element = op.array("value"), as_kind(op.result_type, ComplexType).element
    if len(parts) != 2:
        yield op.error("requires 'value' to be a complex constant, represented as array of two values", "value")
    if not all(isinstance(part, FloatAttr | IntegerAttr) for part in parts):
        yield op.error("requires attribute's elements to be float or integer attributes", "value")
    real, imaginary = map(type_of, parts)
    if real is not element or imaginary is not element:
        is_retyped = isinstance(element, FloatType) and all(
            isinstance(part, FloatAttr) and isfinite(part.value) for part in parts
        )
        text = comma(f"{str(part).partition(' : ')[0]} : {element}" for part in parts)
        fix = Fix.replace(Part("attribute", "value"), f"[{text}]") if is_retyped else None
        yield op.error(
            f"requires attribute's element types ('{real}', '{imaginary}') to match the element type of the op's "
            f"return type ('{element}')",
            "value",
            fix=fix,
        )


def _width(type: Type) -> int | None:
    return 2 * (bit_width(type.element) or 0) if isinstance(type, ComplexType) else bit_width(type)


@dialect.rule("complex.bitcast")
def bitcast_keeps_the_width(op: Op) -> Iterator[Problem]:
    """A bitcast goes between a complex number and an integer or a float that is as wide as its two parts together."""
    source, target = op.type("operand"), op.result_type
    if source is target:
        return
    for name, type in (("operand", source), ("result", target)):
        if _width(type) is None:
            yield op.error(f"{name} must be int/float/complex", op.type_part(name))
    if isinstance(source, ComplexType) == isinstance(target, ComplexType):
        yield op.error("requires that either input or output has a complex type", "result")
    if _width(source) != _width(target):
        fix = (
            results_as(op, IntegerType(width))
            if (width := _width(source)) and isinstance(target, IntegerType)
            else None
        )
        yield op.error(f"casting bitwidths do not match: {_width(source)} and {_width(target)}", "result", fix=fix)
