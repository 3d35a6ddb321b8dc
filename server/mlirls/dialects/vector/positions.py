"""Extracting and inserting at a position, or as a strided slice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.shared.fixes import (
    integers_as,
)
from mlirls.dialects.shared.index_lists import static_values
from mlirls.dialects.shared.shapes import as_kind, check_inferred_results, wrong_result
from mlirls.dialects.vector import dialect
from mlirls.dialects.vector.dims import extents, source_and_result, vector_or_scalar
from mlirls.dialects.vector.shapes import POISON
from mlirls.ir.problems import Problem
from mlirls.ir.types import VectorType
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_POSITION = "static_position"


def _check_position(op: Op, vector: VectorType, dimension: str) -> Iterator[Problem]:
    for number, (index, size) in enumerate(zip(static_values(op, _POSITION), vector.shape, strict=False), 1):
        if index is not None and (not POISON <= index < size or (index == POISON and op.until(19))):
            message = f"expected position attribute #{number} to be a non-negative integer smaller than"
            yield op.error(f"{message} the corresponding {dimension}", _POSITION)


@dialect.rule("vector.extract")
def extracts_what_the_position_leaves(op: Op) -> Iterator[Problem]:
    """The position lies within the vector, and the result has the dimensions that it leaves, or is a scalar if it
    leaves none.
    """
    source, result, depth = as_kind(op.type("source"), VectorType), op.result_type, len(op.integers(_POSITION))
    if isinstance(result, VectorType) and not result.rank and op.since(21):
        yield wrong_result(op, "expected a scalar instead of a 0-d vector as the result type", result.element, True)
    if static_values(op, _POSITION).count(None) != len(op.positions("dynamic_position")):
        yield op.error(
            "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position) "
            "-- this can only happen due to an incorrect fold/rewrite",
            _POSITION,
        )
    if depth > source.rank:
        yield op.error("expected position attribute of rank no greater than vector rank", _POSITION)
    yield from _check_position(op, source, "vector dimension or poison (-1)")
    expected = vector_or_scalar(extents(source)[depth:], source.element)
    # Before trunk, a scalar and a vector of one element pass for each other.
    is_one_element = any(
        isinstance(one, VectorType) and one.shape == (1,) and one.element is other
        for one, other in ((expected, result), (result, expected))
    )
    if not is_one_element or op.since(TRUNK):
        yield from check_inferred_results(op, [expected])


@dialect.rule("vector.insert")
def inserts_what_the_position_leaves(op: Op) -> Iterator[Problem]:
    """The position lies within the destination, and the value has as many dimensions as it leaves, or is a scalar if it
    leaves none.
    """
    value, dest, depth = op.type("valueToStore"), as_kind(op.type("dest"), VectorType), len(op.integers(_POSITION))
    if isinstance(value, VectorType) and not value.rank and op.since(21):
        yield op.error("expected a scalar instead of a 0-d vector as the source operand", "valueToStore", plain=True)
    if depth > dest.rank:
        yield op.error("expected position attribute of rank no greater than dest vector rank", _POSITION)
    if depth + len(extents(value)) != dest.rank:
        what = "+ source rank to match" if isinstance(value, VectorType) else "to match the"
        yield op.error(f"expected position attribute rank {what} dest vector rank", _POSITION)
    yield from _check_position(op, dest, "dest vector dimension")


def _check_confined(
    op: Op, what: str, numbers: Sequence[int], least: int, limits: Sequence[int], at: str
) -> Iterator[Problem]:
    for dim, (number, limit) in enumerate(zip(numbers, limits, strict=False)):
        if not least <= number < limit + least:
            yield op.error(f"expected {what} dimension {dim} to be confined to [{least}, {limit + least})", at)


def _check_unit_strides(op: Op) -> Iterator[Problem]:
    if any(stride != 1 for stride in op.integers("strides")):
        yield op.error(
            "expected strides to be confined to [1, 2)",
            "strides",
            fix=integers_as(op, "strides", [1] * len(op.integers("strides"))),
        )


def _partly_scalable(op: Op, dim: int, size: int, base: int) -> Problem:
    message = f"expected size at idx={dim} to match the corresponding base size from the input vector"
    return op.error(f"{message} ({size} vs {base})")


@dialect.rule("vector.extract_strided_slice")
def slice_lies_in_the_source(op: Op) -> Iterator[Problem]:
    """Each sliced dimension has an offset, a size and a stride of 1 that stay within the source, and a scalable one is
    taken whole. The result has those sizes and then the source's others.
    """
    (source, result), offsets, sizes = source_and_result(op), op.integers("offsets"), op.integers("sizes")
    if not len(offsets) == len(sizes) == len(op.integers("strides")):
        fix = integers_as(op, "strides", [1] * len(sizes)) if len(offsets) == len(sizes) else None
        yield op.error("expected offsets, sizes and strides attributes of same size", "offsets", fix=fix)
    if len(offsets) > source.rank:
        yield op.error("expected offsets attribute of rank no greater than vector rank", "offsets")
    yield from _check_confined(op, "offsets", offsets, 0, source.shape, "offsets")
    yield from _check_confined(op, "sizes", sizes, 1, source.shape, "sizes")
    yield from _check_unit_strides(op)
    ends = [offset + size for offset, size in zip(offsets, sizes, strict=True)]
    yield from _check_confined(op, "sum(offsets, sizes)", ends, 1, source.shape, "sizes")
    if (expected := VectorType(sizes + source.shape[len(sizes) :], source.element, source.scalable)) is not result:
        yield wrong_result(op, f"expected result type to be '{expected}'", expected)
    for dim, (size, whole) in enumerate(zip(sizes, extents(source), strict=False)):
        if whole.scales and size != whole.size:
            yield _partly_scalable(op, dim, size, whole.size)


@dialect.rule("vector.insert_strided_slice")
def slice_lies_in_the_destination(op: Op) -> Iterator[Problem]:
    """There is an offset for each dimension of the destination and a stride of 1 for each of the value, which fits at
    those offsets. A scalable dimension is written whole.
    """
    (piece, dest), offsets = source_and_result(op), op.integers("offsets")
    if len(offsets) != dest.rank:
        # The value goes into the last dimensions, so offsets for those alone mean 0 in the others.
        fix = (
            integers_as(op, "offsets", (0,) * (dest.rank - piece.rank) + offsets)
            if len(offsets) == piece.rank < dest.rank
            else None
        )
        yield op.error("expected offsets of same size as destination vector rank", "offsets", fix=fix)
    if len(op.integers("strides")) != piece.rank:
        yield op.error(
            "expected strides of same size as source vector rank",
            "strides",
            fix=integers_as(op, "strides", [1] * piece.rank),
        )
    if (outer := dest.rank - piece.rank) < 0:
        yield op.error("expected source rank to be no greater than destination rank", "valueToStore")
    yield from _check_confined(op, "offsets", offsets, 0, dest.shape, "offsets")
    yield from _check_unit_strides(op)
    ends = [offset + size for offset, size in zip(offsets, (0,) * outer + piece.shape, strict=True)]
    for dim, (end, size) in enumerate(zip(ends, dest.shape, strict=True)):
        if end > size:
            message = f"expected sum(offsets, source vector shape) dimension {dim} to be confined to [1, {size + 1})"
            yield op.error(message, "offsets")
    for dim, (part, whole) in enumerate(zip(extents(piece), extents(dest)[outer:], strict=True)):
        if part.scales != whole.scales:
            yield op.error(f"mismatching scalable flags (at source vector idx={dim})", "valueToStore")
        if part.scales and part.size != whole.size:
            yield _partly_scalable(op, dim, part.size, whole.size)
