"""Quick fixes that make a constant's attribute fit its type. None is offered that would lose part of a value."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence

from mlirls.dialects.shared.llvm_types import array_type, fields_of, unwrap_arrays
from mlirls.ir.attributes import ArrayAttr, Attribute, DenseElementsAttr, FloatAttr, IntegerAttr, Scalar, StringAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Fix, Part
from mlirls.ir.types import I1, I8, FloatType, IntegerType, TensorType, Type, VectorType

_MOST_ELEMENTS_REWRITTEN = 256
_FLOAT_RANGES = {
    "f16": (6e-8, 65504.0),
    "bf16": (1e-40, 3.38e38),
    "f32": (1.4e-45, 3.4e38),
    **dict.fromkeys(("f64", "f80", "f128"), (0.0, sys.float_info.max)),
}


def _literal(number: Scalar, type: Type) -> str | None:
    """None if the type has no such number."""
    if not isinstance(number, int | float) or (isinstance(number, float) and not math.isfinite(number)):
        return None
    if isinstance(type, FloatType) and type.name in _FLOAT_RANGES:
        least, most = _FLOAT_RANGES[type.name]
        if number and not least <= abs(number) <= most:
            return None
        digits, marker, exponent = repr(float(number)).partition("e")
        return (digits if "." in digits else f"{digits}.0") + marker + exponent
    if isinstance(type, IntegerType) and not type.sign and number == (whole := int(number)):
        width = whole.bit_length() if whole >= 0 else (~whole).bit_length() + 1
        return str(whole) if width <= min(type.width, 128) and (type is not I1 or whole >= 0) else None
    return None


def _literals(numbers: Sequence[Scalar], types: Sequence[Type]) -> list[str] | None:
    found = [literal for number, type in zip(numbers, types, strict=True) if (literal := _literal(number, type))]
    return found if len(found) == len(numbers) else None


def _retype(text: str, type: Type) -> Fix:
    return Fix.replace(Part("attribute", "value"), text, f"Retype the attribute to fit '{type}'")


def _fitted(numbers: Sequence[Scalar], type: Type) -> Fix | None:
    """The numbers as an attribute of the type's own shape. One alone fills any shape."""
    sizes, inner = unwrap_arrays(type)
    shape, element = ((*sizes, *inner.shape), inner.element) if isinstance(inner, VectorType) else (sizes, inner)
    if len(numbers) not in (1, math.prod(shape)) or not all(0 < size < 1 << 63 for size in shape):
        return None
    if not (items := _literals(numbers, [element] * len(numbers))):
        return None
    if not shape:
        return _retype(f"{items[0]} : {element}", type)
    for size in reversed(shape if len(items) > 1 else ()):
        items = [f"[{comma(items[at : at + size])}]" for at in range(0, len(items), size)]
    return _retype(f"dense<{items[0]}> : {TensorType(shape, element) if sizes else type}", type)


def retype_number(value: IntegerAttr | FloatAttr, type: Type) -> Fix | None:
    return _fitted((value.value,), type)


def retype_elements(value: Attribute, type: Type) -> Fix | None:
    if isinstance(value, DenseElementsAttr) and value.values and len(value.values) <= _MOST_ELEMENTS_REWRITTEN:
        return _fitted(value.values, type)
    return None


def retype_splat(value: Attribute, type: Type) -> Fix | None:
    return retype_elements(value, type) if isinstance(value, DenseElementsAttr) and value.is_splat else None


def retype_fields(value: Attribute, type: Type) -> Fix | None:
    fields, items = fields_of(type) or (), value.items if isinstance(value, ArrayAttr) else ()
    numbers = [item.value for item in items if isinstance(item, IntegerAttr | FloatAttr)]
    if len(fields) == len(items) == len(numbers) and (literals := _literals(numbers, fields)):
        return _retype(f"[{comma(f'{text} : {field}' for text, field in zip(literals, fields, strict=True))}]", type)
    return None


def resize_string_type(value: StringAttr, type: Type) -> Fix | None:
    """A string has no type to change, so here the array's length gives way."""
    sizes, element = unwrap_arrays(type)
    if len(sizes) != 1 or element is not I8:
        return None
    return Fix.replace(Part("result_type", 0), str(array_type(value.byte_count, I8)))
