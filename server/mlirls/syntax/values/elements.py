"""The literals of dense, sparse and array attributes, checked against their types in linear time."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mlirls.ir.attributes import DenseElementsAttr, Scalar, SparseElementsAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code
from mlirls.ir.types import (
    I8,
    I64,
    MXI8,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    ShapedType,
    TensorType,
    Type,
)
from mlirls.ir.versions import TRUNK
from mlirls.syntax import numbers, tokens
from mlirls.syntax.errors import ParseError
from mlirls.syntax.grammars import DEEPEST_VALUE, Piece, too_deep
from mlirls.syntax.numbers import Misfit
from mlirls.syntax.reader import TargetView

MOST_KEPT_VALUES = 4096
SMALLEST_BLOCK = 20_000
"""A list with a shorter text goes through the grammar."""

_SLICE = 1 << 20
_NUMBER = r"-?[0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]++)?|(?<![0-9]{2})(?<=0)x[0-9A-Fa-f]++)?+"
_ITEM = rf"[\[\s]*+(?:{_NUMBER}|true|false|\({_NUMBER}, ?{_NUMBER}\))[\]\s]*+"
_block = re.compile(rf"(?:{_ITEM},)*+{_ITEM}", re.ASCII).match
_scalars = re.compile(r"[^\[\](),\s]+")
_not_decimal_float = re.compile(r"[\[(,\s](-?[0-9]++(?!\.)\w*+|true|false)").finditer
_hex = re.compile(r'"0x[0-9A-Fa-f]*+"').fullmatch
_ONLY_PUNCTUATION = {code: None for code in range(128) if chr(code) not in "[](),"}
_NO_PUNCTUATION = str.maketrans("[](),", "     ")


@dataclass(slots=True)
class Literal:
    """`parts` holds single scalars, and texts of many plain numbers with punctuation between them."""

    shape: tuple[int, ...]
    count: int
    """Of scalars: a complex number has two."""
    parts: list[Piece[str]]


def scan_block(text: str, start: int) -> Literal | None:
    """A large nested list of plain numbers. It is regular if its punctuation is what its first rows predict."""
    if not text.startswith("[", start) or text.find(">", start, start + SMALLEST_BLOCK) >= 0:
        return None
    if not (found := _block(text, start)) or not text.startswith(">", found.end()):
        return None
    block = found[0].rstrip()
    skeleton = block.translate(_ONLY_PUNCTUATION)
    rank = len(skeleton) - len(skeleton.lstrip("["))
    shape: list[int] = []
    row, count = ("(,)", 2) if "(" in skeleton else ("", 1)
    if rank > DEEPEST_VALUE:
        raise too_deep(start)
    for depth in range(1, rank + 1):
        length = skeleton.find("]" * depth) + depth - (rank - depth)
        size = (length - 1) // (len(row) + 1)
        if size < 1:
            return None
        row = f"[{(row + ',') * (size - 1)}{row}]"
        shape.insert(0, size)
        count *= size
    return Literal(tuple(shape), count, [Piece(block, start, start + len(block))]) if row == skeleton else None


def scalar_value(literal: str, type: Type) -> Scalar:
    if isinstance(type, FloatType):
        if literal[0] in '"tf':
            raise Misfit("expected floating point literal")
        return numbers.float_value(literal, type)
    if not isinstance(type, IntegerType | IndexType):
        if literal[0] != '"':
            raise Misfit(f"expected string token, got {literal}")
        try:
            return tokens.unquote(literal)
        except ValueError:
            raise Misfit("unknown escape in string literal") from None
    if literal[0] == '"':
        raise Misfit("expected integer elements, but parsed string")
    if literal[0] == "-" and isinstance(type, IntegerType) and type.sign == "u":
        raise Misfit("expected unsigned integer elements, but parsed negative value")
    if "." in literal:
        raise Misfit("expected integer elements, but parsed floating-point")
    if literal[0] in "tf":
        if numbers.width_of(type) != 1:
            raise Misfit("expected i1 type for 'true' or 'false' values")
        return int(literal == "true")
    if (value := numbers.integer_value(literal, type)) is None:
        raise Misfit("integer constant out of range for type")
    return value


def scalar_values(parts: list[Piece[str]], type: Type) -> list[Any]:
    values = []
    for part in parts:
        for literal in (part.value,) if part.value[0] == '"' else _scalars.findall(part.value):
            values.append(_value_in(part, literal, type))
    return values


def _value_in(part: Piece[str], literal: str, type: Type) -> Scalar:
    try:
        return scalar_value(literal, type)
    except Misfit as misfit:
        start, end = part.start, part.end
        if literal != part.value:
            start += next(found.start() for found in _scalars.finditer(part.value) if found[0] == literal)
            end = start + len(literal)
        raise ParseError(misfit.args[0], start, end, Code.INVALID_ATTRIBUTE) from None


def _doubtful_scalars(text: str, type: Type) -> Iterator[str]:
    """The scalars of a large literal that need a closer look, without most repeats."""
    if text[0] == '"':
        yield text
    elif isinstance(type, FloatType):
        yield from (found[1] for found in _not_decimal_float(text if text[0] == "[" else f" {text}"))
    else:
        start = 0
        while start < len(text):
            end = text.find(",", start + _SLICE) + 1 or len(text)
            distinct = dict.fromkeys(text[start:end].translate(_NO_PUNCTUATION).split())
            yield from _extremes(distinct) or distinct
            start = end


def _extremes(literals: dict[str, None]) -> list[str] | None:
    """If all are decimal integers, only the least and the greatest can be out of range."""
    try:
        values = list(map(int, literals))
    except ValueError:
        return None
    ends = [literal for literal, value in zip(literals, values, strict=True) if not value]
    return [*ends, *(list(literals)[values.index(extreme(values))] for extreme in (min, max))] if values else None


def _digest(parts: list[Piece[str]]) -> int:
    digest = 0
    for part in parts:
        for at in range(0, len(part.value), _SLICE):
            digest = zlib.crc32(part.value[at : at + _SLICE].encode(errors="replace"), digest)
    return digest


def dense(literal: Piece[Literal], type: ShapedType, target: TargetView) -> DenseElementsAttr:
    shape, count, parts = literal.value.shape, literal.value.count, literal.value.parts
    element, expected = I8 if type.element is MXI8 else type.element, type.element_count or 0
    scalar, per_element = (element.element, 2) if isinstance(element, ComplexType) else (element, 1)
    is_string = not shape and count == 1 and parts[0].value[0] == '"'
    if is_string and isinstance(scalar, IntegerType | IndexType | FloatType):
        return _from_hex(parts[0], type, scalar, per_element, target)
    if shape and shape != type.shape:
        message = (
            f"inferred shape of elements literal ([{comma(shape)}]) does not match type ([{comma(type.shape or ())}])"
        )
        literal.fail(message, Code.INVALID_ATTRIBUTE)
    if not count and expected:
        literal.fail(f"parsed zero elements, but type ('{type}') expected at least 1", Code.INVALID_ATTRIBUTE)
    if scalar.is_foreign:
        return DenseElementsAttr(type, None, _digest(parts))
    if per_element == 2 and count != 2 * expected and (shape or count != 2):
        message = f"parsed {count} elements, but type ('{type}') expected {2 * (expected if shape else 1)} elements"
        literal.fail(message, Code.INVALID_ATTRIBUTE)
    if count > MOST_KEPT_VALUES:
        for part in parts:
            for doubtful in _doubtful_scalars(part.value, scalar):
                _value_in(part, doubtful, scalar)
        return DenseElementsAttr(type, None, _digest(parts))
    return of_values(type, scalar_values(parts, scalar), per_element)


def of_values(type: ShapedType, values: list[Any], per_element: int) -> DenseElementsAttr:
    if per_element == 2:
        values = list(zip(values[::2], values[1::2], strict=True))
    return DenseElementsAttr(type, tuple(values[:1] if len(set(values)) == 1 else values))


def _from_hex(
    string: Piece[str],
    type: ShapedType,
    scalar: IntegerType | IndexType | FloatType,
    per_element: int,
    target: TargetView,
) -> DenseElementsAttr:
    if len(string.value) % 2 or not _hex(string.value):
        string.fail("expected string containing hex digits starting with `0x`", Code.INVALID_ATTRIBUTE)
    size, count, width = len(string.value) // 2 - 2, type.element_count or 0, numbers.width_of(scalar)
    step = (width + 7) // 8
    # The releases pack eight booleans into a byte. Trunk gives each its own.
    are_bits = width == 1 and per_element == 1
    fits_packed = size == (count + 7) // 8 or string.value.upper() in ('"0X00"', '"0XFF"')
    fits = size in (step * per_element, step * per_element * count) and (not are_bits or target.may_be(since=TRUNK))
    is_packed = are_bits and fits_packed and not (fits and target.first.version == TRUNK)
    if not fits and not is_packed:
        string.fail(f"elements hex data size is invalid for provided type: '{type}'", Code.INVALID_ATTRIBUTE)
    if not step or size * (8 if is_packed else 1) > MOST_KEPT_VALUES * step:
        return DenseElementsAttr(type, None, _digest([string]))
    data = bytes.fromhex(string.value[3:-1])
    if is_packed:
        return of_values(type, [byte >> bit & 1 for byte in data for bit in range(8)][:count], 1)
    if are_bits:
        return of_values(type, [int(byte != 0) for byte in data], 1)
    words = [int.from_bytes(data[at : at + step], "little") % (1 << width) for at in range(0, size, step)]
    if isinstance(scalar, FloatType):
        return of_values(type, [numbers.float_from_bits(word, scalar) for word in words], per_element)
    return of_values(type, [numbers.integer_from_bits(word, scalar) for word in words], per_element)


def sparse(indices: Piece[Literal], values: Piece[Literal], type: ShapedType, target: TargetView) -> SparseElementsAttr:
    shape = type.shape or ()
    is_empty = not indices.value.count and not indices.value.shape
    index_shape = indices.value.shape or (0 if is_empty else 1, len(shape))
    value_shape = values.value.shape or index_shape[:1]
    if indices.value.count and indices.value.parts[0].value[0] == '"':
        indices.fail("expected integer elements, but parsed string", Code.INVALID_ATTRIBUTE)
    positions = dense(indices, TensorType(index_shape, I64), target)
    contents = dense(values, TensorType(value_shape, type.element), target)
    if len(value_shape) != 1:
        values.fail("expected 1-d tensor for sparse element values", Code.INVALID_ATTRIBUTE)
    if index_shape != (value_shape[0], len(shape)) and not (len(shape) == 1 and index_shape == value_shape):
        indices.fail(
            f"expected shape ([{comma(shape)}]); inferred shape of indices literal ([{comma(index_shape)}]); "
            f"inferred shape of values literal ([{comma(value_shape)}])",
            Code.INVALID_ATTRIBUTE,
        )
    flat: tuple[Any, ...] = (positions.values or ()) * (len(shape) if positions.is_splat else 1)
    for number, at in enumerate(range(0, len(flat), len(shape) or 1)):
        index = flat[at : at + len(shape)]
        if not all(0 <= position < (size or 0) for position, size in zip(index, shape, strict=False)):
            indices.fail(
                f"sparse index #{number} is not contained within the value shape, "
                f"with index=[{comma(index)}], and type='{type}'",
                Code.INVALID_ATTRIBUTE,
            )
    return SparseElementsAttr(type, positions, contents)
