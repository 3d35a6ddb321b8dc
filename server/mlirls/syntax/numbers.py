"""What a number literal means as a value of some type."""

from __future__ import annotations

import math
import re
import struct

from mlirls.ir.types import F32, FloatType, IndexType, IntegerType

INT64_MAX = 2**63 - 1
_DIGITS_AT_ONCE = 4000
MOST_DIGITS = 40_000
"""The value of a longer decimal literal is not worked out. It only fits an integer of over 130,000 bits."""

_STRUCT_CODES = {"f16": "<e", "f32": "<f", "f64": "<d"}
_EXPONENT_BITS = {"bf16": 8, "tf32": 8, "f80": 15, "f128": 15}


class Misfit(Exception):
    """A literal is no value of its type. The argument says why."""


def decimal(digits: str) -> int:
    """Unlike `int`, this takes any length. Past `MOST_DIGITS`, the value is a lower bound."""
    if len(digits) <= _DIGITS_AT_ONCE:
        return int(digits)
    digits, value = digits.lstrip("0")[:MOST_DIGITS], 0
    for at in range(0, len(digits), _DIGITS_AT_ONCE):
        part = digits[at : at + _DIGITS_AT_ONCE]
        value = value * 10 ** len(part) + int(part)
    return value


def magnitude(literal: str) -> int:
    literal = literal.removeprefix("-")
    return int(literal, 16) if literal.startswith("0x") else decimal(literal)


def width_of(type: IntegerType | IndexType | FloatType) -> int:
    return 64 if isinstance(type, IndexType) else type.width


def integer_value(literal: str, type: IntegerType | IndexType) -> int | None:
    """None if it is out of range. As in MLIR, so is `-0`."""
    width, sign = (64, "s") if isinstance(type, IndexType) else (type.width, type.sign)
    value = magnitude(literal)
    if literal[0] == "-":
        return integer_from_bits(-value, type) if value and (value - 1).bit_length() < width else None
    if value and value.bit_length() > width - (sign == "s"):
        return None
    return integer_from_bits(value, type)


def integer_from_bits(bits: int, type: IntegerType | IndexType) -> int:
    """Signed, unless the type is unsigned or a bool."""
    width, sign = (64, "s") if isinstance(type, IndexType) else (type.width, type.sign)
    if sign == "u" or (width == 1 and not sign):
        return bits if bits >= 0 else bits + (1 << width)
    return bits - (1 << width) if bits > 0 and bits.bit_length() == width else bits


def float_value(literal: str, type: FloatType) -> float:
    if "." in literal:
        value = float(literal)
        return _as_single(value) if type is F32 else value
    if "x" not in literal:
        raise Misfit("unexpected decimal integer literal for a floating point value; add a trailing dot")
    if literal[0] == "-":
        raise Misfit("hexadecimal float literal should not have a leading minus")
    bits = int(literal, 16)
    if bits.bit_length() > type.width:
        raise Misfit("hexadecimal float constant out of range for type")
    return float_from_bits(bits, type)


def _as_single(value: float) -> float:
    try:
        return float(struct.unpack("<f", struct.pack("<f", value))[0])
    except OverflowError:
        return math.copysign(math.inf, value)


def float_from_bits(bits: int, type: FloatType) -> float:
    """Exact for the IEEE types up to `f64`, and close for the others. All NaNs are one object, so they intern."""
    if code := _STRUCT_CODES.get(type.name):
        value: float = struct.unpack(code, bits.to_bytes(type.width // 8, "little"))[0]
        return math.nan if math.isnan(value) else value
    named = re.search(r"E(\d)M", type.name)
    exponent_bits = int(named[1]) if named else _EXPONENT_BITS[type.name]
    fraction_bits = max(0, type.width - 1 - exponent_bits)
    exponent, fraction = divmod(bits % (1 << (exponent_bits + fraction_bits)), 1 << fraction_bits)
    sign = -1.0 if bits >> (exponent_bits + fraction_bits) else 1.0
    if exponent == (1 << exponent_bits) - 1 and "FN" not in type.name:
        return math.nan if fraction else sign * math.inf
    power = max(exponent, 1) - (1 << (exponent_bits - 1)) + 1
    return sign * math.ldexp(bool(exponent) + fraction / (1 << fraction_bits), min(power, 1023))
