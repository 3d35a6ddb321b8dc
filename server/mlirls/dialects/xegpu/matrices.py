"""Matrix products, and matrices in shared memory."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import as_kind, bit_width
from mlirls.dialects.xegpu import dialect
from mlirls.dialects.xegpu.layouts import Sizes, entries
from mlirls.ir.attributes import DialectAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import DialectType, VectorType
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op, integers_of


def _factors(op: Op) -> tuple[VectorType, VectorType, VectorType]:
    lhs, rhs = (as_kind(type, VectorType) for type in op.operand_types[:2])
    return lhs, rhs, as_kind(op.result_type, VectorType)


@dialect.rule("xegpu.dpas", since=21, until=BASE)
def shapes_multiply(op: Op) -> Iterator[Problem]:
    """An M by K and a K by N matrix, which may be packed, give an M by N result, and `acc` has its type. One lane's
    share of B fills whole 32-bit words."""
    lhs, rhs, result = _factors(op)
    if op.optional_type("acc") not in (None, result):
        yield op.error("Expecting the acc type to be the same as result.", "acc", fix=with_type(op, op.type("acc")))
    if lhs.rank == rhs.rank == result.rank == 1:
        if rhs.element_count % max(1, 32 // (bit_width(rhs.element) or 32)):
            yield op.error("Expecting B operand to be a multiple of 32 bits.", "rhs")
        return
    if lhs.rank != 2 or rhs.rank == 1 or result.rank != 2:
        yield op.error("expecting lhs and result to be a 2D vector, and rhs to be either 2D or 3D (packed) vector.")
    if rhs.element_count != lhs.shape[1] * rhs.shape[1]:
        yield op.error("K-dimension mismatch.", "rhs")
    product = VectorType((lhs.shape[0], rhs.shape[1]), result.element)
    if lhs.shape[0] != result.shape[0]:
        yield op.error("M-dimension mismatch.", "result", fix=with_type(op, product))
    if rhs.shape[1] != result.shape[1]:
        yield op.error("N-dimension mismatch.", "result", fix=with_type(op, product))


@dialect.rule("xegpu.dpas_mx", since=TRUNK)
@dialect.rule("xegpu.dpas", since=21)
def batches_of_matrices_multiply(op: Op) -> Iterator[Problem]:
    """The last two dimensions multiply to the result's, any before them are equal, and `acc` is like the result."""
    a, b, result = _factors(op)
    if op.optional_type("acc") not in (None, result):
        yield op.error("Accumulator type must match result type.", "acc", fix=with_type(op, op.type("acc")))
    if a.rank == b.rank == result.rank == 1:
        return
    for name, vector in (("A operand", a), ("B operand", b), ("Result", result)):
        if vector.rank < 2:
            yield op.error(f"{name} must be at least a 2D vector.")
    if b.rank == a.rank + 1:
        return  # B is packed.
    if not a.rank == b.rank == result.rank:
        yield op.error("Rank mismatch among A, B, and result.")
    for at, size in enumerate(a.shape[:-2]):
        for name, other in (("result", result), ("B", b)):
            if size != other.shape[at]:
                yield op.error(f"Batch dimension mismatch at dim {at}: A has {size} but {name} has {other.shape[at]}.")
    product = VectorType((*a.shape[:-1], b.shape[-1]), result.element)
    for dim, (first, size), (second, other_size) in (
        ("K", ("A", a.shape[-1]), ("B", b.shape[-2])),
        ("M", ("A", a.shape[-2]), ("result", result.shape[-2])),
        ("N", ("B", b.shape[-1]), ("result", result.shape[-1])),
    ):
        if size != other_size:
            fix = with_type(op, product) if second == "result" else None
            yield op.error(
                f"{dim}-dimension mismatch: {first} has {dim}={size} but {second} has {dim}={other_size}.", fix=fix
            )


def _scale_matrix(op: Op, name: str) -> tuple[int, ...]:
    """Empty for a scalar, and for a lane's share."""
    scale = op.optional_type(name)
    return scale.shape[-2:] if isinstance(scale, VectorType) and scale.rank > 1 else ()


@dialect.rule("xegpu.dpas_mx", since=TRUNK)
def scales_cover_the_factors(op: Op) -> Iterator[Problem]:
    """A's scales have its rows, B's have its columns, and both divide the depth into as many blocks."""
    (a, b, _), of_a, of_b = _factors(op), _scale_matrix(op, "scale_a"), _scale_matrix(op, "scale_b")
    if of_a and a.rank > 1 and of_a[0] != a.shape[-2]:
        yield op.error(f"Scale A M dimension [{of_a[0]}] must match A M dimension [{a.shape[-2]}].", "scale_a")
    if of_b and b.rank == a.rank and of_b[1] != b.shape[-1]:
        yield op.error(f"Scale B N dimension [{of_b[1]}] must match B N dimension [{b.shape[-1]}].", "scale_b")
    if of_a and of_b and of_a[1] != of_b[0]:
        yield op.error(f"Scale K dimension mismatch: scale_a has K={of_a[1]} but scale_b has K={of_b[0]}.", "scale_b")


@dialect.rule("xegpu.truncf", since=TRUNK)
def truncation_narrows(op: Op) -> Iterator[Problem]:
    """The result's elements are narrower than the source's."""
    source, result = (bit_width(as_kind(op.type(name), VectorType).element) or 0 for name in ("source", "result"))
    if source <= result:
        yield op.error("input type must be wider than result type.", "result")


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
    if data.rank != 2 and strides[0] == 1 and op.until(BASE):
        return "mem_desc should be row major when subgroup_block_io is set."
    return None


@dialect.rule("xegpu.load_matrix", "xegpu.store_matrix")
def data_fits_the_matrix(op: Op) -> Iterator[Problem]:
    """The data are no larger than the matrix in memory. `subgroup_block_io` needs a vector, and memory that is
    contiguous in the way that the lanes are laid out."""
    group = "res" if op.name == "xegpu.load_matrix" else "data"
    data, memory = op.type(group), as_kind(op.type("mem_desc"), DialectType)
    if not isinstance(data, VectorType):
        if op.has("subgroup_block_io"):
            message = "subgroup_block_io are only allowed when result is a VectorType."
            yield op.error(message, "subgroup_block_io", plain=True)
        return
    if len(memory["shape"]) != 2 and op.until(BASE):
        yield op.error("mem_desc must be 2D.", "mem_desc", plain=True)
    if op.has("subgroup_block_io") and (fault := _block_access_fault(op, memory, data)):
        yield op.error(fault, "subgroup_block_io", plain=True)
    if data.rank == len(memory["shape"]) and any(
        size > limit for size, limit in zip(data.shape, memory["shape"], strict=True)
    ):
        yield op.error("data shape must not exceed mem_desc shape.", op.type_part(group), plain=True)
