"""Which attribute `llvm.mlir.constant` may pair with which type. The verifier, hover and fix read `table_of`."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from mlirls.dialects.llvm import retyping
from mlirls.dialects.shared.llvm_types import as_vector, fields_of, is_llvm, scalar_of, unwrap_arrays
from mlirls.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    DialectAttr,
    ElementsAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
)
from mlirls.ir.problems import Fix
from mlirls.ir.types import FloatType, IndexType, IntegerType, TensorType, Type
from mlirls.ir.versions import TRUNK

Fault = Callable[[Any, Type], str | None]
_NO_ARRAY = "expected array or struct type for array attribute"


@dataclass(frozen=True)
class Row:
    when: str
    rule: str
    applies: Callable[[Any, Type], bool]
    fault: Fault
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


def _integer_fault(value: IntegerAttr, type: Type, is_exact: bool = False) -> str | None:
    if not isinstance(type, IntegerType):
        return f"expected integer type, got '{type}'"
    if is_exact and value.type is not type:
        return f"attribute and type have different integer types: '{value.type}' vs. '{type}'"
    return None


def _element_fault(value: ElementsAttr, type: Type, is_exact: bool) -> str | None:
    written, inner = value.type.element, unwrap_arrays(type)[1]
    element = inner.element if isinstance(inner, TensorType) else scalar_of(inner)
    if isinstance(written, IntegerType) or (is_exact and isinstance(written, IndexType)):
        if not isinstance(element, IntegerType):
            return "expected integer element type for integer elements attribute"
        if is_exact and written is not element:
            return f"attribute and type have different integer element types: '{written}' vs. '{element}'"
    return _float_fault(written, element) if isinstance(written, FloatType) else None


def _is_scalable(type: Type) -> bool:
    vector = as_vector(unwrap_arrays(type)[1])
    return vector is not None and vector.is_scalable


def _splat_fault(value: ElementsAttr, type: Type) -> str | None:
    may_be_splat = isinstance(value, DenseElementsAttr) and (value.is_splat or value.values is None)
    return None if may_be_splat else "scalable vector type requires a splat attribute"


def _elements_fault(value: ElementsAttr, type: Type, is_exact: bool = False) -> str | None:
    sizes, inner = unwrap_arrays(type)
    vector = as_vector(inner)
    if not sizes and not vector:
        return "expected vector or array type"
    count = math.prod(sizes) * (vector.element_count if vector else 1)
    if value.type.element_count not in (count, None):
        return f"type and attribute have a different number of elements: {count} vs. {value.type.element_count}"
    return _element_fault(value, type, is_exact)


def _is_one_of(value: Attribute, *names: str) -> bool:
    return isinstance(value, DialectAttr) and value.name in names


def _pointers_fault(value: ArrayAttr) -> str | None:
    for at, item in enumerate(value.items):
        is_symbol = isinstance(item, SymbolRefAttr) and item.is_flat
        if not is_symbol and not _is_one_of(item, "llvm.zero", "llvm.undef", "llvm.poison"):
            return f"pointer array element at index {at} must be a flat symbol reference, zero, undef, or poison"
    return None


def _array_fault(value: ArrayAttr, type: Type, takes_pointers: bool = False, dimension: int = 0) -> str | None:
    if not is_llvm(type, "array"):
        return _NO_ARRAY
    count, element = type["numElements"], type["elementType"]
    if len(value.items) != count:
        sizes = f"{len(value.items)} vs. {count}"
        return f"array attribute size does not match array type size in dimension {dimension}: {sizes}"
    if takes_pointers and is_llvm(element, "ptr"):
        return _pointers_fault(value)
    fields = fields_of(element)
    if fields is None and not is_llvm(element, "array"):
        return "for array with an array attribute must have a struct element type"
    part = f"sub-array in dimension {dimension}" if fields is None else "struct element"
    seen: set[Attribute] = set()
    for at, item in enumerate(value.items):
        if item in seen or _is_one_of(item, "llvm.zero", "llvm.undef"):
            continue
        seen.add(item)
        if not isinstance(item, ArrayAttr):
            return f"nested attribute for {part} at index {at} must be a zero, or undef, or array attribute"
        if fields is None and (fault := _array_fault(item, element, takes_pointers, dimension + 1)):
            return fault
        if fields is not None and len(item.items) != len(fields):
            sizes = f"{len(item.items)} vs. {len(fields)}"
            return f"nested array attribute size for struct element at index {at} must match struct size: {sizes}"
    return None


_ROWS = (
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
        _integer_fault,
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
        retyping.retype_splat,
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
_ON_TRUNK: dict[str, tuple[str, Fault]] = {
    "integer attribute": ("the type is exactly the attribute's integer type", partial(_integer_fault, is_exact=True)),
    "elements attribute, scalable vector type": (
        "the attribute is a splat; floats follow the float rule; integers have exactly the element type",
        lambda value, type: _splat_fault(value, type) or _element_fault(value, type, is_exact=True),
    ),
    "elements attribute": (
        "the type is a vector or an array with as many elements; floats follow the float rule; "
        "integers have exactly the element type",
        partial(_elements_fault, is_exact=True),
    ),
    "array attribute": (
        "the type is an array of structs or of pointers, nested to any depth, with the same lengths; "
        "a pointer is a symbol, zero, undef or poison",
        partial(_array_fault, takes_pointers=True),
    ),
}
_UNTIL_20: dict[str, tuple[str, Fault]] = {
    "array attribute": ("the type is an array", lambda value, type: None if is_llvm(type, "array") else _NO_ARRAY),
}


@cache
def table_of(version: int) -> tuple[Row, ...]:
    """A release before 22 verifies less, but what 22 rejects is a mistake there too."""
    changes = _ON_TRUNK if version == TRUNK else _UNTIL_20 if version <= 20 else {}
    return tuple(
        replace(row, rule=changed[0], fault=changed[1]) if (changed := changes.get(row.when)) else row for row in _ROWS
    )


def row_for(value: Attribute, type: Type, version: int) -> Row:
    """The first row that applies decides."""
    return next(row for row in table_of(version) if row.applies(value, type))
