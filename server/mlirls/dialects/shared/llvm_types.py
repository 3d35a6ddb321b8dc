"""LLVM's types: how to build them, and what rules ask about them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeGuard

from mlirls.ir.attributes import DialectAttr, quoted
from mlirls.ir.base import comma
from mlirls.ir.types import TOKEN, DialectType, FloatType, IdentifiedType, IntegerType, Type, VectorType

SIMPLE_TYPES = {
    name: DialectType(f"llvm.{name}")
    for name in ("void", "token", "label", "metadata", "ppc_fp128", "x86_amx", "x86_mmx")
}
VOID = SIMPLE_TYPES["void"]

FLOATS = ("bf16", "f16", "f32", "f64", "f80", "f128")
_ADDRESS_SPACES = ("llvm.address_space", "nvvm.memory_space")


def _inner(type: Type) -> str:
    """Inside one of LLVM's types, another is written without its prefix, unless it holds a type that LLVM lacks."""
    lacks_member = any(_is_lacking(child) for child in type.children())
    return str(type) if lacks_member else str(type).removeprefix("!llvm.")


def _is_lacking(member: object) -> bool:
    return isinstance(member, Type) and not member.is_foreign and not is_compatible_outside(member)


def pointer_type(space: int = 0) -> DialectType:
    return DialectType("llvm.ptr", (("addressSpace", space),), f"!llvm.ptr<{space}>" if space else "!llvm.ptr")


def array_type(count: int, element: Type) -> DialectType:
    params = (("elementType", element), ("numElements", count))
    return DialectType("llvm.array", params, f"!llvm.array<{count} x {_inner(element)}>")


def old_vector_type(count: int, element: Type, scalable: bool) -> DialectType:
    """Until MLIR 20, a builtin vector could not hold LLVM's own types."""
    params = (("elementType", element), ("numElements", count), ("scalable", scalable))
    return DialectType("llvm.vec", params, f"!llvm.vec<{'? x ' * scalable}{count} x {_inner(element)}>")


def byte_type(width: int) -> DialectType:
    return DialectType("llvm.byte", (("bitWidth", width),), f"!llvm.byte<{width}>")


def struct_type(body: Sequence[Type] | None, name: str = "", packed: bool = False) -> DialectType:
    """A `body` of None is an opaque one."""
    fields = "opaque" if body is None else f"{'packed ' * packed}({comma(map(_inner, body))})"
    params = (("name", name), ("body", None if body is None else tuple(body)), ("packed", packed))
    if name:
        return IdentifiedType("llvm.struct", params, f"!llvm.struct<{quoted(name)}, {fields}>", name)
    return DialectType("llvm.struct", params, f"!llvm.struct<{fields}>")


def function_type(result: Type, inputs: Sequence[Type], is_variadic: bool = False) -> DialectType:
    params = (("returnType", result), ("params", tuple(inputs)), ("varArg", is_variadic))
    written = comma([*map(_inner, inputs), *["..."] * is_variadic])
    return DialectType("llvm.func", params, f"!llvm.func<{_inner(result)} ({written})>")


def is_llvm(type: Type | None, *mnemonics: str) -> TypeGuard[DialectType]:
    return isinstance(type, DialectType) and type.name.startswith("llvm.") and type.name[len("llvm.") :] in mnemonics


def fields_of(type: Type | None) -> tuple[Type, ...] | None:
    """None unless the type is a struct. An opaque one has no fields."""
    return type.get("body", ()) if is_llvm(type, "struct") else None


def address_space(type: Type | None) -> int | None:
    """None unless the type is a pointer."""
    return type.get("addressSpace", 0) if is_llvm(type, "ptr") else None


def is_compatible_float(type: Type) -> bool:
    return (isinstance(type, FloatType) and type.name in FLOATS) or is_llvm(type, "ppc_fp128")


def is_compatible_outside(type: Type) -> bool:
    """Whether LLVM has such a type, whatever it holds."""
    if isinstance(type, IntegerType):
        return not type.sign
    if isinstance(type, VectorType):
        return type.rank == 1
    if isinstance(type, DialectType) and type.name == "ptr.ptr":
        space = type["memorySpace"]
        return isinstance(space, DialectAttr) and space.name in _ADDRESS_SPACES
    return (
        type is TOKEN or is_compatible_float(type) or (isinstance(type, DialectType) and type.name.startswith("llvm."))
    )


def is_compatible(type: Type) -> bool:
    """Whether LLVM has this type and all that it holds. A foreign one gets the benefit of the doubt."""
    pending, seen = [] if type.is_foreign else [type], {type}
    while pending:
        outer = pending.pop()
        if not is_compatible_outside(outer):
            return False
        inner = {child for child in outer.children() if isinstance(child, Type) and not child.is_foreign} - seen
        seen |= inner
        pending += inner
    return True


def as_vector(type: Type) -> VectorType | None:
    """Either kind of vector, as a builtin one."""
    if is_llvm(type, "vec"):
        return VectorType((type["numElements"],), type["elementType"], (type["scalable"],))
    return type if isinstance(type, VectorType) else None


def scalar_of(type: Type) -> Type:
    return vector.element if (vector := as_vector(type)) else type


def with_scalar(type: Type, scalar: Type) -> Type:
    """`scalar`, in a vector of the same shape if `type` is a vector."""
    return VectorType(vector.shape, scalar, vector.scalable) if (vector := as_vector(type)) else scalar


def is_restricted_target_type(type: Type | None, *also_allowed: str) -> bool:
    """Of the target extension types, only SPIR-V's may be zero, or be kept in memory."""
    if not is_llvm(type, "target"):
        return False
    name: str = type["extTypeName"]
    return not name.startswith("spirv.") and name not in also_allowed


def unwrap_arrays(type: Type) -> tuple[tuple[int, ...], Type]:
    """The length of each nested array, and the type inside them all."""
    sizes: list[int] = []
    while is_llvm(type, "array"):
        sizes.append(type["numElements"])
        type = type["elementType"]
    return tuple(sizes), type


def has_size(type: Type) -> bool:
    """Whether it can be loaded and stored."""
    is_abstract = is_llvm(type, "void", "func") or (is_llvm(type, "struct") and type["body"] is None)
    return is_compatible_outside(type) and not is_abstract and not is_restricted_target_type(type, "aarch64.svcount")
