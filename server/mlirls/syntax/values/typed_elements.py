"""A dense literal with its type first, and attributes for elements: `dense<tensor<2xi8> : [1 : i8, 2 : i8]>`."""

from __future__ import annotations

import zlib

from mlirls.ir.attributes import ArrayAttr, Attribute, DenseElementsAttr, FloatAttr, ForeignAttr, IntegerAttr
from mlirls.ir.problems import Code
from mlirls.ir.types import I8, MXI8, ComplexType, DialectType, FloatType, IndexType, IntegerType, ShapedType, Type
from mlirls.syntax.reader import Reader
from mlirls.syntax.values.elements import MOST_KEPT_VALUES, of_values


def read(p: Reader) -> Attribute:
    """From the type to before the `>`."""
    start = p.position
    type = p.read_type()
    is_dialects = isinstance(type, DialectType) or (type.is_foreign and not isinstance(type, ShapedType))
    if not is_dialects and not isinstance(type, ShapedType):
        p.fail("expected a shaped type for dense elements", start, Code.INVALID_ATTRIBUTE)
    if isinstance(type, ShapedType) and type.element_count is None:
        p.fail("dense elements type must have static shape", start, Code.INVALID_ATTRIBUTE)
    if not p.accept(":"):
        p.fail("expected ':' after type in dense attribute")
    if not isinstance(type, ShapedType):
        return ForeignAttr("<<dense>>", f"<{p.attribute()}>", type)
    element = I8 if type.element is MXI8 else type.element
    is_builtin = isinstance(element, IntegerType | IndexType | FloatType | ComplexType)
    if not (is_builtin or isinstance(element, DialectType) or element.is_foreign):
        message = "element type must implement DenseElementTypeInterface for type-first dense syntax"
        p.fail(message, start, Code.INVALID_ATTRIBUTE)
    if p.at("[") and not type.shape:
        p.fail("expected single element for scalar type, got list", code=Code.INVALID_ATTRIBUTE)
    items = _items(p, element, type.shape or () if p.at("[") else ())
    values = [number.value for item in items for number in _numbers(item)]
    if not is_builtin or any(item.is_foreign for item in items) or len(values) > MOST_KEPT_VALUES:
        return DenseElementsAttr(type, None, zlib.crc32(" ".join(map(str, items)).encode(errors="replace")))
    return of_values(type, values, 2 if isinstance(element, ComplexType) else 1)


def _items(p: Reader, element: Type, shape: tuple[int | None, ...]) -> list[Attribute]:
    start = p.position
    if not shape:
        if not _fits(item := p.attribute(), element):
            p.fail(f"incompatible attribute for element type '{element}'", start, Code.INVALID_ATTRIBUTE)
        return [item]
    rows = p.enclosed("[", lambda: _items(p, element, shape[1:]))
    if len(rows) != shape[0]:
        p.fail(f"expected {shape[0]} elements in dimension, got {len(rows)}", start, Code.INVALID_ATTRIBUTE)
    return [item for row in rows for item in row]


def _numbers(item: Attribute) -> list[IntegerAttr | FloatAttr]:
    """A complex number is an array of two."""
    parts = item.items if isinstance(item, ArrayAttr) else (item,)
    return [part for part in parts if isinstance(part, IntegerAttr | FloatAttr)]


def _fits(item: Attribute, element: Type) -> bool:
    """A dialect's type converts attributes as it likes."""
    if isinstance(element, DialectType) or element.is_foreign or item.is_foreign:
        return True
    if isinstance(element, ComplexType):
        parts = item.items if isinstance(item, ArrayAttr) else ()
        return len(parts) == 2 and all(_fits(part, element.element) for part in parts)
    return isinstance(item, IntegerAttr | FloatAttr) and item.type is element
