"""Access at an offset for each lane, through a descriptor or straight to memory."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mlirls.dialects.shared.literals import number_fix
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.xegpu import dialect
from mlirls.dialects.xegpu.access import (
    NO_LAYOUT_PER_LANE,
    check_cache_hints,
    check_memory_space,
    shape_or_one,
    vector_of,
)
from mlirls.dialects.xegpu.descriptors import Descriptor, listed
from mlirls.ir.problems import Problem
from mlirls.ir.types import IntegerType, MemRefType, Type, VectorType, element_or_self, is_dialect_type
from mlirls.ir.versions import BASE
from mlirls.verify.view import Op

_NOT_SCATTERED = "Expects a scattered TensorDesc."
_ACCESSES = ("xegpu.prefetch", "xegpu.load", "xegpu.store")

dialect.carries_over(*_ACCESSES, since=21)
dialect.renamed({"source": "TensorDesc", "dest": "TensorDesc"}, *_ACCESSES, until=21)


def _memory(op: Op) -> str:
    return "dest" if op.name == "xegpu.store" else "source"


@dialect.rule("xegpu.create_tdesc", "xegpu.update_offset", since=21)
def descriptor_has_a_lane_for_each_offset(op: Op) -> Iterator[Problem]:
    """The descriptor is a scattered one in its source's memory space, and but for its chunks has the shape of the
    offsets."""
    descriptor, offsets = Descriptor.of(op.type("TensorDesc")), shape_or_one(op.type("offsets"))
    if not descriptor.is_scattered:
        yield op.error(_NOT_SCATTERED, "TensorDesc")
    if op.name == "xegpu.create_tdesc":
        yield from check_memory_space(op, descriptor)
        if descriptor.lanes != offsets:
            expected = listed((*offsets, descriptor.chunk_size) if descriptor.chunk_size > 1 else offsets)
            yield op.error(f"Incorrect TensorDesc shape. Expected is {expected}", "TensorDesc")
    elif descriptor.lanes != offsets:
        yield op.error("Offsets should match TensorDesc except the chunk size dim.", "offsets")


@dialect.rule(*_ACCESSES, since=21)
def either_a_descriptor_or_offsets(op: Op) -> Iterator[Problem]:
    """Memory is reached either by a scattered descriptor or by offsets, and the cache hints suit the access."""
    memory = op.type(_memory(op))
    if is_dialect_type(memory, "xegpu.tensor_desc"):
        if op.has("offsets"):
            yield op.error("offsets not allowed.", "offsets")
        if not Descriptor.of(memory).is_scattered:
            yield op.error(_NOT_SCATTERED, _memory(op))
    elif not op.has("offsets"):
        yield op.error("Expects offsets.", _memory(op))
    yield from check_cache_hints(op)


@dialect.rule("xegpu.prefetch", since=BASE)
def only_pointers_state_an_alignment(op: Op) -> Iterator[Problem]:
    """`offset_align_byte` is given exactly if the source is an integer pointer."""
    is_pointer = isinstance(op.type("source"), IntegerType)
    if is_pointer != op.has("offset_align_byte"):
        demand = "is required" if is_pointer else "only allowed"
        yield op.error(f"offset_align_byte {demand} with integer source.", "offset_align_byte")


@dialect.rule("xegpu.load", "xegpu.store", since=21)
def value_and_mask_fit(op: Op) -> Iterator[Problem]:
    """The value has the memory's element type, and an element or a chunk for each lane of the mask."""
    memory = op.type(_memory(op))
    if is_dialect_type(memory, "xegpu.tensor_desc"):
        yield from _check_against_descriptor(op, Descriptor.of(memory))
        return
    if isinstance(memory, MemRefType) and memory.element != element_or_self(op.type("value")):
        fix = with_type(op, _of_element(op.type("value"), memory.element), "value")
        yield op.error("Value should have the same element type as MemRef.", op.type_part("value"), plain=True, fix=fix)
    if op.until(BASE) or not _may_imply_chunks(op):
        yield from _check_against_offsets(op)


def _of_element(value: Type, element: Type) -> Type:
    return replace(value, element=element) if isinstance(value, VectorType) else element


def _may_imply_chunks(op: Op) -> bool:
    """At some commits of trunk, the value's elements for each of the mask's are the size of a chunk."""
    value, lanes = op.type("value"), shape_or_one(op.type("mask"))
    return isinstance(value, VectorType) and (lanes in ((1,), value.shape, value.shape[:-1]))


def _check_against_descriptor(op: Op, descriptor: Descriptor) -> Iterator[Problem]:
    value, place = op.type("value"), op.type_part("value")
    whole = vector_of(descriptor.shape, descriptor.element)
    if not isinstance(value, VectorType):
        yield op.error("Expecting a vector type result.", place, fix=with_type(op, whole, "value"))
        return
    if value.element != descriptor.element:
        fix = with_type(op, _of_element(value, descriptor.element), "value")
        yield op.error("Value should have the same element type as TensorDesc.", place, fix=fix)
    if shape_or_one(op.type("mask")) != descriptor.lanes:
        yield op.error("Mask should match TensorDesc except the chunk size dim.", "mask")
    if value.shape == (descriptor.chunk_size,):
        if descriptor.layout:
            yield op.error(NO_LAYOUT_PER_LANE, _memory(op))
    elif value.shape != descriptor.shape:
        fix = with_type(op, whole, "value")
        yield op.error(
            f"Value shape {listed(value.shape)} is neither a valid distribution for SIMT nor consistent with "
            f"the tensor descriptor for SIMD '{descriptor.type}'",
            place,
            fix=fix,
        )


def _check_against_offsets(op: Op) -> Iterator[Problem]:
    value, mask, place = op.type("value"), op.type("mask"), op.type_part("value")
    chunk = op.integer("chunk_size") if op.has("chunk_size") else 1
    is_one_lane = not isinstance(mask, VectorType) and not isinstance(op.type("offsets"), VectorType)
    if not isinstance(value, VectorType):
        if chunk > 1:
            fix = number_fix(op, "chunk_size", 1)
            yield op.error("Expecting chunk size == 1 for scalar result", "chunk_size", fix=fix)
        if not is_one_lane:
            yield op.error("Expecting scalar mask and offsets.", "mask" if isinstance(mask, VectorType) else "offsets")
        return
    if not is_one_lane and not isinstance(mask, VectorType):
        yield op.error("Expecting a vector type mask.", "mask")
    if (is_one_lane or (chunk > 1 and value.rank == 1)) and value.element_count != chunk:
        yield op.error(f"value elements must match chunk size {chunk}", place)
    if isinstance(mask, VectorType):
        lanes = value.shape[:-1] if chunk > 1 else value.shape
        is_single = mask.element_count == 1 and (chunk > 1 or value.element_count == 1)
        if mask.shape != lanes and not is_single:
            yield op.error("Mask should match value except the chunk size dim.", "mask")
