"""The options of the `transform.structured` ops: sizes, permutations and their counts."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from mlirls.dialects.shared.restating import with_type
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
    """The order has each number from 0 up to its length exactly once."""
    name = _PERMUTATIONS[op.name]
    if not is_permutation(order := op.integers(name)):
        yield op.error(f"expects {name} to be a permutation, found {comma(order)}", name)


@_rule("bufferize_to_allocation")
def copy_and_allocation_ops_are_supported(op: Op) -> Iterator[Problem]:
    """`memcpy_op` is `bufferization.materialize_in_destination`, `linalg.copy` or `memref.copy`, and `alloc_op` is
    `memref.alloc` or `memref.alloca`.
    """
    if op.string("memcpy_op") not in (None, *_COPIES, "memref.copy"):
        yield op.error("unsupported memcpy op", "memcpy_op")
    if op.string("alloc_op") not in (None, "memref.alloc", "memref.alloca"):
        yield op.error("unsupported alloc op", "alloc_op")


@_rule("multitile_sizes", "continuous_tile_sizes")
def sizes_have_one_type(op: Op) -> Iterator[Problem]:
    """All results have the same type."""
    for at, type in enumerate(op.result_types):
        if type is not op.result_type:
            yield op.error(
                "expects all results type to be the same",
                Part("result_type", at),
                fix=with_type(op, op.result_type, at),
            )


def _check_permutation(op: Op, name: str) -> Iterator[Problem]:
    order = op.integers(name)
    if len(set(order)) < len(order) or (not is_permutation(order) and op.since(21)):
        yield op.error(f'"{name}" is not a valid permutation', name)


@_rule("pack_greedily")
def dimension_is_packed_or_padded(op: Op) -> Iterator[Problem]:
    """`matmul_inner_dims_order` is a permutation, and no dimension has both a packed size and a multiple to pad to."""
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
    """At least one of `inner_perm` and `outer_perm` is given, and each is a permutation."""
    yield from _check_permutation(op, "inner_perm")
    yield from _check_permutation(op, "outer_perm")
    if not op.integers("inner_perm") and not op.integers("outer_perm"):
        yield op.error(' at least one of "inner_perm" or "outer_perm" must be specified')


@_rule("pad")
def padding_options_agree(op: Op) -> Iterator[Problem]:
    """The flags are 0 or 1, no padded dimension is negative, any multiples are one for each of them, each transposition
    is a permutation, and `copy_back_op` is a supported copy or `none`.
    """
    flags = "nofold_flags" if op.since(20) else "pack_paddings"
    if not set(op.integers(flags)) <= {0, 1}:
        yield op.error(f"expects {flags} to contain booleans (0/1), found {op.attr(flags)}", flags)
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
    """The place to split is either a number or a handle."""
    if (op.integer("static_chunk_sizes") == DYNAMIC) != op.has("dynamic_chunk_sizes"):
        yield op.error("expects either a dynamic or a static split point to be provided", "static_chunk_sizes")
