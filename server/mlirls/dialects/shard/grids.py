"""Grids of devices, and the ways to spread a tensor over one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from mlirls.dialects.shard import dialect
from mlirls.dialects.shared.index_lists import static_values
from mlirls.ir.attributes import DYNAMIC, DenseArrayAttr, DialectAttr, SymbolRefAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Fix, Problem, Undecided
from mlirls.ir.types import I64, Shape
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op, integers_of

_COLLECTIVES = tuple(
    f"shard.{name}"
    for name in (
        *("all_gather", "all_reduce", "all_slice", "all_to_all", "broadcast", "gather", "recv", "reduce"),
        *("reduce_scatter", "scatter", "send", "shift"),
    )
)
_AXIS_QUERIES = ("shard.grid_shape", "shard.process_multi_index")
_OTHER_USERS = ("shard.sharding", "shard.process_linear_index", "shard.neighbors_linear_indices", "shard.update_halo")


def mnemonic(op: Op) -> str:
    """These rules also serve the mesh dialect, which is this one under its older name."""
    return op.name.partition(".")[2]


def grid_noun(op: Op) -> str:
    return "mesh" if op.name.startswith("mesh.") else "grid"


@dialect.directive("DimensionList")
def read_grid_shape(p: OpParser) -> DenseArrayAttr:
    """`2x?x4`, or `[]` for no dimensions."""
    start = p.position
    shape: Shape = ()
    if p.accept("["):
        p.expect("]")
    elif not (shape := p.dimensions(trailing_x=False)):
        p.fail('Failed parsing dimension list. Did you mean an empty list? It must be denoted by "[]".')
    sizes = DenseArrayAttr(I64, tuple(DYNAMIC if size is None else size for size in shape))
    p.mark("value", start, sizes)
    return sizes


@dialect.rule("shard.grid")
def grid_has_dimensions(op: Op) -> Iterator[Problem]:
    """A grid has at least one dimension, and no negative size."""
    shape = static_values(op, "shape")
    if not shape:
        yield op.error(f"rank of {grid_noun(op)} is expected to be a positive integer", "shape")
    if any(size and size < 0 for size in shape):
        yield op.error(f"dimension size of a {grid_noun(op)} is expected to be non-negative or dynamic", "shape")


def grid_shape(op: Op) -> Shape:
    """Of the grid that an op names."""
    grid = op.lookup(op.require("grid", SymbolRefAttr))
    if grid is None:
        raise Undecided
    return static_values(grid, "shape")


def _split_axes(op: Op) -> list[tuple[int, ...]]:
    """The grid's axes for each dimension of the tensor that is split."""
    return [axes for each in op.require("split_axes", DialectAttr).get("axes", ()) if (axes := integers_of(each))]


@dialect.rule("shard.sharding")
def each_axis_splits_once(op: Op) -> Iterator[Problem]:
    """No axis of the grid is negative or named twice.

    Halo sizes are two for each split dimension, and do not come with offsets.
    """
    splits, halos = _split_axes(op), op.integers("static_halo_sizes")
    seen: set[int] = set()
    for axis in (axis for axes in splits for axis in axes):
        if axis < 0:
            yield op.error(f"{grid_noun(op)} axis is expected to be non-negative", "split_axes", plain=True)
        if axis in seen:
            yield op.error(f"{grid_noun(op)} axis duplicated", "split_axes", plain=True)
        seen.add(axis)
    if halos and op.integers("static_sharded_dims_offsets"):
        yield op.error("halo sizes and shard offsets are mutually exclusive", "static_sharded_dims_offsets")
    if halos and len(halos) != 2 * len(splits):
        yield op.error("halo sizes must be specified for all split axes.", "static_halo_sizes", plain=True)


@dialect.rule(*_COLLECTIVES, *_AXIS_QUERIES, *_OTHER_USERS)
def grid_exists(op: Op) -> Iterator[Problem]:
    """The name is that of a grid."""
    reference = op.require("grid", SymbolRefAttr)
    grid, message = op.lookup(reference), f'Undefined required {grid_noun(op)} symbol "{reference.leaf}".'
    if grid is None:
        yield op.undefined_symbol("grid", reference, message, plain=True)
    elif not grid.is_a("shard.grid", "mesh.mesh"):
        yield op.error(message, "grid", plain=True, note=(f"this is a '{grid.name}'", grid))


def _check_axes_exist(op: Op, axes: tuple[int, ...], name: str) -> Iterator[Problem]:
    noun, grid, rank = grid_noun(op), op.require("grid", SymbolRefAttr).leaf, len(grid_shape(op))
    for axis in axes:
        if not 0 <= axis < rank:
            message = (
                f'0-based {noun} axis index {axis} is out of bounds. The referenced {noun} "{grid}" is of rank {rank}.'
            )
            yield op.error(message, name, plain=True)


@dialect.rule(*_COLLECTIVES, *_AXIS_QUERIES)
def axes_are_distinct_axes_of_the_grid(op: Op) -> Iterator[Problem]:
    """The axes are axes of the grid, each named once, and a query has a result for each axis that it asks about."""
    is_query = "axes" in op.definition.attributes
    name = "axes" if is_query else "grid_axes"
    axes = op.integers(name) if op.has(name) else ()
    if len(set(axes)) != len(axes):
        once = comma(dict.fromkeys(axes))
        fix = Fix.replace(op.part(name), f"array<i16: {once}>" if op.is_generic else f"[{once}]")
        yield op.error(
            f"{grid_noun(op).title()} axes contains duplicate elements.",
            name,
            plain=True,
            fix=None if is_query else fix,
        )
    yield from _check_axes_exist(op, axes, name)
    if is_query and (found := len(op.result_types)) != (expected := len(axes or grid_shape(op))):
        yield op.error(f"Unexpected number of results {found}. Expected {expected}.", "result", plain=True)


@dialect.rule("shard.sharding")
def offsets_ascend_across_the_shards(op: Op) -> Iterator[Problem]:
    """Offsets need a grid of static shape.

    Each split dimension has one for each shard and one for its end, and they never decrease.
    """
    name = "static_sharded_dims_offsets"
    if not (offsets := static_values(op, name)):
        return
    shape = grid_shape(op)
    if None in shape:
        grids = "devices meshes" if grid_noun(op) == "mesh" else "device grids"
        yield op.error(f"sharded dims offsets are not allowed for {grids} with dynamic shape.", name, plain=True)
    for axes in _split_axes(op):
        yield from _check_axes_exist(op, axes, "split_axes")
        # MLIR adds the sizes of several axes here, where one would expect their product.
        count = sum(shape[axis] or 0 for axis in axes) + 1
        bounds, offsets = offsets[:count], offsets[count:]
        if any(a > b for a, b in pairwise([0, *(bound for bound in bounds if bound is not None)])):
            yield op.error("sharded dims offsets must be non-decreasing.", name, plain=True)
        if len(bounds) < count:
            yield op.error("sharded dims offsets has wrong size.", name, plain=True)
