"""Conversions between numbers, and between pointers."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.types import component_type, component_width, pointee_of, storage_class_of, total_width
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import IntegerType, Type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_OPERAND, _RESULT = Part("operand_type"), Part("result_type")
_WIDTH_CHANGES = ("spirv.FConvert", "spirv.SConvert", "spirv.UConvert")
_KIND_CHANGES = ("spirv.ConvertFToS", "spirv.ConvertFToU", "spirv.ConvertSToF", "spirv.ConvertUToF")
_SPECIFIC_STORAGE = ("Workgroup", "CrossWorkgroup", "Function")


dialect.covered_by_ods(*_WIDTH_CHANGES, *_KIND_CHANGES)


@dialect.rule(*_WIDTH_CHANGES)
def conversion_changes_the_width(op: Op) -> Iterator[Problem]:
    """A conversion between integers, or between floats, changes their width. After MLIR 22, another float type of the
    same width will do.
    """
    operand, result = op.operand_types[0], op.result_type
    given, made = component_type(operand), component_type(result)
    may_keep_the_width = op.name == "spirv.FConvert" and given is not made and op.versions.has(TRUNK)
    if component_width(operand) == component_width(result) and not may_keep_the_width:
        is_by_type = op.name == "spirv.FConvert" and op.since(TRUNK)
        wanted = "different component types" if is_by_type else "the different bit widths"
        yield op.error(
            f"expected {wanted} for operand type and result type, but provided '{given}' and '{made}'", _RESULT
        )


def _cooperative_cast_keeps_the_layout(op: Op, operand: Type, result: Type) -> Iterator[Problem]:
    if not types.is_a(operand, types.COOPERATIVE_MATRIX) or not types.is_a(result, types.COOPERATIVE_MATRIX):
        message = "unhandled bit cast conversion from cooperative matrix type to non-cooperative matrix type"
        yield op.error(message, _RESULT, plain=True)
        return
    for noun, parameters in (("dimensions", ("rows", "columns")), ("scope", ("scope",)), ("use", ("use",))):
        if any(operand[name] != result[name] for name in parameters):
            yield op.error(f"cooperative matrix {noun} must match", _RESULT, plain=True)
    if component_width(operand) != component_width(result):
        yield op.error("mismatch in result and operand type bitwidth", _RESULT)


@dialect.rule("spirv.Bitcast")
def bitcast_keeps_the_bits(op: Op) -> Iterator[Problem]:
    """A bitcast gives another type with as many bits. A pointer stays a pointer, and a cooperative matrix keeps its
    sizes, scope and use.
    """
    operand, result = op.operand_types[0], op.result_type
    from_pointer, to_pointer = types.is_a(operand, types.POINTER), types.is_a(result, types.POINTER)
    if operand is result:
        yield op.error("result type must be different from operand type", _RESULT, plain=True)
    elif from_pointer != to_pointer:
        kinds = "pointer type to non-pointer type" if from_pointer else "non-pointer type to pointer type"
        yield op.error(f"unhandled bit cast conversion from {kinds}", _RESULT, plain=True)
    elif types.is_a(operand, types.COOPERATIVE_MATRIX) or types.is_a(result, types.COOPERATIVE_MATRIX):
        yield from _cooperative_cast_keeps_the_layout(op, operand, result)
    elif not from_pointer and total_width(operand) != total_width(result):
        widths = f"result type bitwidth {total_width(result)} and operand type bitwidth {total_width(operand)}"
        yield op.error(f"mismatch in {widths}", _RESULT)


@dialect.rule("spirv.ConvertPtrToU", "spirv.ConvertUToPtr")
def address_is_physical(op: Op) -> Iterator[Problem]:
    """A pointer converts to and from a signless integer, and only where the module's addressing model makes it
    physical.
    """
    from_pointer = op.name == "spirv.ConvertPtrToU"
    operand, result = op.operand_types[0], op.result_type
    pointer, integer = (operand, result) if from_pointer else (result, operand)
    if not isinstance(integer, IntegerType) or integer.sign:
        fix = types.result_fix(IntegerType(component_width(integer))) if from_pointer else None
        yield op.error(
            "result must be a scalar type of unsigned integer",
            _RESULT if from_pointer else _OPERAND,
            fix=fix,
            plain=True,
        )
    if (module := op.enclosing("spirv.module")) is None:
        return
    model = module.enum("addressing_model")
    if model == "Logical" or (model == "PhysicalStorageBuffer64" and not types.is_physical_buffer_pointer(pointer)):
        role, at = ("operand", _OPERAND) if from_pointer else ("result", _RESULT)
        note = (f"the addressing model is {model}", module)
        yield op.error(f"{role} must be a physical pointer", at, plain=True, note=note)


@dialect.rule("spirv.PtrCastToGeneric", "spirv.GenericCastToPtr", "spirv.GenericCastToPtrExplicit")
def generic_cast_changes_only_the_storage_class(op: Op) -> Iterator[Problem]:
    """The cast is between `Generic` and one of `Workgroup`, `CrossWorkgroup` and `Function`, and keeps the type that is
    pointed to.
    """
    operand, result = op.operand_types[0], op.result_type
    for role, type, at in (("pointer", operand, _OPERAND), ("result", result, _RESULT)):
        if (role == "result") == (op.name == "spirv.PtrCastToGeneric"):
            if storage_class_of(type) != "Generic":
                fix = Fix.reword(at, storage_class_of(type), "Generic") if role == "result" else None
                yield op.error(f"{role} type must be of storage class Generic", at, fix=fix, plain=True)
        elif storage_class_of(type) not in _SPECIFIC_STORAGE:
            message = f"{role} must point to the Workgroup, CrossWorkgroup, or Function Storage Class"
            yield op.error(message, at, plain=True)
    if pointee_of(operand) is not pointee_of(result):
        yield op.error(
            "pointer operand's pointee type must have the same as the op result type, but found "
            f"'{pointee_of(operand)}' vs '{pointee_of(result)}'",
            _RESULT,
            fix=types.result_fix(
                types.pointer_to(pointee_of(operand), types.as_a(result, types.POINTER)["storageClass"])
            ),
        )
