"""The predicate language's functions for what upstream's dialects decide in C++."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mlirls.catalog.predicates.functions import dialect_type, element, field, shape, with_element
from mlirls.catalog.predicates.kinds import is_kind
from mlirls.ir import attributes as attrs
from mlirls.ir import types
from mlirls.ir.types import I1, DialectType, Type, VectorType

_LLVM_FLOATS = ("bf16", "f16", "f32", "f64", "f80", "f128")
_EMITC_INTEGERS = ("int1", "int8", "int16", "int32", "int64")
_EMITC_SIZES = ("index", "!emitc.size_t", "!emitc.ssize_t", "!emitc.ptrdiff_t")
_EMITC_FLOATS = ("f16", "bf16", "f32", "f64")
_SHARED_MEMORY = {"xegpu.memory_space": "slm", "xevm.addr_space": "shared", "gpu.address_space": "workgroup"}
_SHARED_MEMORY_NUMBER = 3


def _is_llvm_pointer(type: Type) -> bool:
    if isinstance(type, DialectType) and type.name == "ptr.ptr":
        return is_kind(field(type, "memorySpace"), "#llvm.", "#nvvm.")
    return is_kind(type, "!llvm.ptr")


def _is_llvm_outer(type: Type) -> bool:
    if isinstance(type, VectorType):
        return type.rank == 1
    return is_kind(type, "signless", "token", *_LLVM_FLOATS, "!llvm.") or _is_llvm_pointer(type)


def _is_llvm_vector(type: Type) -> bool:
    if not isinstance(type, VectorType) or type.rank != 1:
        return isinstance(type, DialectType) and type.name == "llvm.vec"
    return is_kind(type.element, "signless", "!llvm.byte", *_LLVM_FLOATS) or _is_llvm_pointer(type.element)


def _is_llvm_loadable(type: Type) -> bool:
    if isinstance(type, DialectType):
        if type.name == "llvm.target":
            name = field(type, "extTypeName")
            return bool(name.startswith("spirv.") or name == "aarch64.svcount")
        if type.name == "llvm.struct" and type.get("body") is None:
            return False
    if _is_llvm_outer(type):
        return not is_kind(type, "!llvm.void", "!llvm.func")
    return is_kind(type, ":LLVM::PointerElementTypeInterface")


def _llvm_pair_with_flag(type: Type) -> Type:
    body = f"({str(type).removeprefix('!llvm.')}, i1)"
    return DialectType("llvm.struct", (("name", ""), ("body", (type, I1)), ("packed", False)), f"!llvm.struct<{body}>")


def _is_emitc(type: Type) -> bool:
    def are_members(*members: Type) -> bool:
        return all(not is_kind(member, "!emitc.array") and _is_emitc(member) for member in members)

    match type:
        case DialectType("emitc.ptr"):
            return _is_emitc(field(type, "pointee"))
        case DialectType("emitc.array"):
            return are_members(element(type))
        case types.TensorType():
            return type.shape is not None and attrs.DYNAMIC not in shape(type) and are_members(type.element)
        case types.TupleType(members):
            return are_members(*members)
    return is_kind(type, "!emitc.opaque", *_EMITC_INTEGERS, *_EMITC_SIZES, *_EMITC_FLOATS)


def _sparse_encoding(type: Type) -> object:
    if is_kind(type, "!sparse_tensor.storage_specifier"):
        return field(type, "encoding")
    encoding = type.encoding if isinstance(type, types.TensorType) else None
    return encoding if is_kind(encoding, "#sparse_tensor.encoding") else None


def _is_shared_memory(memref: types.MemRefType) -> bool:
    match memref.space:
        case attrs.IntegerAttr(number):
            return number == _SHARED_MEMORY_NUMBER
        case attrs.DialectAttr(name) as space if name in _SHARED_MEMORY:
            return str(space["value"]) == _SHARED_MEMORY[name]
    return False


def _booleans_like(type: Type) -> Type:
    if isinstance(type, DialectType) and type.name == "llvm.vec":
        return VectorType((type["numElements"],), I1, (type["scalable"],))
    return with_element(type, I1) if is_kind(type, ":ShapedType") else I1


def _pdl_values_like(type: Type) -> Type:
    value = dialect_type("pdl.value")
    return dialect_type("pdl.range", ("elementType",), value) if is_kind(type, "!pdl.range") else value


DIALECT_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "booleans_like": _booleans_like,
    "llvm.is_outer": _is_llvm_outer,
    "llvm.is_float": lambda type: is_kind(type, *_LLVM_FLOATS, "!llvm.ppc_fp128"),
    "llvm.is_vector": _is_llvm_vector,
    "llvm.is_loadable": _is_llvm_loadable,
    "llvm.pair_with_flag": _llvm_pair_with_flag,
    "emitc.is_supported": _is_emitc,
    "emitc.is_integer": lambda type: is_kind(type, *_EMITC_INTEGERS),
    "emitc.is_float": lambda type: is_kind(type, *_EMITC_FLOATS),
    "emitc.is_integer_like": lambda type: is_kind(type, "!emitc.opaque", *_EMITC_INTEGERS, *_EMITC_SIZES),
    "memref.tensor_like": lambda memref: types.TensorType(memref.shape, memref.element),
    "pdl.values_like": _pdl_values_like,
    "sparse_tensor.encoding": _sparse_encoding,
    "spirv.booleans_like": lambda type: VectorType((type.element_count,), I1) if is_kind(type, "vector") else I1,
    "xegpu.is_shared": _is_shared_memory,
}
