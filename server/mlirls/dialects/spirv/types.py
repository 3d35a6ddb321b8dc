"""What rules ask about SPIR-V's types."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeGuard

from mlirls.dialects.shared.functions import differ
from mlirls.ir.base import EnumValue
from mlirls.ir.problems import Code, Fix, Part, Problem, Undecided
from mlirls.ir.types import DialectType, FloatType, IntegerType, Shape, Type, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

ARRAY, RUNTIME_ARRAY, POINTER, STRUCT = "spirv.array", "spirv.rtarray", "spirv.ptr", "spirv.struct"
MATRIX, COOPERATIVE_MATRIX, TENSOR = "spirv.matrix", "spirv.coopmatrix", "spirv.arm.tensor"
IMAGE, SAMPLED_IMAGE = "spirv.image", "spirv.sampled_image"
SAMPLER, NAMED_BARRIER, JOINT_MATRIX = "spirv.sampler", "spirv.named_barrier", "spirv.jointmatrix"
INTEGER_WIDTHS = (1, 8, 16, 32, 64)
FLOAT8 = ("f8E4M3FN", "f8E5M2")
_VECTOR_LENGTHS = (2, 3, 4, 8, 16)


def is_a(type: Type | None, *names: str) -> TypeGuard[DialectType]:
    return isinstance(type, DialectType) and type.name in names


def as_a(type: Type | None, *names: str) -> DialectType:
    """Narrows a type that an ODS constraint has already checked."""
    if not is_a(type, *names):
        raise Undecided
    return type


def pointer_to(pointee: Type, storage_class: EnumValue) -> DialectType:
    params = (("pointeeType", pointee), ("storageClass", storage_class))
    return DialectType(POINTER, params, f"!spirv.ptr<{pointee}, {storage_class}>")


def array_of(element: Type, count: int, stride: int = 0) -> DialectType:
    params = (("elementType", element), ("elementCount", count), ("stride", stride))
    return DialectType(ARRAY, params, f"!spirv.array<{count} x {element}{f', stride={stride}' if stride else ''}>")


def tensor_of(shape: Shape | None, element: Type) -> DialectType:
    sizes = "x".join("?" if size is None else str(size) for size in shape) if shape else "*"
    return DialectType(TENSOR, (("shape", shape), ("elementType", element)), f"!spirv.arm.tensor<{sizes}x{element}>")


def pointee_of(pointer: Type) -> Type:
    pointee: Type = as_a(pointer, POINTER)["pointeeType"]
    return pointee


def storage_class_of(pointer: Type) -> str:
    return str(as_a(pointer, POINTER)["storageClass"])


def is_physical_buffer_pointer(type: Type) -> bool:
    return is_a(type, POINTER) and storage_class_of(type) == "PhysicalStorageBuffer"


def is_scalar(type: Type) -> bool:
    if isinstance(type, FloatType):
        return type.width in (16, 32, 64) or type.name in FLOAT8
    return isinstance(type, IntegerType) and type.width in INTEGER_WIDTHS


def is_composite(type: Type) -> bool:
    if isinstance(type, VectorType):
        return (
            type.rank == 1
            and type.shape[0] in _VECTOR_LENGTHS
            and (is_scalar(type.element) or is_a(type.element, POINTER))
        )
    return is_a(type, ARRAY, RUNTIME_ARRAY, STRUCT, MATRIX, COOPERATIVE_MATRIX, JOINT_MATRIX, TENSOR)


def member_count(composite: Type) -> int | None:
    """None if it is not known until run time."""
    if isinstance(composite, VectorType):
        return composite.element_count
    if is_a(composite, STRUCT):
        return len(composite["memberTypes"])
    if is_a(composite, TENSOR):
        shape = composite["shape"]
        return None if not shape or None in shape else int(math.prod(shape))
    if is_a(composite, ARRAY, MATRIX):
        return int(composite["elementCount" if composite.name == ARRAY else "columnCount"])
    return None


def member_type(composite: Type, index: int = 0) -> Type:
    if isinstance(composite, VectorType):
        return composite.element
    composite = as_a(composite, ARRAY, RUNTIME_ARRAY, STRUCT, MATRIX, COOPERATIVE_MATRIX, JOINT_MATRIX, TENSOR)
    if composite.name != STRUCT:
        element: Type = composite["columnType" if composite.name == MATRIX else "elementType"]
        return element
    members: tuple[Type, ...] = composite["memberTypes"]
    if not 0 <= index < len(members):
        raise Undecided
    return members[index]


def component_type(type: Type) -> Type:
    """Of a vector or a matrix of either kind. Any other type is its own."""
    if isinstance(type, VectorType):
        return type.element
    return component_type(member_type(type)) if is_a(type, MATRIX, COOPERATIVE_MATRIX, JOINT_MATRIX) else type


def component_count(type: Type) -> int:
    return type.element_count if isinstance(type, VectorType) else 1


def component_width(type: Type) -> int:
    component = component_type(type)
    if not isinstance(component, IntegerType | FloatType):
        raise Undecided
    return component.width


def total_width(type: Type) -> int:
    return component_count(type) * component_width(type)


def check_result_type(op: Op, expected: Type, message: str, plain: bool = False) -> Iterator[Problem]:
    """That the op's one result has the type which follows from the rest of it."""
    if differ(op.result_type, expected):
        yield op.error(message, Part("result_type"), fix=result_fix(expected), code=Code.TYPE_MISMATCH, plain=plain)


def result_fix(wanted: Type | str) -> Fix | None:
    """A member of a recursive struct cannot be written alone."""
    return None if isinstance(wanted, Type) and wanted.is_foreign else Fix.replace(Part("result_type"), str(wanted))


def components(count: int, element: Type) -> Type:
    return element if count == 1 else VectorType((count,), element)


def resizing_fix(op: Op, count: int) -> Fix | None:
    """Gives the result so many components, if a vector may have them."""
    return result_fix(components(count, component_type(op.result_type))) if count in (1, *_VECTOR_LENGTHS) else None


def unmet(op: Op, condition: str, at: str | Part | None = None, fix: Fix | None = None) -> Problem:
    return op.error(f"failed to verify that {condition}", at, fix=fix)


def reworded(op: Op, problem: Problem, condition: str) -> Problem:
    """For a check that trunk has moved from C++ to ODS, where it has other words."""
    return replace(problem, message=unmet(op, condition).message) if op.versions.since == TRUNK else problem
