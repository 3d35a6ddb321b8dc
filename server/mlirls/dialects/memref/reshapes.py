"""Reshapes, which must keep each element where it is in memory."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.memref import dialect
from mlirls.dialects.memref.views import like_the_source, source_and_result
from mlirls.dialects.shared.fixes import (
    results_as,
)
from mlirls.dialects.shared.reshapes import (
    Reassociation,
    check_output_shape,
    check_shape_operand,
    check_stated_sizes,
    no_group_is_empty,
    reassociation_of,
)
from mlirls.dialects.shared.shapes import (
    Size,
    is_identity_layout,
    product,
    shape_of,
    sizes_compatible,
    strides_and_offset,
    times,
    wrong_result,
)
from mlirls.ir.attributes import StridedLayoutAttr
from mlirls.ir.problems import Fix, Part, Problem, Undecided
from mlirls.ir.types import MemRefType, Shape
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op


def _grouping_fault(collapsed: Shape, expanded: Shape, groups: Reassociation) -> str | None:
    if len(groups) != len(collapsed):
        return f"invalid number of reassociation groups: found {len(groups)}, expected {len(collapsed)}"
    following = 0
    for at, (size, group) in enumerate(zip(collapsed, groups, strict=True)):
        for dim in group:
            if dim != following:
                return "reassociation indices must be contiguous"
            if dim >= len(expanded):
                return f"reassociation index {dim} is out of bounds"
            following += 1
        total = product(expanded[dim] for dim in group)
        if (size is None) != (total is None):
            return f"collapsed dim ({at}) must be dynamic if and only if reassociation group is dynamic"
        if size != total:
            return f"collapsed dim size ({size}) must equal reassociation group size ({total})"
    if not collapsed and any(size != 1 for size in expanded):
        return "rank 0 memrefs can only be extended/collapsed with/from ones"
    if collapsed and following != len(expanded):
        return f"expanded rank ({len(expanded)}) inconsistent with number of reassociation indices ({following})"
    return None


def _expanded_layout(source: MemRefType, shape: Shape, groups: Reassociation) -> StridedLayoutAttr:
    if (layout := strides_and_offset(source)) is None:
        raise Undecided
    strides: list[Size] = [1] * len(shape)
    for group, stride in zip(groups, layout.strides, strict=True):
        for dim in reversed(group):
            strides[dim], stride = stride, times(stride, shape[dim])
    return StridedLayoutAttr(tuple(strides), layout.offset)


def _collapsed_layout(source: MemRefType, groups: Reassociation) -> StridedLayoutAttr | None:
    """None if some group is surely not contiguous. The strides of unit dimensions mean nothing."""
    if (layout := strides_and_offset(source)) is None or not all(groups):
        return None
    shape, strides = shape_of(source), []
    for group in groups:
        inner = next((dim for dim in reversed(group) if shape[dim] != 1), group[0])
        stride = layout.strides[inner] if shape[inner] is not None or inner == group[0] else None
        strides.append(stride)
        for dim in reversed(group[1:]):
            stride = times(stride, shape[dim])
            if shape[dim - 1] != 1 and not sizes_compatible(stride, layout.strides[dim - 1]):
                return None
    return StridedLayoutAttr(tuple(strides), layout.offset)


dialect.rule("memref.expand_shape", "memref.collapse_shape", since=TRUNK)(no_group_is_empty)


@dialect.rule("memref.expand_shape")
def result_splits_the_source(op: Op) -> Iterator[Problem]:
    """Each dimension of the source splits into a run of the result's, whose sizes multiply to its own. The result has
    the layout that follows, and the sizes of `output_shape`.
    """
    (source, result), groups = source_and_result(op), reassociation_of(op)
    shape, before = shape_of(result), len(shape_of(source))
    if before > len(shape):
        ranks = f"has source rank {before} and result rank {len(shape)}"
        yield op.error(f"{ranks}. This is not an expansion ({before} > {len(shape)}).", "result")
    if fault := _grouping_fault(shape_of(source), shape, groups):
        yield op.error(fault, "reassociation")
    layout = None if is_identity_layout(source) else _expanded_layout(source, shape, groups)
    if (expected := MemRefType(shape, source.element, layout, source.space)) is not result:
        yield wrong_result(op, f"expected expanded type to be '{expected}' but found '{result}'", expected)
    yield from check_output_shape(op, len(shape))
    yield from check_stated_sizes(op, shape)


def _merging(op: Op, source: MemRefType, groups: Reassociation) -> Fix | None:
    """The result that the groups give, if they are sound."""
    shape = shape_of(source)
    if not all(groups) or [dim for group in groups for dim in group] != list(range(len(shape))):
        return None
    layout = None if is_identity_layout(source) else _collapsed_layout(source, groups)
    sizes = tuple(product(shape[dim] for dim in group) for group in groups)
    return (
        results_as(op, MemRefType(sizes, source.element, layout, source.space))
        if layout or is_identity_layout(source)
        else None
    )


@dialect.rule("memref.collapse_shape")
def result_merges_the_source(op: Op) -> Iterator[Problem]:
    """Each dimension of the result merges a run of the source's that is contiguous in memory, and has the product of
    their sizes. The result has the layout that follows.
    """
    (source, result), groups = source_and_result(op), reassociation_of(op)
    shape, before = shape_of(result), len(shape_of(source))
    if before < len(shape):
        ranks = f"has source rank {before} and result rank {len(shape)}"
        yield op.error(f"{ranks}. This is not a collapse ({before} < {len(shape)}).", "result")
    if fault := _grouping_fault(shape, shape_of(source), groups):
        yield op.error(fault, "reassociation", fix=_merging(op, source, groups))
    is_plain = is_identity_layout(source)
    layout = None if is_plain else _collapsed_layout(source, groups)
    if not is_plain and not layout:
        yield op.error("invalid source layout map or collapsing non-contiguous dims", op.type_part("src"))
    if (expected := MemRefType(shape, source.element, layout, source.space)) is not result:
        yield wrong_result(op, f"expected collapsed type to be '{expected}' but found '{result}'", expected)


@dialect.rule("memref.reshape")
def reshapes_a_plain_buffer(op: Op) -> Iterator[Problem]:
    """The source and the result have one element type and no layout, and the shape operand has an item for each
    dimension of the result.
    """
    source, result = source_and_result(op)
    if source.element is not result.element:
        yield op.error(
            "element types of source and destination memref types should be the same",
            "result",
            fix=like_the_source(op, is_plain=True),
        )
    if not is_identity_layout(source):
        yield op.error("source memref type should have identity affine map", Part("operand_type", 0))
    if not is_identity_layout(result):
        yield op.error(
            "result memref type should have identity affine map", "result", fix=like_the_source(op, is_plain=True)
        )
    yield from check_shape_operand(op, result.shape)
