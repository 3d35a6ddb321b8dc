"""Reassociations: which dimensions of an expanded shape make up each dimension of a collapsed one."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.fixes import (
    integers_as,
)
from mlirls.dialects.shared.index_lists import static_values
from mlirls.dialects.shared.shapes import check_dynamic_size_count, shape_of
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import Shape
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op, integers_of

Reassociation = list[tuple[int, ...]]


def reassociation_of(op: Op) -> Reassociation:
    return [integers_of(group) for group in op.array("reassociation")]


def _stating(op: Op) -> Fix | None:
    """Writes the result's shape as `output_shape`, where no operand is needed for it or would be lost."""
    shape = shape_of(op.result_type)
    sizes = [size for size in shape if size is not None]
    return (
        integers_as(op, "static_output_shape", sizes)
        if len(sizes) == len(shape) and not op.has("output_shape")
        else None
    )


def check_output_shape(op: Op, rank: int) -> Iterator[Problem]:
    """An `expand_shape` states each size of its result, as a number or as an operand."""
    sizes, given = static_values(op, "static_output_shape"), len(op.positions("output_shape"))
    if len(sizes) != rank:
        yield op.error(
            f"expected number of static shape {'dims' if op.name.startswith('tensor.') else 'bounds'} to be equal to "
            f"the output rank ({rank}) but found {len(sizes)} inputs instead",
            "static_output_shape",
            fix=_stating(op),
        )
    if sizes.count(None) != given:
        yield op.error(
            "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has "
            f"{sizes.count(None)} dynamic dims while output_shape has {given} values",
            "static_output_shape",
            fix=_stating(op),
        )


def check_stated_sizes(op: Op, shape: Shape) -> Iterator[Problem]:
    """What an `expand_shape` states is the shape of its result."""
    sizes = static_values(op, "static_output_shape")
    if sizes.count(None) != shape.count(None) and op.since(TRUNK):
        yield from check_dynamic_size_count(op, op.result_type, "output_shape")
    for dim, (size, stated) in enumerate(zip(shape, sizes, strict=True)):
        if size is not None and size != stated:
            yield op.error(f"invalid output shape provided at pos {dim}", "static_output_shape", fix=_stating(op))


def no_group_is_empty(op: Op) -> Iterator[Problem]:
    """Each dimension of the collapsed shape stands for at least one of the expanded shape."""
    if not all(reassociation_of(op)):
        yield op.error("reassociation indices must not be empty", "reassociation")


def check_shape_operand(op: Op, result: Shape | None) -> Iterator[Problem]:
    """The `shape` operand of a `reshape` has an item for each dimension of a ranked result."""
    (length,), noun = shape_of(op.type("shape")), op.definition.dialect
    if result is None:
        if noun == "memref" and length is not None and op.since(TRUNK):
            yield op.error("cannot use shape operand with static length to reshape to unranked memref type", "shape")
    elif length is None:
        yield op.error(
            f"cannot use shape operand with dynamic length to reshape to statically-ranked {noun} type", "shape"
        )
    elif length != len(result):
        yield op.error(f"length of shape operand differs from the result's {noun} rank", Part("result_type", 0))
