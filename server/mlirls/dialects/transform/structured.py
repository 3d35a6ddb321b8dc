"""The options of the `transform.structured` ops: sizes, permutations and their counts."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from mlirls.dialects.shared.shapes import is_permutation
from mlirls.dialects.transform import dialect
from mlirls.ir.attributes import DYNAMIC
from mlirls.ir.base import comma
from mlirls.ir.problems import Part, Problem
from mlirls.verify.hooks import Check
from mlirls.verify.view import Op, integers_of

_PERMUTATIONS = {
    "transform.structured.interchange": "iterator_interchange",
    "transform.structured.hoist_pad": "transpose",
    "transform.structured.hoist_pad.build_packing_loop_nest": "transpose",
}
_COPIES = ("bufferization.materialize_in_destination", "linalg.copy")


def _rule(*names: str) -> Callable[[Check], Check]:
    return dialect.rule(*(f"transform.structured.{name}" for name in names))


@dialect.rule(*_PERMUTATIONS)
def order_is_a_permutation(op: Op) -> Iterator[Problem]:
    name = _PERMUTATIONS[op.name]
    if not is_permutation(order := op.integers(name)):
        yield op.error(f"expects {name} to be a permutation, found {comma(order)}", name)


@_rule("bufferize_to_allocation")
def copy_and_allocation_ops_are_supported(op: Op) -> Iterator[Problem]:
    if op.string("memcpy_op") not in (None, *_COPIES, "memref.copy"):
        yield op.error("unsupported memcpy op", "memcpy_op")
    if op.string("alloc_op") not in (None, "memref.alloc", "memref.alloca"):
        yield op.error("unsupported alloc op", "alloc_op")


@_rule("multitile_sizes", "continuous_tile_sizes")
def sizes_have_one_type(op: Op) -> Iterator[Problem]:
    for at, type in enumerate(op.result_types):
        if type is not op.result_type:
            yield op.error("expects all results type to be the same", Part("result_type", at))


@_rule("fuse")
def fusion_has_a_loop_for_each_size(op: Op) -> Iterator[Problem]:
    name = "static_tile_interchange"
    sizes, order = op.integers("static_tile_sizes"), op.integers(name)
    if len(order) > len(sizes):
        message = f"interchange length exceeds iteration space dimensions ({len(sizes)})"
        yield op.error(f"{message}, found {len(order)} entries", name)
    seen = set()
    for dim in (dim for dim in order if dim != DYNAMIC):
        if not 0 <= dim < len(sizes):
            yield op.error(f"expects interchange values to be in range [0, {len(sizes)}), found: {dim}", name)
        if dim in seen:
            yield op.error(f"found duplicate interchange value: {dim}", name)
        seen.add(dim)
    loops = 1 if op.flag("use_forall") else len(sizes) - sizes.count(0)
    if len(op.positions("loops")) != loops:
        yield op.error(f"expects {loops} loop results", "loops")


def _check_permutation(op: Op, name: str) -> Iterator[Problem]:
    if not is_permutation(op.integers(name)):
        yield op.error(f'"{name}" is not a valid permutation', name)


@_rule("pack_greedily")
def dimension_is_packed_or_padded(op: Op) -> Iterator[Problem]:
    yield from _check_permutation(op, "matmul_inner_dims_order")
    name = "matmul_padded_sizes_next_multiple_of"
    if any(
        size and multiple
        for size, multiple in zip(op.integers("static_matmul_packed_sizes"), op.integers(name), strict=False)
    ):
        yield op.error(
            "at most one of the packed_size and the padded_sizes_next_multiple_of can be nonzero for the matmul "
            "strategy",
            name,
        )


@_rule("pack_transpose")
def some_permutation_is_given(op: Op) -> Iterator[Problem]:
    yield from _check_permutation(op, "inner_perm")
    yield from _check_permutation(op, "outer_perm")
    if not op.integers("inner_perm") and not op.integers("outer_perm"):
        yield op.error(' at least one of "inner_perm" or "outer_perm" must be specified')


@_rule("pad")
def padding_options_agree(op: Op) -> Iterator[Problem]:
    if not set(op.integers("nofold_flags")) <= {0, 1}:
        message = f"expects nofold_flags to contain booleans (0/1), found {op.attr('nofold_flags')}"
        yield op.error(message, "nofold_flags")
    dims, multiples = op.integers("padding_dimensions"), op.integers("static_pad_to_multiple_of")
    if min(dims, default=0) < 0:
        message = f"expects padding_dimensions to contain positive integers, found {op.attr('padding_dimensions')}"
        yield op.error(message, "padding_dimensions")
    if multiples and len(multiples) != len(dims):
        yield op.error("expects as many multiples as padding_dimensions", "static_pad_to_multiple_of")
    for order in op.array("transpose_paddings"):
        if not is_permutation(integers_of(order)):
            yield op.error(f"expects transpose_paddings to be a permutation, found {order}", "transpose_paddings")
    if op.string("copy_back_op") not in (None, *_COPIES, "none"):
        yield op.error("invalid copy_back_op", "copy_back_op")


@_rule("split")
def split_point_is_given_once(op: Op) -> Iterator[Problem]:
    if (op.integer("static_chunk_sizes") == DYNAMIC) != op.has("dynamic_chunk_sizes"):
        yield op.error("expects either a dynamic or a static split point to be provided", "static_chunk_sizes")


def _check_scalable_flags(op: Op, name: str, noun: str) -> Iterator[Problem]:
    sizes, flags = len(op.integers(name)), len(op.integers("scalable_sizes"))
    if sizes != flags:
        yield op.error(f"expected same number of {noun} ({sizes}) and scalable sizes ({flags})", name)


@_rule("vectorize")
def each_vector_size_has_a_flag(op: Op) -> Iterator[Problem]:
    yield from _check_scalable_flags(op, "static_vector_sizes", "vector sizes")


@_rule("tile_using_for")
def tiling_has_a_loop_for_each_size(op: Op) -> Iterator[Problem]:
    yield from _check_scalable_flags(op, "static_sizes", "sizes")
    sizes, loops = op.integers("static_sizes"), len(op.positions("loops"))
    if (tiled := len(sizes) - sizes.count(0)) != loops:
        message = f"expected number of loops to tile ({tiled}) to match number of `loops` results ({loops})"
        yield op.error(message, "static_sizes")


@_rule("tile_using_forall")
def threads_or_sizes_are_given(op: Op) -> Iterator[Problem]:
    names = ("num_threads", "tile_sizes")
    for name in names:
        if op.integers(f"static_{name}") and op.has(f"packed_{name}"):
            yield op.error(f"{name} and packed_{name} are mutually exclusive", f"packed_{name}")
    if not any(op.integers(f"static_{name}") or op.has(f"packed_{name}") for name in names):
        yield op.error("either (packed_)num_threads or (packed_)tile_sizes must be specified")
