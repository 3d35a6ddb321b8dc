"""Reading a type or an attribute that must be of a given C++ class."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from typing import Any

from mlirls.ir import attributes, types
from mlirls.ir.affine import AffineMap, IntegerSet
from mlirls.ir.attributes import Attribute, DenseArrayAttr, DenseElementsAttr, DialectAttr, IntegerAttr, SymbolRefAttr
from mlirls.ir.types import DialectType, FloatType, IndexType, IntegerType, MemRefType, TensorType, Type
from mlirls.syntax import numbers, tokens
from mlirls.syntax.reader import Reader
from mlirls.syntax.wrong_kinds import wrong_kind

Test = Callable[[Any], bool]
_number = re.compile(rf"-?(?:{tokens.FLOAT}|{tokens.INTEGER})").match

DENSE_ARRAYS: dict[str, IntegerType | FloatType] = {
    "DenseBoolArrayAttr": types.I1,
    "DenseI8ArrayAttr": types.I8,
    "DenseI16ArrayAttr": types.I16,
    "DenseI32ArrayAttr": types.I32,
    "DenseI64ArrayAttr": types.I64,
    "DenseF32ArrayAttr": types.F32,
    "DenseF64ArrayAttr": types.F64,
    "GridAxesAttr": types.I16,
}


def _is(*classes: type) -> Test:
    return lambda value: isinstance(value, classes)


def _is_array_of(element: Type) -> Test:
    return lambda value: isinstance(value, DenseArrayAttr) and value.element is element


def _is_dense_of(*classes: type) -> Test:
    return lambda value: isinstance(value, DenseElementsAttr) and isinstance(value.type.element, classes)


_TESTS: dict[str | None, Test] = {
    **{name: _is_array_of(element) for name, element in DENSE_ARRAYS.items()},
    **{
        kind.__name__: _is(kind)
        for kind in (
            *(attributes.ArrayAttr, attributes.DictionaryAttr, attributes.DistinctAttr, attributes.FloatAttr),
            *(attributes.StringAttr, attributes.TypeAttr, attributes.UnitAttr, attributes.StridedLayoutAttr),
            *(IntegerAttr, SymbolRefAttr, DenseElementsAttr, DenseArrayAttr),
            *(IntegerType, IndexType, types.ComplexType, types.FunctionType, types.TupleType, types.VectorType),
            TensorType,
        )
    },
    "AffineMapAttr": _is(AffineMap),
    "IntegerSetAttr": _is(IntegerSet),
    "BoolAttr": lambda value: isinstance(value, IntegerAttr) and value.type is types.I1,
    "FlatSymbolRefAttr": lambda value: isinstance(value, SymbolRefAttr) and value.is_flat,
    "DenseIntElementsAttr": _is_dense_of(IntegerType, IndexType),
    "DenseFPElementsAttr": _is_dense_of(FloatType),
    "ElementsAttr": _is(attributes.ElementsAttr, DialectAttr),
    "TypedAttr": _is(IntegerAttr, attributes.FloatAttr, attributes.StringAttr, attributes.ElementsAttr, DialectAttr),
    "LocationAttr": _is(attributes.LocationAttr, DialectAttr),
    **dict.fromkeys(("MemorySpaceAttrInterface", "DistributeLayoutAttr", "PoisonAttrInterface"), _is(DialectAttr)),
    "PtrLikeTypeInterface": _is(MemRefType, DialectType),
    "FusedLoc": _is(attributes.LocationAttr),
    "FloatType": _is(FloatType, DialectType),
    "ShapedType": _is(types.ShapedType, DialectType),
    "BaseMemRefType": _is(MemRefType),
    "MemRefType": lambda value: isinstance(value, MemRefType) and value.shape is not None,
    "UnrankedMemRefType": lambda value: isinstance(value, MemRefType) and value.shape is None,
    "RankedTensorType": lambda value: isinstance(value, TensorType) and value.shape is not None,
    "UnrankedTensorType": lambda value: isinstance(value, TensorType) and value.shape is None,
}


def _checked(read: Callable[[Reader], Any], test: Test | None, expected: str | None) -> Callable[[Reader], Any]:
    if test is None:
        return read

    def read_and_check(reader: Reader) -> Any:
        start = reader.position
        value = read(reader)
        if not test(value) and not value.is_foreign:
            reader.values.reject_kind(reader, value, start, wrong_kind(value, expected))
        return value

    return read_and_check


def _is_named(definition: str) -> Test:
    return lambda value: isinstance(value, DialectType | DialectAttr) and value.name == definition


def is_stored_as(value: Type | Attribute, storage: str | None, definition: str | None) -> bool:
    test = _is_named(definition) if definition else _TESTS.get(storage)
    return test is None or test(value)


def member_reader(names: Collection[str]) -> Callable[[Reader], Attribute]:
    """Reads any of the named attributes."""
    return _checked(
        lambda reader: reader.attribute(),
        lambda value: isinstance(value, DialectAttr) and value.name in names,
        None,
    )


def type_reader(storage: str | None, definition: str | None, qualified: bool = False) -> Callable[[Reader], Type]:
    if definition and not qualified:
        return lambda reader: reader.short_type(definition)
    return _checked(
        lambda reader: reader.read_type(),
        _is_named(definition) if definition else _TESTS.get(storage),
        definition or storage,
    )


def attribute_reader(
    storage: str | None, definition: str | None, qualified: bool = False, value_type: str | None = None
) -> Callable[[Reader], Attribute]:
    """Unless it is `qualified`, a dialect's attribute may drop its prefix, and a dense array is `[1, 2]`."""
    if definition and not qualified:
        return lambda reader: reader.short_attribute(definition)
    test = _is_named(definition) if definition else _TESTS.get(storage)
    read: Callable[[Reader], Attribute] = _checked(
        lambda reader: reader.attribute(reader.values.parse_type(value_type) if value_type else None),
        test,
        definition or storage,
    )
    if storage not in DENSE_ARRAYS or qualified:
        return read
    element = DENSE_ARRAYS[storage]

    def read_array(reader: Reader) -> Attribute:
        if reader.at("#"):
            return read(reader)
        return DenseArrayAttr(element, tuple(reader.enclosed("[", lambda: read_number(reader, element))))

    return read_array


def read_number(reader: Reader, type: IntegerType | FloatType) -> int | float:
    if isinstance(type, IntegerType):
        return numbers.integer_from_bits(reader.integer(type.width), type)
    start = reader.position
    if not (found := reader.match(_number)):
        reader.fail("expected floating point literal")
    try:
        return numbers.float_value(found[0], type)
    except numbers.Misfit as misfit:
        reader.fail(misfit.args[0], start)
