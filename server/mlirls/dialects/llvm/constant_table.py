"""Which attribute `llvm.mlir.constant` may pair with which type. The verifier, the hover and the fix read `ROWS`."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlirls.dialects.llvm import retyping
from mlirls.dialects.llvm.types import fields_of, is_llvm, unwrap_arrays
from mlirls.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    DialectAttr,
    ElementsAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
)
from mlirls.ir.problems import Fix
from mlirls.ir.types import FloatType, IndexType, IntegerType, TensorType, Type, VectorType


@dataclass(frozen=True)
class Row:
    when: str
    rule: str
    applies: Callable[[Any, Type], bool]
    fault: Callable[[Any, Type], str | None]
    """What breaks the rule, in MLIR's words. It is asked only if the row applies."""
    mend: Callable[[Any, Type], Fix | None] = lambda value, type: None


def _string_fault(value: StringAttr, type: Type) -> str | None:
    sizes, element = unwrap_arrays(type)
    if sizes == (value.byte_count,) and isinstance(element, IntegerType) and element.width == 8:
        return None
    return f"expected array type of {value.byte_count} i8 elements for the string constant"


def _struct_fault(value: Attribute, type: Type) -> str | None:
    fields = fields_of(type) or ()
    if not isinstance(value, ArrayAttr):
        return "expected array attribute for struct type"
    if len(value.items) != len(fields):
        return f"expected array attribute of size {len(fields)}"
    for at, (item, field) in enumerate(zip(value.items, fields, strict=True)):
        if not (
            _is_float(field) or isinstance(field, IndexType) or (isinstance(field, IntegerType) and not field.sign)
        ):
            return "expected struct element types to be floating point type or integer type"
        if not isinstance(item, IntegerAttr | FloatAttr):
            return "expected element of array attribute to be floating point or integer"
        if item.type is not field:
            return f"struct element at index {at} is of wrong type: expected '{field}', got '{item.type}'"
    return None


def _is_float(type: Type) -> bool:
    return isinstance(type, FloatType) or is_llvm(type, "ppc_fp128")


def _float_fault(written: Type, type: Type) -> str | None:
    if _is_float(type) and type is not written:
        return f"attribute and type have different float semantics: '{written}' is not '{type}'"
    if isinstance(type, IntegerType) and isinstance(written, FloatType) and type.width != written.width:
        return f"expected integer type of width {written.width}"
    return None


def _is_scalable(type: Type) -> bool:
    _, inner = unwrap_arrays(type)
    return isinstance(inner, VectorType) and inner.is_scalable


def _splat_fault(value: ElementsAttr, type: Type) -> str | None:
    may_be_splat = isinstance(value, DenseElementsAttr) and (value.is_splat or value.values is None)
    return None if may_be_splat else "scalable vector type requires a splat attribute"


def _elements_fault(value: ElementsAttr, type: Type) -> str | None:
    sizes, inner = unwrap_arrays(type)
    if not sizes and not isinstance(inner, VectorType):
        return "expected vector or array type"
    count = math.prod(sizes) * (inner.element_count if isinstance(inner, VectorType) else 1)
    if value.type.element_count not in (count, None):
        return f"type and attribute have a different number of elements: {count} vs. {value.type.element_count}"
    written, element = value.type.element, inner.element if isinstance(inner, VectorType | TensorType) else inner
    if isinstance(written, IntegerType) and not isinstance(element, IntegerType):
        return "expected integer element type for integer elements attribute"
    return _float_fault(written, element) if isinstance(written, FloatType) else None


def _array_fault(value: ArrayAttr, type: Type, dimension: int = 0) -> str | None:
    if not is_llvm(type, "array"):
        return "expected array or struct type for array attribute"
    count, element = type["numElements"], type["elementType"]
    if len(value.items) != count:
        sizes = f"{len(value.items)} vs. {count}"
        return f"array attribute size does not match array type size in dimension {dimension}: {sizes}"
    fields = fields_of(element)
    if fields is None and not is_llvm(element, "array"):
        return "for array with an array attribute must have a struct element type"
    part = f"sub-array in dimension {dimension}" if fields is None else "struct element"
    seen: set[Attribute] = set()
    for at, item in enumerate(value.items):
        if item in seen or (isinstance(item, DialectAttr) and item.name in ("llvm.zero", "llvm.undef")):
            continue
        seen.add(item)
        if not isinstance(item, ArrayAttr):
            return f"nested attribute for {part} at index {at} must be a zero, or undef, or array attribute"
        if fields is None and (fault := _array_fault(item, element, dimension + 1)):
            return fault
        if fields is not None and len(item.items) != len(fields):
            sizes = f"{len(item.items)} vs. {len(fields)}"
            return f"nested array attribute size for struct element at index {at} must match struct size: {sizes}"
    return None


ROWS = (
    Row(
        "string attribute",
        "the type is an array of as many `i8` as the string has bytes",
        lambda value, type: isinstance(value, StringAttr),
        _string_fault,
        retyping.resize_string_type,
    ),
    Row(
        "struct type",
        "the attribute is an array with an integer or float of exactly each field's type",
        lambda value, type: is_llvm(type, "struct"),
        _struct_fault,
        retyping.retype_fields,
    ),
    Row(
        "target extension type",
        "never allowed",
        lambda value, type: is_llvm(type, "target"),
        lambda value, type: "does not support target extension type.",
    ),
    Row(
        "integer attribute",
        "the type is an integer; the widths may differ",
        lambda value, type: isinstance(value, IntegerAttr),
        lambda value, type: None if isinstance(type, IntegerType) else f"expected integer type, got '{type}'",
        retyping.retype_number,
    ),
    Row(
        "float attribute",
        "a float type has the same semantics; an integer type has the same width",
        lambda value, type: isinstance(value, FloatAttr),
        lambda value, type: _float_fault(value.type, type),
        retyping.retype_number,
    ),
    Row(
        "elements attribute, scalable vector type",
        "the attribute is a splat",
        lambda value, type: isinstance(value, ElementsAttr) and _is_scalable(type),
        _splat_fault,
    ),
    Row(
        "elements attribute",
        "the type is a vector or an array with as many elements; floats follow the float rule; "
        "integers need an integer element type, of any width",
        lambda value, type: isinstance(value, ElementsAttr),
        _elements_fault,
        retyping.retype_elements,
    ),
    Row(
        "array attribute",
        "the type is an array of structs, nested to any depth, with the same lengths",
        lambda value, type: isinstance(value, ArrayAttr),
        _array_fault,
    ),
    Row(
        "any other attribute",
        "never allowed",
        lambda value, type: True,
        lambda value, type: "only supports integer, float, string or elements attributes",
    ),
)


def row_for(value: Attribute, type: Type) -> Row:
    """The first row that applies decides."""
    return next(row for row in ROWS if row.applies(value, type))
