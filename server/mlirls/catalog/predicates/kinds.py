"""The kinds that `["is", value, kind...]` names.

A kind is a word of `_TYPES` or `_ATTRIBUTES`; a type such as `i32` or `bf16`; `int8` for that width with any
sign; a dialect's `!type` or `#attribute`, where a last `.` takes the whole dialect; or `:` and an interface.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from mlirls.catalog.store import upstream_traits
from mlirls.ir import attributes as attrs
from mlirls.ir import types
from mlirls.ir.affine import AffineMap, IntegerSet
from mlirls.ir.problems import Undecided

Test = Callable[[Any], bool]


def _instance(*classes: type) -> Test:
    return lambda value: isinstance(value, classes)


def _signed(sign: str) -> Test:
    return lambda value: isinstance(value, types.IntegerType) and value.sign == sign


def _ranked(shaped: type[types.ShapedType], is_ranked: bool) -> Test:
    return lambda value: isinstance(value, shaped) and (value.shape is not None) == is_ranked


def _dense_of(*kinds: str) -> Test:
    return lambda value: isinstance(value, attrs.DenseElementsAttr) and is_kind(value.type.element, *kinds)


def _holds_strings(value: object) -> bool:
    is_dense = isinstance(value, attrs.DenseElementsAttr)
    return is_dense and not _dense_of("integer", "index", "builtin_float", "complex", "mxi8")(value)


_TYPES: dict[str, Test] = {
    "integer": _instance(types.IntegerType),
    "signless": _signed(""),
    "signed": _signed("s"),
    "unsigned": _signed("u"),
    "index": _instance(types.IndexType),
    "builtin_float": _instance(types.FloatType),
    "none": _instance(types.NoneType),
    "token": _instance(types.TokenType),
    "complex": _instance(types.ComplexType),
    "tuple": _instance(types.TupleType),
    "function": _instance(types.FunctionType),
    "vector": _instance(types.VectorType),
    "fixed_vector": lambda value: isinstance(value, types.VectorType) and not value.is_scalable,
    "scalable_vector": lambda value: isinstance(value, types.VectorType) and value.is_scalable,
    "tensor": _instance(types.TensorType),
    "ranked_tensor": _ranked(types.TensorType, True),
    "unranked_tensor": _ranked(types.TensorType, False),
    "memref": _instance(types.MemRefType),
    "ranked_memref": _ranked(types.MemRefType, True),
    "unranked_memref": _ranked(types.MemRefType, False),
    "type": _instance(types.Type),
}
_ATTRIBUTES: dict[str, Test] = {
    "attribute": _instance(attrs.Attribute),
    "unit": _instance(attrs.UnitAttr),
    "bool": lambda value: isinstance(value, attrs.IntegerAttr) and value.type is types.I1,
    "integer_value": _instance(attrs.IntegerAttr),
    "float_value": _instance(attrs.FloatAttr),
    "string": _instance(attrs.StringAttr),
    "type_value": _instance(attrs.TypeAttr),
    "array": _instance(attrs.ArrayAttr),
    "dictionary": _instance(attrs.DictionaryAttr),
    "symbol": _instance(attrs.SymbolRefAttr),
    "flat_symbol": lambda value: isinstance(value, attrs.SymbolRefAttr) and value.is_flat,
    "affine_map": _instance(AffineMap),
    "integer_set": _instance(IntegerSet),
    "strided": _instance(attrs.StridedLayoutAttr),
    "location": _instance(attrs.LocationAttr),
    "distinct": _instance(attrs.DistinctAttr),
    "dense_array": _instance(attrs.DenseArrayAttr),
    "builtin_elements": _instance(attrs.ElementsAttr),
    "dense": _instance(attrs.DenseElementsAttr),
    "dense_integers": _dense_of("integer", "index"),
    "dense_floats": _dense_of("builtin_float"),
    "dense_numbers": _dense_of("integer", "index", "builtin_float", "complex", "mxi8"),
    "dense_strings": _holds_strings,
    "dense_resource": _instance(attrs.DenseResourceAttr),
    "sparse": _instance(attrs.SparseElementsAttr),
}

_UNDECLARED_IMPLEMENTERS = {
    "ShapedType": ("vector", "tensor", "memref", "!spirv.coopmatrix", "!spirv.arm.tensor"),
    "FloatType": ("builtin_float",),
    "ValueSemantics": ("vector", "tensor"),
    "PtrLikeTypeInterface": ("memref",),
    "VectorElementTypeInterface": ("integer", "index", "builtin_float", "mxi8"),
    "TypedAttr": ("integer_value", "float_value", "string", "builtin_elements"),
    "ElementsAttr": ("builtin_elements",),
    "MemRefLayoutAttrInterface": ("affine_map", "strided"),
    "acc::PointerLikeType": ("memref", "!llvm.ptr"),
    "omp::PointerLikeType": ("ranked_memref", "!llvm.ptr"),
    "bufferization::TensorLikeType": ("tensor",),
    "bufferization::BufferLikeType": ("memref",),
    "transform::TransformHandleTypeInterface": ("!pdl.operation",),
    "gpu::TargetAttrInterface": ("#nvvm.target", "#rocdl.target", "#spirv.target_env", "#xevm.target"),
    **dict.fromkeys(
        (
            "DLTIQueryInterface",
            "DeviceMappingAttrInterface",
            "DeviceMaskingAttrInterface",
            "LLVM::PointerElementTypeInterface",
            "acc::MappableType",
            "gpu::OffloadingTranslationAttrTrait",
            "transform::TransformParamTypeInterface",
            "transform::TransformValueHandleTypeInterface",
            "ub::PoisonAttrInterface",
            "xegpu::DistributeLayoutAttr",
        ),
        (),
    ),
}
"""The interfaces of which we know every upstream implementer: these, and those that ODS declares."""
HAND_WRITTEN_DIALECTS = ("spirv", "llvm", "gpu", "quant")

KIND_OF_CLASS = {
    "Type": "type",
    "IntegerType": "integer",
    "IndexType": "index",
    "NoneType": "none",
    "TokenType": "token",
    "MXI8Type": "mxi8",
    "BFloat16Type": "bf16",
    "FloatTF32Type": "tf32",
    **{f"Float{name[1:]}Type": name for name in types.FLOAT_WIDTHS if name.startswith("f")},
    "ComplexType": "complex",
    "TupleType": "tuple",
    "FunctionType": "function",
    "GraphType": "function",
    "VectorType": "vector",
    "FixedVectorType": "fixed_vector",
    "ScalableVectorType": "scalable_vector",
    "TensorType": "tensor",
    "RankedTensorType": "ranked_tensor",
    "UnrankedTensorType": "unranked_tensor",
    "BaseMemRefType": "memref",
    "MemRefType": "ranked_memref",
    "UnrankedMemRefType": "unranked_memref",
    "Attribute": "attribute",
    "UnitAttr": "unit",
    "BoolAttr": "bool",
    "IntegerAttr": "integer_value",
    "FloatAttr": "float_value",
    "StringAttr": "string",
    "TypeAttr": "type_value",
    "ArrayAttr": "array",
    "DictionaryAttr": "dictionary",
    "SymbolRefAttr": "symbol",
    "FlatSymbolRefAttr": "flat_symbol",
    "AffineMapAttr": "affine_map",
    "IntegerSetAttr": "integer_set",
    "StridedLayoutAttr": "strided",
    "LocationAttr": "location",
    "DistinctAttr": "distinct",
    "DenseArrayAttr": "dense_array",
    "DenseBoolArrayAttr": "array_of_i1",
    **{f"Dense{name.upper()}ArrayAttr": f"array_of_{name}" for name in ("i8", "i16", "i32", "i64", "f32", "f64")},
    "DenseElementsAttr": "dense",
    "DenseIntElementsAttr": "dense_integers",
    "DenseFPElementsAttr": "dense_floats",
    "DenseIntOrFPElementsAttr": "dense_numbers",
    "DenseStringElementsAttr": "dense_strings",
    "DenseResourceElementsAttr": "dense_resource",
    "SparseElementsAttr": "sparse",
    **{name: f":{name}" for name in ("ShapedType", "FloatType", "TypedAttr", "ElementsAttr")},
}
"""For MLIR's builtin classes."""


def _implements(interface: str) -> Test:
    undeclared = _UNDECLARED_IMPLEMENTERS.get(interface)
    trait = interface.rpartition("::")[2]

    def test(value: object) -> bool:
        if undeclared and is_kind(value, *undeclared):
            return True
        if isinstance(value, types.DialectType | attrs.DialectAttr):
            traits = upstream_traits("types" if isinstance(value, types.Type) else "attributes", value.name)
            if traits and trait in traits:
                return True
            if traits is None and value.name.partition(".")[0] not in HAND_WRITTEN_DIALECTS:
                raise Undecided
        if undeclared is None:
            raise Undecided  # C++ can attach an interface to any type.
        return False

    return test


def _named(carrier: type[types.DialectType | attrs.DialectAttr], name: str) -> Test:
    if name.endswith("."):
        return lambda value: isinstance(value, carrier) and value.name.startswith(name)
    return lambda value: isinstance(value, carrier) and value.name == name


def scalar_type(name: str) -> types.Type | None:
    if integer := re.fullmatch(r"([su]?)i(\d+)", name):
        sign: Any = integer[1]
        return types.IntegerType(int(integer[2]), sign)
    if name in types.FLOAT_WIDTHS:
        return types.FloatType(name)
    return {"index": types.INDEX, "none": types.NONE, "token": types.TOKEN, "mxi8": types.MXI8}.get(name)


@cache
def _test(kind: str) -> Test:
    if test := _TYPES.get(kind) or _ATTRIBUTES.get(kind):
        return test
    if kind.startswith(("!", "#")):
        return _named(types.DialectType if kind[0] == "!" else attrs.DialectAttr, kind[1:])
    if kind.startswith(":"):
        return _implements(kind[1:])
    if exact := scalar_type(kind):
        return lambda value: value is exact
    if element := scalar_type(kind.removeprefix("array_of_")):
        return lambda value: isinstance(value, attrs.DenseArrayAttr) and value.element is element
    if width := re.fullmatch(r"int(\d+)", kind):
        return lambda value: isinstance(value, types.IntegerType) and value.width == int(width[1])
    raise Undecided


def is_kind(value: object, *kinds: str) -> bool:
    """Raises `Undecided` if it is none of them for sure, but may be one."""
    if isinstance(value, (types.ForeignType, attrs.ForeignAttr)):
        raise Undecided
    is_undecided = False
    for kind in kinds:
        try:
            if _test(kind)(value):
                return True
        except Undecided:
            is_undecided = True
    if is_undecided:
        raise Undecided
    return False
