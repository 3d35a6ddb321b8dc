"""Broadcasts, casts, shuffles and transposes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import mul

from mlirls.dialects.shared.fixes import (
    permutation_between,
    result_element_as,
    results_as,
)
from mlirls.dialects.shared.shapes import as_kind, bit_width, check_inferred_results, element_mismatch, is_permutation
from mlirls.dialects.vector import dialect
from mlirls.dialects.vector.dims import Extent, extents, source_and_result, vector_of
from mlirls.dialects.vector.transfers import minor_width
from mlirls.ir.problems import Fix, Part, Problem, Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import INDEX, Type, VectorType
from mlirls.verify.view import Op, integers_of

POISON = -1
_MOST_RESULTS = 1 << 16
_RESULT = Part("result_type", 0)


@dialect.rule("vector.broadcast")
def source_stretches_to_the_result(op: Op) -> Iterator[Problem]:
    """The source is a scalar of the result's element type, or a vector whose every dimension is 1 or equals the
    result's, counting from the last.
    """
    source, result = op.type("source"), as_kind(op.result_type, VectorType)
    if not isinstance(source, VectorType) and source is not result.element:
        fix = result_element_as(op, source) if source is INDEX or bit_width(source) else None
        yield op.error("source type is not a vector", "source", fix=fix)
    if (added := result.rank - len(extents(source))) < 0:
        yield op.error("source rank higher than destination rank", _RESULT)
    for before, after in zip(extents(source), extents(result)[added:], strict=True):
        if before not in (after, Extent(1, False)) and (before.size not in (1, after.size) or op.since(20)):
            yield op.error(f"dimension mismatch ({before} vs. {after})", _RESULT)


@dialect.rule("vector.shape_cast")
def shape_cast_keeps_the_elements(op: Op) -> Iterator[Problem]:
    """A shape cast keeps the element type, the number of elements and the number of scalable dimensions."""
    source, result = source_and_result(op)
    if source.element is not result.element:
        older_words = "has different source and result element types"
        yield op.error(
            element_mismatch(op, ("source", "result"), source, result, older_words),
            _RESULT,
            fix=result_element_as(op, source.element),
        )
    for noun, before, after in (
        ("elements", source.element_count, result.element_count),
        ("scalable dims", sum(source.scalable), sum(result.scalable)),
    ):
        if before != after and (noun == "elements" or op.since(20)):
            yield op.error(f"has different number of {noun} at source ({before}) and result ({after})", _RESULT)


def _merges_into(fine: Sequence[int], coarse: Sequence[int]) -> bool:
    """Whether each coarse size is the product of the next fine ones."""
    return {1, *accumulate(coarse, mul)} <= {1, *accumulate(fine, mul)}


@dialect.rule("vector.shape_cast", until=20)
def shape_cast_only_merges_or_splits(op: Op) -> Iterator[Problem]:
    """Between vectors of different ranks, each dimension of the one is a run of dimensions of the other."""
    coarse, fine = sorted((side.shape for side in source_and_result(op)), key=len)
    if len(coarse) != len(fine) and not _merges_into(fine, coarse):
        yield op.error("invalid shape cast", _RESULT)


def _with_the_same_bits(op: Op) -> Fix | None:
    source, result = source_and_result(op)
    count, rest = divmod(minor_width(op, source), minor_width(op, result.element) or 1)
    if rest or not count or not source.rank:
        return None
    return results_as(op, VectorType((*source.shape[:-1], count), result.element, source.scalable))


@dialect.rule("vector.bitcast")
def bitcast_keeps_the_minor_width(op: Op) -> Iterator[Problem]:
    """A bitcast changes only the last dimension, which keeps its total number of bits."""
    source, result = source_and_result(op)
    for dim, (before, after) in enumerate(zip(source.shape[:-1], result.shape, strict=False)):
        if before != after:
            yield op.error(f"dimension size mismatch at: {dim}", _RESULT, fix=_with_the_same_bits(op))
    if minor_width(op, source) != minor_width(op, result):
        what = "minor 1-D vectors" if source.rank else "0-D vector element types"
        yield op.error(f"source/result bitwidth of the {what} must be equal", _RESULT, fix=_with_the_same_bits(op))


def _permuting(op: Op) -> Fix | None:
    """The result that a sound permutation gives, or else the permutation that gives the result."""
    (source, result), order = source_and_result(op), op.integers("permutation")
    if len(order) == source.rank and is_permutation(order):
        return results_as(op, vector_of([extents(source)[dim] for dim in order], source.element))
    return permutation_between(op, source.shape, result.shape)


@dialect.rule("vector.transpose")
def result_is_the_permuted_source(op: Op) -> Iterator[Problem]:
    """The permutation names each dimension once, and the result is the source in that order."""
    (source, result), order = source_and_result(op), op.integers("permutation")
    if source.rank != result.rank:
        yield op.error(f"vector result rank mismatch: {result.rank}", _RESULT, fix=_permuting(op))
    if len(order) != source.rank:
        yield op.error(f"transposition length mismatch: {len(order)}", "permutation", fix=_permuting(op))
    for at, dim in enumerate(order):
        if not 0 <= dim < source.rank:
            yield op.error(f"transposition index out of range: {dim}", "permutation", fix=_permuting(op))
        if dim in order[:at]:
            yield op.error(f"duplicate position index: {dim}", "permutation", fix=_permuting(op))
        if result.shape[at] != source.shape[dim]:
            yield op.error(f"dimension size mismatch at: {dim}", _RESULT, fix=_permuting(op))


def _shuffled(source: VectorType, count: int) -> VectorType:
    return VectorType((max(1, count), *source.shape[1:]), source.element)


@dialect.infers("vector.shuffle")
def a_row_for_each_mask_entry(signature: Signature) -> list[Type]:
    mask = signature.attributes.get("mask")
    if mask is None or not signature.operand_types:
        raise Undecided
    return [_shuffled(as_kind(signature.operand_types[0], VectorType), len(integers_of(mask)))]


dialect.carries_over("vector.shuffle", until=19)


@dialect.rule("vector.shuffle")
def shuffle_picks_rows(op: Op) -> Iterator[Problem]:
    """The two vectors differ at most in their first dimension. Each entry of the mask is one of their rows, or -1 for
    poison, and the result has a row for each entry.
    """
    (first, result), second, mask = source_and_result(op), as_kind(op.type("v2"), VectorType), op.integers("mask")
    if first.rank != second.rank or result.rank != max(1, first.rank):
        yield op.error("rank mismatch", "v2")
    if not first.shape[1:] == second.shape[1:] == result.shape[1:]:
        yield op.error("dimension mismatch", "v2")
    if not mask:
        yield op.error("invalid mask length", "mask")
    if len(mask) != result.shape[0]:
        yield op.error("mask length mismatch", "mask", fix=results_as(op, _shuffled(first, len(mask))))
    rows = first.shape[0] + second.shape[0] if first.rank else 2
    for number, row in enumerate(mask, 1):
        if not POISON <= row < rows or (row == POISON and op.until(19)):
            yield op.error(f"mask index #{number} out of range", "mask")
    yield from check_inferred_results(op, [_shuffled(first, len(mask))])


@dialect.infers("vector.to_elements")
def a_result_for_each_element(signature: Signature) -> list[Type]:
    source = as_kind(signature.operand_types[0], VectorType)
    if source.element_count > _MOST_RESULTS:
        raise Undecided
    return [source.element] * source.element_count
