"""Communication within the groups of devices that some axes of a grid span."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from mlirls.dialects.shard import dialect
from mlirls.dialects.shard.grids import grid_noun, grid_shape, mnemonic
from mlirls.dialects.shared.index_lists import static_values
from mlirls.dialects.shared.restating import with_sizes
from mlirls.dialects.shared.shapes import Size, product, shape_of
from mlirls.ir.problems import Fix, Problem, Undecided
from mlirls.ir.types import Shape
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_DEVICE_ATTRIBUTES = {
    **dict.fromkeys(("broadcast", "gather", "reduce", "scatter"), "root"),
    "recv": "source",
    "send": "destination",
}

dialect.renamed({"scatter_axis": "scatter_dim"}, "shard.reduce_scatter", "shard.scatter", since=TRUNK)


def _group_shape(op: Op) -> Shape:
    shape = grid_shape(op)
    return tuple(shape[axis] for axis in op.integers("grid_axes"))


@dialect.rule(*(f"shard.{name}" for name in _DEVICE_ATTRIBUTES))
def device_is_in_the_group(op: Op) -> Iterator[Problem]:
    """The device has a coordinate for each of the group's axes, within the grid's size along it."""
    name = _DEVICE_ATTRIBUTES[mnemonic(op)]
    if not op.has(name):
        return
    device, group = static_values(op, name), _group_shape(op)
    if len(device) != len(group):
        message = f'In-group device "{name}" has unexpected multi-index size {len(device)}. Expected {len(group)}.'
        yield op.error(message, name, plain=True)
    for at, (coordinate, size) in enumerate(zip(device, group, strict=True)):
        if coordinate is not None and size is not None and coordinate >= size:
            yield op.error(
                f'Out of bounds coordinate {at} for in-group device "{name}". '
                f"Got {coordinate}, but expected value in the range [0, {size - 1}].",
                name,
                plain=True,
            )


def _check_result(op: Op, sizes: Mapping[int, Size]) -> Iterator[Problem]:
    """The result has these sizes along these axes, where it states one."""
    result = shape_of(op.result_type)
    for axis, expected in sizes.items():
        if axis < len(result) and result[axis] not in (None, expected):
            shown = "dynamic" if expected is None else expected
            message = f"Dimension size mismatch for result axis {axis}. Expected {shown}, but got {result[axis]}."
            yield op.error(message, "result", plain=True, fix=with_sizes(op, sizes))


def _input_sizes(op: Op) -> dict[int, Size]:
    return dict(enumerate(shape_of(op.type("input"))))


def _take(sizes: dict[int, Size], axis: int) -> Size:
    if axis not in sizes:
        raise Undecided
    return sizes.pop(axis)


@dialect.rule("shard.all_gather", "shard.gather")
def gathered_axis_grows(op: Op) -> Iterator[Problem]:
    """The gather axis is one of the result's.

    Along it the input's size is multiplied by the number of devices in the group, and the other sizes stay.
    """
    axis, rank, sizes = op.integer("gather_axis"), len(shape_of(op.result_type)), _input_sizes(op)
    if not 0 <= axis < rank:
        yield op.error(f"Gather axis {axis} is out of bounds [0, {rank}).", "gather_axis", plain=True)
    if axis in sizes:
        sizes[axis] = product((sizes[axis], *_group_shape(op)))
    yield from _check_result(op, sizes)


@dialect.rule("shard.all_slice", "shard.scatter", "shard.reduce_scatter")
def scattered_axis_divides(op: Op) -> Iterator[Problem]:
    """Along the axis, the input's size divides evenly among the group's devices and the result has one share.

    The other sizes stay.
    """
    name = "slice_axis" if mnemonic(op) == "all_slice" else "scatter_axis"
    axis, sizes, devices = op.integer(name), _input_sizes(op), product(_group_shape(op))
    yield from _check_result(op, {other: size for other, size in sizes.items() if other != axis})
    size = _take(sizes, axis)
    if size is not None and devices is not None and (devices == 0 or size % devices):
        yield op.error(
            f"Operand dimension size {size} is not divisible by collective device group size {devices} "
            f"for tensor axis {axis}.",
            name,
            plain=True,
        )
    yield from _check_result(op, {axis: size // devices if size is not None and devices else None})


@dialect.rule("shard.all_to_all")
def one_axis_grows_as_another_shrinks(op: Op) -> Iterator[Problem]:
    """The size along `split_axis` is divided by the number of devices in the group, and that along `concat_axis` is
    multiplied by it.

    The other sizes stay.
    """
    split, concat, sizes = op.integer("split_axis"), op.integer("concat_axis"), _input_sizes(op)
    changing = () if split == concat else (split, concat)
    yield from _check_result(op, {axis: size for axis, size in sizes.items() if axis not in changing})
    if changing:
        devices = product(_group_shape(op))
        yield from _check_result(op, {concat: product((_take(sizes, concat), devices))})
        whole = _take(sizes, split)
        share = whole // devices if whole is not None and devices and whole % devices == 0 else None
        yield from _check_result(op, {split: share})


@dialect.rule("shard.shift")
def shift_is_along_the_group(op: Op) -> Iterator[Problem]:
    """The shift axis is one of the axes that form the group."""
    if (axis := op.integer("shift_axis")) not in (axes := op.integers("grid_axes")):
        fix = Fix.replace(op.part("shift_axis"), f"{axes[0]}{' : index' * op.is_generic}") if len(axes) == 1 else None
        message = f"Invalid shift axis {axis}. It must be one of the grouping {grid_noun(op)} axes."
        yield op.error(message, "shift_axis", plain=True, fix=fix)
