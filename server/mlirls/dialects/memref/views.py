"""Casts, subviews and transposes: other types for the same buffer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import count

from mlirls.dialects.memref import dialect
from mlirls.dialects.shared.casts import check_cast, incompatible_cast
from mlirls.dialects.shared.fixes import (
    results_as,
)
from mlirls.dialects.shared.index_lists import check_slice_in_bounds, static_values
from mlirls.dialects.shared.shapes import (
    Size,
    as_kind,
    check_dynamic_size_count,
    contiguous_strides,
    dropped_dims,
    element_mismatch,
    is_identity_layout,
    plus,
    shape_of,
    shapes_compatible,
    sizes_compatible,
    strides_and_offset,
    times,
    wrong_result,
)
from mlirls.ir.affine import AffineMap, Constant, Dim, Symbol, add, multiply
from mlirls.ir.attributes import StridedLayoutAttr
from mlirls.ir.problems import Fix, Part, Problem, Undecided
from mlirls.ir.types import MemRefType, Shape, Type
from mlirls.ir.versions import BASE, OLDEST, TRUNK
from mlirls.verify.view import Op

_RESULT = Part("result_type", 0)


def source_and_result(op: Op) -> tuple[MemRefType, MemRefType]:
    return as_kind(op.operand_types[0], MemRefType), as_kind(op.result_type, MemRefType)


def like_the_source(op: Op, is_plain: bool = False) -> Fix | None:
    """Gives the result the source's elements and memory space, and no layout if it must be plain."""
    source, result = source_and_result(op)
    return results_as(op, MemRefType(result.shape, source.element, None if is_plain else result.layout, source.space))


def _can_cast(a: MemRefType, b: MemRefType, is_lenient: bool) -> bool:
    """If lenient, a type may be cast to itself, and the stride of a dimension of size 1 means nothing."""
    if a.element is not b.element or a.space is not b.space or not shapes_compatible(a.shape, b.shape):
        return False
    if a.shape is None or b.shape is None:
        return is_lenient or a.shape != b.shape
    if a.layout is b.layout:
        return True
    one, other = strides_and_offset(a), strides_and_offset(b)
    if one is None or other is None or not sizes_compatible(one.offset, other.offset):
        return False
    dims = zip(one.strides, other.strides, a.shape, b.shape, strict=True)
    return all(sizes_compatible(ours, theirs) or (is_lenient and 1 in sizes) for ours, theirs, *sizes in dims)


@dialect.rule("memref.cast")
def cast_only_hides_or_states_what_is_static(op: Op) -> Iterator[Problem]:
    """A cast keeps the element type and the memory space. Each size, stride and offset is the same on both sides, or
    dynamic on one.
    """
    sides = source_and_result(op)
    if not _can_cast(*sides, is_lenient=False) and (not _can_cast(*sides, is_lenient=True) or op.until(BASE)):
        source, result = sides
        nearest = MemRefType(result.shape, source.element, result.layout, source.space)
        yield incompatible_cast(op, fix=results_as(op, nearest) if _can_cast(source, nearest, False) else None)


def _differ_only_in_space(source: Type, target: Type) -> bool:
    a, b = as_kind(source, MemRefType), as_kind(target, MemRefType)
    return (a.shape, a.element, a.layout) == (b.shape, b.element, b.layout)


@dialect.rule("memref.memory_space_cast")
def space_cast_changes_only_the_space(op: Op) -> Iterator[Problem]:
    """A memory space cast keeps the shape, the element type and the layout."""
    source, result = source_and_result(op)
    moved = MemRefType(source.shape, source.element, source.layout, result.space)
    return check_cast(op, _differ_only_in_space, mend=lambda _: results_as(op, moved))


def _stated(size: Size) -> str:
    return "dynamic" if size is None else str(size)


def _as_listed(op: Op) -> Fix | None:
    source = as_kind(op.operand_types[0], MemRefType)
    offsets, sizes, strides = (static_values(op, f"static_{noun}s") for noun in ("offset", "size", "stride"))
    layout = StridedLayoutAttr(strides, offsets[0])
    is_plain = None not in strides and layout is StridedLayoutAttr(contiguous_strides(sizes))
    return results_as(op, MemRefType(sizes, source.element, None if is_plain else layout, source.space))


def _check_static_entries(op: Op, noun: str, found: Shape) -> Iterator[Problem]:
    """What the result type states of its sizes, strides or offset is what the op's list says."""
    for dim, (entry, expected) in enumerate(zip(found, static_values(op, f"static_{noun}s"), strict=False)):
        if entry != expected and op.since(TRUNK if entry is None else 20 if expected is None else OLDEST):
            where = "" if noun == "offset" else f" in dim = {dim}"
            message = f"expected result type with {noun} = {_stated(expected)} instead of {_stated(entry)}{where}"
            yield op.error(message, _RESULT, fix=_as_listed(op), plain=True)


@dialect.rule("memref.reinterpret_cast")
def result_has_the_stated_layout(op: Op) -> Iterator[Problem]:
    """The result has the source's element type and memory space, and the listed offset, sizes and strides."""
    source, result = source_and_result(op)
    both = f"specified for source type '{source}' and result memref type '{result}'"
    if source.space is not result.space:
        yield op.error(f"different memory spaces {both}", _RESULT, plain=True, fix=_as_listed(op))
    if source.element is not result.element:
        message = element_mismatch(op, ("source", "result"), source, result, f"different element types {both}")
        yield op.error(message, _RESULT, plain=not op.since(TRUNK), fix=_as_listed(op))
    yield from _check_static_entries(op, "size", shape_of(result))
    if (layout := strides_and_offset(result)) is None:
        yield op.error(
            f"expected result type to have strided layout but found '{result}'", _RESULT, plain=True, fix=_as_listed(op)
        )
    else:
        yield from _check_static_entries(op, "offset", (layout.offset,))
        yield from _check_static_entries(op, "stride", layout.strides)


def _sliced_layout(op: Op, whole: StridedLayoutAttr) -> StridedLayoutAttr:
    offset = reduce(plus, map(times, static_values(op, "static_offsets"), whole.strides), whole.offset)
    return StridedLayoutAttr(tuple(map(times, static_values(op, "static_strides"), whole.strides)), offset)


def _keeps_strides(sizes: Shape, full: Shape, reduced: Shape) -> bool:
    """Whether the strides `reduced` are `full` without those of some unit dimensions, earlier ones first."""
    if sizes.count(1) == len(full) - len(reduced):
        return reduced == tuple(stride for size, stride in zip(sizes, full, strict=True) if size != 1)
    surplus, kept = Counter(full) - Counter(reduced), []
    for size, stride in zip(sizes, full, strict=True):
        if size == 1 and surplus[stride]:
            surplus[stride] -= 1
        else:
            kept.append(stride)
    return tuple(kept) == reduced


@dialect.rule("memref.subview")
def result_is_the_slice(op: Op) -> Iterator[Problem]:
    """The result has the slice's sizes, of which those of 1 may be left out, and the offset and strides that it has in
    the source. The slice lies within the source.
    """
    source, result = source_and_result(op)
    if source.space is not result.space:
        message = f"different memory spaces specified for base memref type '{source}' and subview memref type"
        yield op.error(f"{message} '{result}'", _RESULT, plain=True, fix=like_the_source(op))
    if (whole := strides_and_offset(source)) is None:
        yield op.error(f"base type '{source}' is not strided", op.type_part("source"), plain=True)
        return
    sizes, layout, found = static_values(op, "static_sizes"), _sliced_layout(op, whole), strides_and_offset(result)
    expected, dropped = MemRefType(sizes, source.element, layout, source.space), dropped_dims(sizes, shape_of(result))
    mismatch = f"expected result type to be '{expected}' or a rank-reduced version. (mismatch of result"
    if len(shape_of(result)) > len(sizes):
        fault = "expected result rank to be smaller or equal to the source rank"
    elif dropped is None:
        fault = f"{mismatch} sizes)"
    elif result.element is not source.element:
        fault = f"expected result element type to be '{source.element}'"
    elif not found or found.offset != layout.offset or not _keeps_strides(sizes, layout.strides, found.strides):
        fault = f"{mismatch} layout)"
    else:
        yield from check_slice_in_bounds(op, shape_of(source))
        return
    if dropped:
        strides = tuple(stride for dim, stride in enumerate(layout.strides) if dim not in dropped)
        expected = MemRefType(result.shape, source.element, StridedLayoutAttr(strides, layout.offset), source.space)
    yield wrong_result(op, f"{fault}, but got '{result}'", expected, plain=True)


def _canonical(memref: MemRefType, layout: StridedLayoutAttr) -> MemRefType:
    """With its strides as an affine map, or with no layout if they are those of a static shape."""
    shape = shape_of(memref)
    if layout is StridedLayoutAttr((1,)):
        return memref
    if None not in layout.strides and layout is StridedLayoutAttr(contiguous_strides(shape)):
        return MemRefType(shape, memref.element, None, memref.space)
    symbols = count()
    offset, *strides = (
        Symbol(next(symbols)) if size is None else Constant(size) for size in (layout.offset, *layout.strides)
    )
    terms = [multiply(Dim(dim), stride) for dim, stride in enumerate(strides)]
    address = reduce(add, [*terms[:1], offset, *terms[1:]])
    return MemRefType(shape, memref.element, AffineMap(len(shape), next(symbols), (address,)), memref.space)


@dialect.rule("memref.transpose")
def result_is_the_permuted_source(op: Op) -> Iterator[Problem]:
    """The map permutes the source's dimensions, and the result has the source's sizes and strides in that order."""
    (source, result), permutation = source_and_result(op), op.require("permutation", AffineMap)
    if not permutation.is_permutation:
        yield op.error("expected a permutation map", "permutation")
    if permutation.dims != source.rank:
        yield op.error("expected a permutation map of same rank as the input", "permutation")
    if (whole := strides_and_offset(source)) is None:
        raise Undecided
    order = [dim.position for dim in permutation.results if isinstance(dim, Dim)]
    layout = StridedLayoutAttr(tuple(whole.strides[dim] for dim in order), whole.offset)
    expected = MemRefType(tuple(shape_of(source)[dim] for dim in order), source.element, layout, source.space)
    is_same = MemRefType(result.shape, result.element, strides_and_offset(result), result.space) is expected
    # MLIR never reduces `strided<[1]>` to no layout.
    if not is_same or (layout is StridedLayoutAttr((1,)) and result.layout is None):
        canonical = _canonical(expected, layout)
        message = f"result type '{result}' is not equivalent to the canonical transposed input type '{canonical}'"
        yield wrong_result(op, message, expected)


@dialect.rule("memref.view")
def view_is_plain(op: Op) -> Iterator[Problem]:
    """A view and its buffer have one memory space and no layout, and there is an operand for each `?` of the view's
    shape.
    """
    source, result = source_and_result(op)
    plain = MemRefType(result.shape, result.element, None, source.space)
    for role, memref, place in (("base", source, op.type_part("source")), ("result", result, _RESULT)):
        if not is_identity_layout(memref):
            yield op.error(
                f"unsupported map for {role} memref type '{memref}'",
                place,
                plain=True,
                fix=results_as(op, plain) if place is _RESULT else None,
            )
    if source.space is not result.space:
        message = f"different memory spaces specified for base memref type '{source}' and view memref type '{result}'"
        yield op.error(message, _RESULT, fix=results_as(op, plain), plain=True)
    yield from check_dynamic_size_count(op, result, "sizes")
