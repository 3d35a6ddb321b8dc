"""Compressing a vector to a structured sparse one, and back."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.nvvm import dialect
from mlirls.dialects.shared.literals import number_fix
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import as_kind, bit_width
from mlirls.ir.problems import Problem
from mlirls.ir.types import I32, VectorType, element_or_self
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_REPEATS = (1, 2, 4, 8, 16, 32, 64)
_REPEATED = "where repFactor is a power of two up to 64"


def _sizes(op: Op) -> tuple[int, int, int]:
    """The lengths of the dense and of the compressed data, and the width of an element."""
    dense, compressed = (as_kind(op.type(name), VectorType) for name in ("data", "compressed_data"))
    return dense.element_count, compressed.element_count, bit_width(dense.element) or 0


def _check_metadata(op: Op, indices: int) -> Iterator[Problem]:
    metadata, expected = op.type("metadata"), -(-indices * op.integer("idxSize") // 32)
    if (metadata.element_count if isinstance(metadata, VectorType) else 1) != expected:
        fix = with_type(op, I32 if expected == 1 else VectorType((expected,), I32), "metadata")
        yield op.error(f"expects metadata to occupy {expected} 32-bit register(s)", "metadata", fix=fix)


@dialect.rule("nvvm.sparse.compress", "nvvm.sparse.decompress", since=TRUNK)
def compression_keeps_the_element(op: Op) -> Iterator[Problem]:
    """The dense and the compressed data have one element type."""
    if as_kind(op.type("data"), VectorType).element != as_kind(op.type("compressed_data"), VectorType).element:
        yield op.error("expects data and compressed data to have the same element type", "compressed_data")


@dialect.rule("nvvm.sparse.compress", since=TRUNK)
def compression_halves_the_data(op: Op) -> Iterator[Problem]:
    """The data fill pairs of registers, half of them are kept, and the metadata hold an index for each of those."""
    dense, compressed, width = _sizes(op)
    if dense * width / 64 not in _REPEATS:
        yield op.error(f"expects data to occupy 2 * repFactor 32-bit registers, {_REPEATED}", "data")
    if 2 * compressed != dense:
        fix = with_type(op, VectorType((dense // 2,), element_or_self(op.type("data"))), "compressed_data")
        yield op.error("expects compressed data to have half as many elements as data", "compressed_data", fix=fix)
    yield from _check_metadata(op, compressed)


@dialect.rule("nvvm.sparse.decompress", since=TRUNK)
def groups_have_a_supported_sparsity(op: Op) -> Iterator[Problem]:
    """Each group of `num_tgt` elements comes from 1, 2 or 4 of them, whose indices are in the metadata."""
    (dense, compressed, width), group = _sizes(op), op.integer("numTgt")
    if dense / group not in _REPEATS:
        yield op.error(f"expects data to have repFactor * num_tgt elements, {_REPEATED}", "data")
    groups = dense // group
    if (kept := compressed / groups) not in (1, 2, 4) or kept >= group:
        counts = f"{compressed} elements for {groups} group(s) of {group} elements"
        yield op.error(f"unsupported sparsity factor: compressed data has {counts}", "compressed_data")
    if kept * width > 32:
        yield op.error("expects at most 32 bits of compressed data per group", "compressed_data")
    if not 32 <= dense * width <= 4096:
        yield op.error("expects data to be between 32 and 4096 bits", "data")
    if op.integer("idxSize") == 2 and group > 4:
        yield op.error("expects num_tgt to be at most 4 if idx_size is 2", "numTgt", fix=number_fix(op, "idxSize", 4))
    yield from _check_metadata(op, compressed)
