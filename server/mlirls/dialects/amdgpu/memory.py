"""Buffers, and transfers to and from a workgroup's memory (LDS)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mlirls.dialects.amdgpu import dialect
from mlirls.dialects.shared.elements import check_has_width, width_fault
from mlirls.dialects.shared.memory_spaces import is_in_global_memory, is_in_space, is_in_workgroup_memory
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import (
    as_kind,
    bit_width,
    check_index_count,
    has_unit_last_stride,
    is_identity_layout,
    product,
    shape_of,
    strides_and_offset,
    wrong_result,
)
from mlirls.ir.attributes import DialectAttr, StridedLayoutAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.problems import Problem
from mlirls.ir.types import I16, I32, DialectType, MemRefType, Type, VectorType, element_or_self
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_BUFFER_ACCESSES = ("load", "store", "atomic_cmpswap", "atomic_fadd", "atomic_fmax", "atomic_smax", "atomic_umin")
_BARRIERS = tuple(
    f"amdgpu.ds_{name}" for name in ("barrier_init", "barrier_poll_state", "barrier_arrive", "async_barrier_arrive")
)
_DMA_BASES = ("amdgpu.make_dma_base", "amdgpu.make_gather_dma_base")
_FAT_RAW_BUFFER = DialectAttr(
    "amdgpu.address_space",
    (("value", EnumValue(0, ("fat_raw_buffer",))),),
    text="#amdgpu.address_space<fat_raw_buffer>",
)
_DMA_WIDTHS = (8, 16, 32, 64)
_TRANSPOSED_LENGTHS = {4: 16, 6: 16, 8: 8, 16: 4}

_INDEXED = {
    "amdgpu.gather_to_lds": (("source", "src", "srcIndices"), ("destination", "dst", "dstIndices")),
    "amdgpu.global_load_async_to_lds": (("source", "src", "srcIndices"), ("destination", "dst", "dstIndices")),
    "amdgpu.transpose_load": (("source", "src", "srcIndices"),),
    "amdgpu.global_transpose_load": (("source", "src", "srcIndices"),),
    "amdgpu.global_prefetch": (("source", "src", "indices"),),
    **dict.fromkeys(_DMA_BASES, (("global", "global", "global_indices"), ("lds", "lds", "lds_indices"))),
    **dict.fromkeys(_BARRIERS, (("barrier", "base", "indices"),)),
}
"""What errors call each of an op's memrefs, its group, and the group of its indices."""

dialect.carries_over(*(f"amdgpu.raw_buffer_{access}" for access in _BUFFER_ACCESSES))
dialect.retyped["amdgpu.fat_raw_buffer_cast", "validBytes"] = 21


def _width(type: Type) -> int:
    return bit_width(type) or 0


def _is_marked_global(op: Op, group: str) -> bool:
    """Unless a memref names its space, trunk takes it for global only in buffer ops and gathers."""
    memref = as_kind(op.type(group), MemRefType)
    return is_in_global_memory(memref) and (memref.space is not None or not op.since(TRUNK))


def _check_is_memref(op: Op, noun: str, memref: str) -> Iterator[Problem]:
    # After a segment of size zero, a group is read from the next operand.
    if not isinstance(found := op.type(memref), MemRefType) and not found.is_foreign:
        yield op.error(f"expected a {noun} memref, but got '{found}'", "operandSegmentSizes")


def _check_indices(op: Op, noun: str, memref: str, indices: str) -> Iterator[Problem]:
    yield from _check_is_memref(op, noun, memref)
    yield from check_index_count(op, memref, indices, f"expected {{rank}} {noun} indices, got {{count}}")


def _transfer_width(op: Op) -> int | None:
    if (transfer := op.type_attr("transferType")) is None:
        return None
    return (transfer.element_count if isinstance(transfer, VectorType) else 1) * _width(element_or_self(transfer))


@dialect.rule(*_INDEXED, since=TRUNK)
def each_dimension_has_an_index(op: Op) -> Iterator[Problem]:
    """A memref gets as many indices as it has dimensions."""
    for access in _INDEXED[op.name]:
        yield from _check_indices(op, *access)


@dialect.rule(*(f"amdgpu.raw_buffer_{access}" for access in _BUFFER_ACCESSES))
def buffer_is_global_and_indexed(op: Op) -> Iterator[Problem]:
    """The memref is in global memory, and has an index for each dimension."""
    if not is_in_global_memory(op.type("memref")):
        noun = "buffer" if op.since(TRUNK) else "Buffer"
        yield op.error(f"{noun} ops must operate on a memref in global memory", "memref")
    if len(op.positions("indices")) != len(shape_of(op.type("memref"))) and op.since(TRUNK):
        yield from _check_indices(op, "buffer", "memref", "indices")
    yield from check_index_count(op, "memref", "indices", "Expected {rank} indices to memref")


def _without_offset(source: MemRefType, layout: StridedLayoutAttr) -> MemRefType:
    shape = shape_of(source)
    packed = tuple(product(shape[dim + 1 :]) for dim in range(len(shape)))
    is_plain = layout.strides == packed and (len(shape) <= 1 or None not in shape)
    return replace(source, layout=None if is_plain else StridedLayoutAttr(layout.strides))


@dialect.rule("amdgpu.fat_raw_buffer_cast")
def result_is_the_source_as_a_buffer(op: Op) -> Iterator[Problem]:
    """The result is the source's type in the `fat_raw_buffer` address space. `resetOffset` needs a strided layout, and
    drops its offset."""
    source = as_kind(op.type("source"), MemRefType)
    if op.has("resetOffset") and not is_identity_layout(source):
        if isinstance(source.layout, StridedLayoutAttr):
            source = _without_offset(source, source.layout)
        else:
            yield op.error(f"source type '{source}' can't have its offset reset", "resetOffset")
    expected = replace(source, space=_FAT_RAW_BUFFER)
    if op.result_type != expected:
        yield wrong_result(op, f"expected result type to be '{expected}' but got '{op.result_type}'", expected)


@dialect.rule("amdgpu.gather_to_lds")
def gather_goes_from_global_to_lds(op: Op) -> Iterator[Problem]:
    """It moves 8, 16, 32, 96 or 128 bits from global memory or a fat buffer to contiguous workgroup memory, and keeps
    the element type."""
    yield from _check_is_memref(op, "source", "src")
    source, target = (as_kind(op.type(name), MemRefType) for name in ("src", "dst"))
    is_single = shape_of(target)[-1:] == (1,) and strides_and_offset(target)
    if target.rank and not is_single and not has_unit_last_stride(target):
        yield op.error("destination type inner most dim must be contiguous", "dst")
    if source.element != target.element:
        yield op.error("source and destination element types must match", "dst")
    if _transfer_width(op) not in (None, 8, 16, 32, 96, 128):
        yield op.error("Transfering type size must be 8, 16, 32, 96 or 128 bits", "transferType")
    if not is_in_global_memory(source) and not is_in_space(source, 7, "amdgpu.address_space", "fat_raw_buffer"):
        yield op.error("source memory address space must be global or fat raw buffer", "src")
    if not is_in_workgroup_memory(target):
        yield op.error("destination memory address space must be Workgroup", "dst")


@dialect.rule("amdgpu.global_load_async_to_lds", since=TRUNK)
def asynchronous_load_goes_from_global_to_lds(op: Op) -> Iterator[Problem]:
    """It moves 8, 32, 64 or 128 bits from global memory to a workgroup's, and keeps the element type."""
    if element_or_self(op.type("src")) != element_or_self(op.type("dst")):
        yield op.error("source and destination element types must match", "dst")
    if _transfer_width(op) not in (None, 8, 32, 64, 128):
        yield op.error("transfer type size must be 8, 32, 64, or 128 bits", "transferType")
    if not _is_marked_global(op, "src"):
        yield op.error("source memory address space must be global", "src")
    if not is_in_workgroup_memory(op.type("dst")):
        yield op.error("destination memory address space must be Workgroup", "dst")


@dialect.rule("amdgpu.global_transpose_load", since=TRUNK)
def transposed_source_is_global(op: Op) -> Iterator[Problem]:
    """The source is in global memory."""
    if not _is_marked_global(op, "src"):
        yield op.error("source memory address space must be Global", "src")


@dialect.rule("amdgpu.global_prefetch", since=TRUNK)
def prefetch_hint_suits_the_mode(op: Op) -> Iterator[Problem]:
    """The source is marked as global, and the hint and the scope suit a speculative prefetch or a plain one."""
    if as_kind(op.type("src"), MemRefType).space is None:
        yield op.error("the source must have address space attribute", "src")
    if not _is_marked_global(op, "src"):
        yield op.error("the source must reside in global address space", "src")
    hint, is_speculative = op.enum("temporalHint"), op.has("speculative")
    if is_speculative and op.enum("cacheScope") == "WGP":
        yield op.error("does not support speculative prefetch in WGP scope", "cacheScope")
    if hint in ("NT", "LU"):
        yield op.error("does not support NT and LU modes", "temporalHint")
    if hint in ("NT_RT", "RT_NT", "NT_HT") and not is_speculative:
        yield op.error("operates only in the speculative mode", "temporalHint")


@dialect.rule(*_BARRIERS, since=TRUNK)
def barrier_is_in_lds(op: Op) -> Iterator[Problem]:
    """A barrier is in a workgroup's memory."""
    if not is_in_workgroup_memory(op.type("base")):
        yield op.error("barrier must be in workgroup (LDS) memory", "base")


@dialect.rule("amdgpu.transpose_load")
def transposed_vector_has_a_supported_size(op: Op) -> Iterator[Problem]:
    """The source is in a workgroup's memory. The result's elements have 4, 6, 8 or 16 bits, and are as many as the
    hardware loads of that width."""
    if not is_in_workgroup_memory(op.type("src")):
        yield op.error("source memory address space must be Workgroup", "src")
    result = as_kind(op.result_type, VectorType)
    yield from check_has_width(op, result.element, "result")
    width = _width(result.element)
    if width not in _TRANSPOSED_LENGTHS:
        yield op.error(f"Unsupported element type size for transpose load: {width} bits", "result")
    if width == 16 and result.element_count == 8 and not op.until(BASE):
        return
    if result.element_count != _TRANSPOSED_LENGTHS[width]:
        expected = "4 or 8" if width == 16 and op.since(TRUNK) else _TRANSPOSED_LENGTHS[width]
        fix = with_type(op, VectorType((_TRANSPOSED_LENGTHS[width],), result.element))
        yield op.error(f"Transferring type size mismatch: expected num of elements: {expected}", "result", fix=fix)


@dialect.type_rule("amdgpu.tdm_gather_base")
def gather_base_has_supported_types(type: DialectType) -> str | None:
    """The element is 1, 2, 4 or 8 bytes wide, and the index is an `i16` or an `i32`."""
    element, index = type["elementType"], type["indexType"]
    if fault := width_fault(element):
        return fault
    if (width := _width(element)) not in _DMA_WIDTHS:
        return f"element type must be 1, 2, 4, or 8 bytes wide but type '{element}' is {width // 8} bytes wide."
    return None if index in (I16, I32) else f"index type must be i16 or i32 but index type is '{index}'."


@dialect.rule(*_DMA_BASES)
def base_joins_global_and_lds(op: Op) -> Iterator[Problem]:
    """One memref is in global memory and the other in a workgroup's, and their elements are 1, 2, 4 or 8 bytes wide."""
    if not is_in_workgroup_memory(op.type("lds")):
        yield op.error("lds memref must have workgroup address space attribute.", "lds")
    if not _is_marked_global(op, "global"):
        yield op.error("global memref must have global address space attribute.", "global")
    element = element_or_self(op.type("lds"))
    yield from check_has_width(op, element, "lds")
    if (width := _width(element)) not in _DMA_WIDTHS:
        yield op.error(f"element type must be 1, 2, 4, or 8 bytes long but type was {width} bits long.", "lds")


@dialect.rule("amdgpu.make_gather_dma_descriptor")
def gathered_indices_fit_the_base(op: Op) -> Iterator[Problem]:
    """The tensor has at most two dimensions, and the indices have the base's index type."""
    if len(op.integers("global_static_sizes")) > 2:
        yield op.error("tensor and tile must be at most of rank two in gather mode.", "global_static_sizes")
    if element_or_self(op.type("indices")) != as_kind(op.type("base"), DialectType)["indexType"]:
        yield op.error("indices' element type must match base's element type.", "indices")


@dialect.rule("amdgpu.make_dma_descriptor", "amdgpu.make_gather_dma_descriptor")
def tensor_and_tile_agree(op: Op) -> Iterator[Problem]:
    """The sizes, the strides and the tile have one rank, from 1 to 5; the last stride is 1; and an element has 1, 2, 4
    or 8 bytes. An atomic barrier is in a workgroup's memory and fully indexed, and an early timeout needs a workgroup
    mask."""
    strides, rank = op.integers("global_static_strides"), len(op.integers("global_static_sizes"))
    if not strides:
        yield op.error("strides must not be empty.", "global_static_strides")
    if strides[-1] != 1:
        yield op.error("strides for the innermost dimension must be 1.", "global_static_strides")
    if rank > 5:
        yield op.error("tensor and tile must be at most of rank 5.", "global_static_sizes")
    if rank != len(strides):
        yield op.error("strides and sizes must have same rank.", "global_static_strides")
    if rank != len(op.integers("shared_static_sizes")):
        yield op.error("tensor must have same rank as tile.", "shared_static_sizes")
    element = as_kind(op.type("base"), DialectType)["elementType"]
    yield from check_has_width(op, element, "base")
    if (width := _width(element)) not in _DMA_WIDTHS:
        yield op.error(f"element type width must be 1, 2, 4 or 8 bytes, but was {width} bits long", "base")
    if op.has("atomic_barrier_indices") and not op.has("atomic_barrier_address") and op.since(TRUNK):
        yield op.error("atomic barrier indices require an atomic barrier address", "atomic_barrier_indices")
    if op.has("atomic_barrier_address") and op.since(TRUNK):
        yield from _check_indices(op, "atomic barrier", "atomic_barrier_address", "atomic_barrier_indices")
    if op.has("atomic_barrier_address") and not is_in_workgroup_memory(op.type("atomic_barrier_address")):
        yield op.error("atomic barrier address must be in LDS.", "atomic_barrier_address")
    if op.has("early_timeout") and not op.has("workgroup_mask"):
        yield op.error("early timeout does not apply when workgroup_mask is not set.", "early_timeout")
