"""The transform ops that tile, fuse and vectorize: their sizes, their orders and their loops."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.shapes import is_permutation
from mlirls.dialects.transform import dialect
from mlirls.dialects.transform.syntax import ALIGNMENTS
from mlirls.ir.attributes import DYNAMIC
from mlirls.ir.base import comma
from mlirls.ir.problems import Problem
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_FUSE, _TILE = "transform.structured.fuse", "transform.structured.tile_using_for"

dialect.carries_over(_FUSE, _TILE)


def _check_listed_or_packed(op: Op, name: str, static: str) -> Iterator[Problem]:
    if op.has(f"packed_{name}") and op.integers(static):
        yield op.error(f"{name} and packed_{name} are mutually exclusive", f"packed_{name}")


def _check_interchange(op: Op, name: str, count: int) -> Iterator[Problem]:
    order = op.integers(name)
    if len(order) > count:
        yield op.error(f"interchange length exceeds iteration space dimensions ({count}), found {comma(order)}", name)
    seen = set()
    for dim in (dim for dim in order if dim != DYNAMIC):
        if not 0 <= dim < count:
            yield op.error(f"expects interchange values to be in range [0, {count}), found: {dim}", name)
        if dim in seen:
            yield op.error(f"found duplicate interchange value: {dim}", name)
        seen.add(dim)


@dialect.rule(_FUSE, since=BASE)
def fusion_has_a_loop_for_each_size(op: Op) -> Iterator[Problem]:
    """The interchange orders the tile sizes, and each size that is not 0 gives a loop."""
    if "tile_sizes" in op.attributes and not (op.until(BASE) or op.since(TRUNK)):
        return  # MLIR 21 has the sizes in this attribute, and we were not told the version.
    yield from _check_listed_or_packed(op, "tile_sizes", "static_tile_sizes")
    sizes = op.integers("static_tile_sizes")
    yield from _check_interchange(op, "static_tile_interchange", len(sizes))
    loops = 1 if op.flag("use_forall") or op.has("packed_tile_sizes") else len(sizes) - sizes.count(0)
    if len(op.positions("loops")) != loops:
        yield op.error(f"expects {loops} loop results", "loops")


@dialect.rule(_FUSE, until=21)
def fusion_has_a_loop_for_each_stated_size(op: Op) -> Iterator[Problem]:
    """The interchange is a permutation, and each tile size that is not 0 gives a loop."""
    if not is_permutation(op.integers(name := "tile_interchange")):
        yield op.error(f"expects interchange to be a permutation, found {op.attr(name)}", name)
    sizes = op.integers("tile_sizes")
    if len(op.positions("loops")) != (loops := len(sizes) - sizes.count(0)):
        yield op.error(f"expects {loops} loop results", "loops")


def _check_scalable_flags(op: Op, name: str, noun: str) -> Iterator[Problem]:
    sizes, flags = len(op.integers(name)), len(op.integers("scalable_sizes"))
    if sizes != flags:
        yield op.error(f"expected same number of {noun} ({sizes}) and scalable sizes ({flags})", name)


@dialect.rule("transform.structured.vectorize")
def each_vector_size_has_a_flag(op: Op) -> Iterator[Problem]:
    """Each vector size is either fixed or scalable."""
    yield from _check_scalable_flags(op, "static_vector_sizes", "vector sizes")


@dialect.rule(_TILE)
def tiling_has_a_loop_for_each_size(op: Op) -> Iterator[Problem]:
    """Each tile size that is not 0 gives a loop. Packed sizes give one handle to all loops."""
    yield from _check_listed_or_packed(op, "tile_sizes", "static_sizes")
    yield from _check_listed_or_packed(op, "interchange", "static_interchange")
    is_packed = op.has("packed_tile_sizes")
    if is_packed and op.integers("scalable_sizes"):
        yield op.error("scalable tile_sizes are not supported with packed_tile_sizes", "scalable_sizes")
    yield from _check_scalable_flags(op, "static_sizes", "sizes")
    sizes, loops = op.integers("static_sizes"), len(op.positions("loops"))
    if not is_packed:
        yield from _check_interchange(op, "static_interchange", len(sizes))
    if (tiled := 1 if is_packed else len(sizes) - sizes.count(0)) != loops:
        message = f"expected number of loops to tile ({tiled}) to match number of `loops` results ({loops})"
        yield op.error(message, "static_sizes")


@dialect.rule(_FUSE, _TILE, "transform.structured.fuse_into_containing_op")
def alignments_are_known(op: Op) -> Iterator[Problem]:
    """Each inner tile's alignment is `Unknown`, `Multiple` or `Equal`."""
    name = "inner_tile_alignments"
    for number in op.integers(name) if name in op.definition.attributes else ():
        if not 0 <= number < len(ALIGNMENTS):
            message = f"expected {name} entries to be one of 0 (Unknown), 1 (Multiple) or 2 (Equal), but got {number}"
            yield op.error(message, name)


@dialect.rule("transform.structured.tile_using_forall")
def threads_or_sizes_are_given(op: Op) -> Iterator[Problem]:
    """It takes numbers of threads or tile sizes, each either listed or packed."""
    names = ("num_threads", "tile_sizes")
    for name in names:
        yield from _check_listed_or_packed(op, name, f"static_{name}")
    if not any(op.integers(f"static_{name}") or op.has(f"packed_{name}") for name in names):
        yield op.error("either (packed_)num_threads or (packed_)tile_sizes must be specified")


@dialect.rule("transform.affine.super_vectorize", since=TRUNK)
def pattern_has_a_dimension_for_each_size(op: Op) -> Iterator[Problem]:
    """`fastest_varying_pattern` is as long as the vector sizes."""
    if op.has(name := "fastest_varying_pattern") and len(op.integers(name)) != len(op.integers("vector_sizes")):
        yield op.error("fastest varying pattern specified with different size than the vector size", name)
