"""Copies into and out of shared memory."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.nvgpu import dialect
from mlirls.dialects.shared.elements import check_has_width
from mlirls.dialects.shared.literals import number_fix, turned_off
from mlirls.dialects.shared.memory_spaces import is_in_workgroup_memory
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import as_kind, bit_width, check_index_count, has_unit_last_stride, shape_of
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import DialectType, MemRefType, ShapedType, VectorType
from mlirls.ir.versions import BASE
from mlirls.verify.view import Op

_MUST_BE_SHARED = "must have a memory space attribute of IntegerAttr(3) or gpu::AddressSpaceAttr(Workgroup)"
_NOT_SHARED = "has incorrect address space, it must be shared memory address space."
_SWIZZLED_BYTES = {"swizzle_32b": 32, "swizzle_64b": 64, "swizzle_128b": 128}
_MOST_COORDINATES = 5
_LONGEST_SIDE = 256


def _element_width(type: ShapedType) -> int:
    width = bit_width(type.element)
    if not width:
        raise Undecided
    return width


@dialect.rule("nvgpu.device_async_copy")
def copy_moves_whole_words_to_shared_memory(op: Op) -> Iterator[Problem]:
    """It copies 4, 8 or 16 bytes to shared memory, and 16 with `bypassL1`. Both memrefs have one element type, a last
    stride of 1 and an index for each dimension."""
    source, target = (as_kind(op.type(name), MemRefType) for name in ("src", "dst"))
    sides = (("source", "src", source), ("destination", "dst", target))
    for noun, group, memref in sides:
        if not has_unit_last_stride(memref):
            yield op.error(f"{noun} memref most minor dim must have unit stride", group, plain=True)
    if not is_in_workgroup_memory(target):
        yield op.error(f"destination memref {_MUST_BE_SHARED}", "dst", plain=True)
    if source.element != target.element:
        yield op.error("source and destination must have the same element type", "dst", plain=True)
    for noun, group, _ in sides:
        yield from check_index_count(op, group, f"{group}Indices", f"expected {{rank}} {noun} indices, got {{count}}")
    yield from check_has_width(op, target.element, "dst")
    count, width = op.integer("dstElements"), _element_width(target)
    if count * width // 8 not in (4, 8, 16):
        counts = [bits // width for bits in (32, 64, 128) if bits >= width]
        choices = ", ".join(map(str, counts))
        message = f"Requested copy elements is {count} with width {width}. But copy elements could be one of {choices}."
        yield op.error(message, "dstElements", plain=True, fix=number_fix(op, "dstElements", *counts))
    if op.has("bypassL1") and count * width // 8 != 16:
        yield op.error(
            f"bypassL1 does not satify alignment for '{target}' with destination element {count}. "
            f"Unset bypassL1, or set destination element to {128 // width}",
            "bypassL1",
        )


@dialect.rule("nvgpu.ldmatrix")
def each_tile_fills_a_register(op: Op) -> Iterator[Problem]:
    """The source is in shared memory, and the result has a row of 32 bits for each tile. Only 16-bit elements are
    transposed."""
    if not is_in_workgroup_memory(op.type("srcMemref")):
        yield op.error(f"expected nvgpu.ldmatrix srcMemref {_MUST_BE_SHARED}", "srcMemref", plain=True)
    result = as_kind(op.result_type, VectorType)
    yield from check_has_width(op, result.element, "res")
    width = _element_width(result)
    if width > 32:
        yield op.error("nvgpu.ldmatrix works for 32b or lower", "res", plain=True)
    if op.flag("transpose") and width != 16:
        message = "nvgpu.ldmatrix transpose works only at 16b granularity"
        yield op.error(message, "transpose", plain=True, fix=turned_off(op, "transpose"))
    tiles = op.integer("numTiles")
    registers = VectorType((tiles, 32 // width), result.element) if tiles > 0 else None
    if result.rank != 2:
        yield op.error("results must be 2 dimensional vector", "res", plain=True, fix=with_type(op, registers))
    if result.shape[1] != 32 // width:
        fix = with_type(op, registers)
        yield op.error(f"expected vector register shape[1] = {32 // width}", "res", plain=True, fix=fix)
    if result.shape[0] != tiles:
        fix = number_fix(op, "numTiles", result.shape[0])
        yield op.error("expected vector register shape[0] and numTiles to match", "numTiles", fix=fix, plain=True)


def _row_bytes(box: MemRefType) -> int:
    return (shape_of(box)[-1] or 0) * _element_width(box) // 8


def _tensor_map_fault(op: Op, tensor_map: DialectType) -> str | None:
    box = as_kind(tensor_map["tensor"], MemRefType)
    shape = shape_of(box)
    if str(tensor_map["interleave"]) != "none":
        return "Interleave options are not supported yet."
    if not is_in_workgroup_memory(box):
        return f"the tensor map descriptor {_NOT_SHARED}"
    if None in shape:
        return "the tensor map descriptor must be static shaped"
    for size in shape:
        if not size or size > _LONGEST_SIDE:
            return f"the tensor map descriptor must have dimensions between 1 and {_LONGEST_SIDE} but it is {size}"
    expected = _SWIZZLED_BYTES.get(str(tensor_map["swizzle"]))
    if expected and op.versions.until < BASE:
        expected = _SWIZZLED_BYTES["swizzle_128b"]
    if len(shape) > 1 and expected and (found := _row_bytes(box)) != expected:
        return f"the tensormap descriptor must have last dimension of {expected} bytes but it is {found} bytes"
    return None


def _buffer_fault(op: Op, box: MemRefType, buffer: MemRefType) -> str | None:
    if box.element != buffer.element:
        return "the element type of tensor map descriptor and memref must be same"
    if not is_in_workgroup_memory(buffer):
        return f"the destination memref {_NOT_SHARED}"
    if buffer.element_count is None:
        return "the destination memref must be static shaped"
    if buffer.rank != box.rank:
        return "the shape of tensor map descriptor and memref must have same rank"
    if buffer.shape != box.shape:
        return f"memref and tensor map shapes mismatch '{box}' != '{buffer}'"
    if box.rank and _row_bytes(box) % 16 and op.since(BASE):
        return "the bytes in the last dimension of the tensor map must be a multiple of 16"
    return None


def _check_tensor_map(op: Op, group: str) -> Iterator[Problem]:
    if fault := _tensor_map_fault(op, as_kind(op.type(group), DialectType)):
        yield op.error(fault, op.type_part(group), plain=True)


def _check_few(op: Op, group: str) -> Iterator[Problem]:
    if len(op.positions(group)) > _MOST_COORDINATES:
        yield op.error(f"Maximum {_MOST_COORDINATES} coordinates are supported.", group, plain=True)


@dialect.rule("nvgpu.tma.async.load", "nvgpu.tma.async.store")
def buffer_is_the_box_of_the_tensor_map(op: Op) -> Iterator[Problem]:
    """The tensor map is a supported one, and the buffer is in shared memory with its shape and element type, in rows of
    a multiple of 16 bytes. Each dimension, of at most five, has a coordinate."""
    yield from _check_tensor_map(op, "tensorMapDescriptor")
    box = as_kind(op.type("tensorMapDescriptor"), DialectType)["tensor"]
    buffer = "dst" if op.name == "nvgpu.tma.async.load" else "src"
    if fault := _buffer_fault(op, box, as_kind(op.type(buffer), MemRefType)):
        yield op.error(fault, op.type_part(buffer), plain=True)
    yield from _check_few(op, "coordinates")
    if len(op.positions("coordinates")) != box.rank:
        message = "number of coordinates do not match with the rank of tensor descriptor map."
        yield op.error(message, "coordinates", plain=True)


@dialect.rule("nvgpu.tma.create.descriptor")
def created_tensor_map_is_supported(op: Op) -> Iterator[Problem]:
    """The box has at most five dimensions, each of a static size up to 256. It is in shared memory and not interleaved,
    and its rows are as long as its swizzle needs."""
    yield from _check_few(op, "boxDimensions")
    yield from _check_tensor_map(op, "tensorMap")


@dialect.rule("nvgpu.warpgroup.generate.descriptor")
def tensor_map_is_fully_swizzled(op: Op) -> Iterator[Problem]:
    """The tensor map is a supported one, with `swizzle_128b`."""
    yield from _check_tensor_map(op, "tensorMap")
    if str(as_kind(op.type("tensorMap"), DialectType)["swizzle"]) != "swizzle_128b":
        yield op.error("supports only swizzle_128b is supported for the time being", "tensorMap", plain=True)
