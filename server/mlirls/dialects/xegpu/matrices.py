"""Matrix products, and matrices in shared memory."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.shapes import as_kind, bit_width
from mlirls.dialects.xegpu import dialect
from mlirls.dialects.xegpu.layouts import Sizes, entries
from mlirls.ir.attributes import DialectAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import DialectType, VectorType
from mlirls.verify.view import Op, integers_of


@dialect.rule("xegpu.dpas")
def shapes_multiply(op: Op) -> Iterator[Problem]:
    lhs, rhs, result = (as_kind(op.type(name), VectorType) for name in ("lhs", "rhs", "result"))
    if op.optional_type("acc") not in (None, result):
        yield op.error("Expecting the acc type to be the same as result.", "acc")
    if lhs.rank == rhs.rank == result.rank == 1:
        if rhs.element_count % max(1, 32 // (bit_width(rhs.element) or 32)):
            yield op.error("Expecting B operand to be a multiple of 32 bits.", "rhs")
        return
    if lhs.rank != 2 or rhs.rank == 1 or result.rank != 2:
        yield op.error("expecting lhs and result to be a 2D vector, and rhs to be either 2D or 3D (packed) vector.")
    if rhs.element_count != lhs.shape[1] * rhs.shape[1]:
        yield op.error("K-dimension mismatch.", "rhs")
    if lhs.shape[0] != result.shape[0]:
        yield op.error("M-dimension mismatch.", "result")
    if rhs.shape[1] != result.shape[1]:
        yield op.error("N-dimension mismatch.", "result")


def _stated(memory: DialectType, key: str) -> Sizes:
    found = memory["mem_layout"] and memory["mem_layout"]["attrs"].get(key)
    return integers_of(found) if found else ()


def _block_access_fault(op: Op, memory: DialectType, data: VectorType) -> str | None:
    shape = memory["shape"]
    strides, block = _stated(memory, "stride") or (*shape[1:], 1), _stated(memory, "block") or shape
    layout = op.get("layout", DialectAttr)
    if layout and (lane_data := entries(layout, "lane_data")):
        if any(size != 1 for size in lane_data[:-1]):
            return "With subgroup_block_io, accessed data must be contiguous and coalesced."
        for lanes, size, stride in zip(entries(layout, "lane_layout"), block, strides, strict=False):
            if lanes != size:
                return "With subgroup_block_io, the block shape must match the lane layout."
            if lanes != 1 and stride != 1:
                return "With subgroup_block_io, the distributed dimensions must be contiguous."
    if data.rank != 2 and strides[0] == 1:
        return "mem_desc should be row major when subgroup_block_io is set."
    return None


@dialect.rule("xegpu.load_matrix", "xegpu.store_matrix")
def data_fits_the_matrix(op: Op) -> Iterator[Problem]:
    group = "res" if op.name == "xegpu.load_matrix" else "data"
    data, memory = op.type(group), as_kind(op.type("mem_desc"), DialectType)
    if not isinstance(data, VectorType):
        if op.has("subgroup_block_io"):
            message = "subgroup_block_io are only allowed when result is a VectorType."
            yield op.error(message, "subgroup_block_io", plain=True)
        return
    if len(memory["shape"]) != 2:
        yield op.error("mem_desc must be 2D.", "mem_desc", plain=True)
    if op.has("subgroup_block_io") and (fault := _block_access_fault(op, memory, data)):
        yield op.error(fault, "subgroup_block_io", plain=True)
    if data.rank == 2 and any(size > limit for size, limit in zip(data.shape, memory["shape"], strict=True)):
        yield op.error("data shape must not exceed mem_desc shape.", op.type_part(group), plain=True)
