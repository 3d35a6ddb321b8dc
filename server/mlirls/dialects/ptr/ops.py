"""The ops, types and attributes of the pointer dialect."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlirls.dialects.ptr import dialect
from mlirls.dialects.shared.llvm_atomics import can_be_atomic, check_ordering
from mlirls.dialects.shared.llvm_types import has_size
from mlirls.dialects.shared.shapes import not_inferred, wrong_result
from mlirls.ir.attributes import ArrayAttr, Attribute, DialectAttr, IntegerAttr
from mlirls.ir.problems import Fix, Problem, Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import DialectType, MemRefType, ShapedType, Type, element_or_self, is_dialect_type
from mlirls.verify.view import Op

_LLVM_SPACES = ("llvm.address_space", "nvvm.memory_space")
_NO_INDEX_WIDTH = 2**32 - 1
_POINTERS = {
    **dict.fromkeys(("ptr.load", "ptr.store", "ptr.masked_load", "ptr.masked_store"), "ptr"),
    **dict.fromkeys(("ptr.gather", "ptr.scatter"), "ptrs"),
}
"""The ops that access memory, and the operand that says where."""


def _space_of(type: Type) -> Attribute | None:
    if isinstance(type, MemRefType):
        return type.space
    if isinstance(type, DialectType) and type.name == "ptr.ptr":
        space: Attribute = type["memorySpace"]
        return space
    raise Undecided


def _alignment(op: Op) -> int | None:
    """The generic form holds it in an array of at most one."""
    found = op.attr("alignment")
    found = next(iter(found.items), None) if isinstance(found, ArrayAttr) else found
    return found.value if isinstance(found, IntegerAttr) else None


@dialect.rule(*_POINTERS)
def access_suits_the_memory_space(op: Op) -> Iterator[Problem]:
    """The value is one that the memory space can hold, and an alignment is a power of two. An atomic access has an
    alignment, and an ordering that suits its direction.
    """
    is_load, alignment = bool(op.result_types), _alignment(op)
    type, space = (
        op.result_type if is_load else op.type("value"),
        _space_of(element_or_self(op.type(_POINTERS[op.name]))),
    )
    has_ordering = "ordering" in op.definition.attributes
    if isinstance(space, DialectAttr) and space.name in _LLVM_SPACES:
        if not has_size(type):
            yield op.error(f"type must be LLVM type with size, but got '{type}'", plain=True)
        if has_ordering and op.enum("ordering") not in (None, "not_atomic") and not can_be_atomic(type):
            yield op.error(f"unsupported type '{type}' for atomic access", "ordering", plain=True)
    if alignment is not None and alignment <= 0:
        yield op.error("alignment must be positive", "alignment", plain=True)
    if alignment is not None and alignment.bit_count() != 1:
        yield op.error("alignment must be a power of 2", "alignment", plain=True)
    if has_ordering:
        yield from check_ordering(op, is_load, is_aligned=alignment is not None)


@dialect.rule("ptr.from_ptr", "ptr.to_ptr")
def cast_keeps_the_memory_space(op: Op) -> Iterator[Problem]:
    """A cast is between `!ptr.ptr` and another pointer-like type in the same memory space."""
    if op.name == "ptr.from_ptr" and is_dialect_type(op.result_type, "ptr.ptr"):
        yield op.error("the result type cannot be `!ptr.ptr`", "result", plain=True)
    if op.name == "ptr.to_ptr" and is_dialect_type(op.type("ptr"), "ptr.ptr"):
        yield op.error("the input value cannot be of type `!ptr.ptr`", "ptr", plain=True)
    if _space_of(op.type("ptr")) is not _space_of(op.result_type):
        space, result = _space_of(op.type("ptr")), op.result_type
        fix = (
            Fix.replace(op.type_part("result"), str(replace(result, space=space)))
            if isinstance(result, MemRefType)
            else None
        )
        yield op.error("expected the input and output to have the same memory space", "result", fix=fix, plain=True)


def _sum_type(operands: Sequence[Type]) -> Type:
    base, offset = operands
    return (
        replace(offset, element=base) if isinstance(offset, ShapedType) and not isinstance(base, ShapedType) else base
    )


@dialect.infers("ptr.ptr_add")
def infer_sum(signature: Signature) -> list[Type]:
    if any(type.is_foreign for type in signature.operand_types):
        raise Undecided
    return [_sum_type(signature.operand_types)]


@dialect.rule("ptr.ptr_add")
def base_and_offset_have_one_shape(op: Op) -> Iterator[Problem]:
    """Where the base and the offset are both shaped, they are shaped alike, and the result is the pointers in that
    shape.
    """
    base, offset = op.operand_types
    if isinstance(base, ShapedType) and isinstance(offset, ShapedType):
        if base.shape != offset.shape:
            yield op.error("shapes of base and offset must match", "offset", plain=True)
        if type(base) is not type(offset):
            yield op.error("the shaped containers type must match", "offset", plain=True)
    if (inferred := _sum_type(op.operand_types)) is not op.result_type:
        yield not_inferred(op, inferred)


@dialect.rule("ptr.ptr_diff")
def difference_has_the_same_container(op: Op) -> Iterator[Problem]:
    """The difference of vectors of pointers is a vector, and that of tensors a tensor."""
    if isinstance(pointers := op.type("lhs"), ShapedType) and type(pointers) is not type(op.result_type):
        message = "expected the result to have the same container type as the operands when operands are shaped"
        yield wrong_result(op, message, replace(pointers, element=element_or_self(op.result_type)), plain=True)


@dialect.type_rule("ptr.ptr_metadata")
def pointer_has_metadata(metadata: DialectType) -> str | None:
    """`!ptr.ptr_metadata` is of a type that has metadata, such as a memref; `!ptr.ptr` has none."""
    return "the ptr-like type has no metadata" if is_dialect_type(metadata["type"], "ptr.ptr") else None


@dialect.attribute_rule("ptr.spec")
def sizes_are_whole_bytes(spec: DialectAttr) -> str | None:
    """Each size and alignment of `#ptr.spec` is a multiple of 8 bits, and the preferred alignment is at least that of
    the ABI.
    """
    for name in ("size", "abi", "preferred", "index"):
        bits = spec.get(name, 0) % 2**32
        if bits % 8 and (name, bits) != ("index", _NO_INDEX_WIDTH):
            return f"{name} entry must be divisible by 8"
    if spec["abi"] > spec["preferred"]:
        return "preferred alignment is expected to be at least as large as ABI alignment"
    return None
