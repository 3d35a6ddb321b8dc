"""Making masks, and `vector.mask`, which applies one to the op in its region."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.fixes import (
    integers_as,
    results_as,
)
from mlirls.dialects.shared.iterators import stated_maps
from mlirls.dialects.vector import dialect
from mlirls.dialects.vector.dims import extents, vector_of
from mlirls.dialects.vector.reductions import loop_extents
from mlirls.dialects.vector.transfers import mask_type, transferred_vector
from mlirls.ir.affine import AffineMap, Dim
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import I1, VectorType
from mlirls.verify.view import Op

_SIZES = "mask_dim_sizes"
_MASKED_OPERAND = {"vector.reduction": "vector", "vector.multi_reduction": "source", "vector.gather": "result"}


dialect.carries_over("vector.constant_mask", until=19)


@dialect.rule("vector.constant_mask")
def sizes_fit_the_mask(op: Op) -> Iterator[Problem]:
    """There is a size for each dimension, from 0 up to that dimension's, and if one is 0 then all are. A scalable
    dimension is set wholly or not at all.
    """
    dims, sizes = extents(op.result_type), op.integers(_SIZES)
    if not dims:
        if len(sizes) != 1:
            yield op.error("array attr must have length 1 for 0-D vectors", _SIZES, plain=True)
        if sizes[0] not in (0, 1):
            yield op.error("mask dim size must be either 0 or 1 for 0-D vectors", _SIZES, plain=True)
        return
    if len(sizes) != len(dims):
        yield op.error("must specify array attr of size equal vector result rank", _SIZES)
    for size, dim in zip(sizes, dims, strict=True):
        if not 0 <= size <= dim.size:
            fix = integers_as(
                op, _SIZES, (max(0, min(each, most.size)) for each, most in zip(sizes, dims, strict=True))
            )
            yield op.error("array attr of size out of bounds of vector result dimension size", _SIZES, fix=fix)
        if dim.scales and size not in (0, dim.size):
            yield op.error("only supports 'none set' or 'all set' scalable dimensions", _SIZES)
    if any(sizes) and not all(sizes):
        yield op.error(
            "expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim",
            _SIZES,
            fix=integers_as(op, _SIZES, [0] * len(sizes)),
        )


@dialect.rule("vector.create_mask")
def mask_has_a_bound_for_each_dimension(op: Op) -> Iterator[Problem]:
    """A mask is made from one operand for each of its dimensions, or from one if it has none."""
    rank, count = len(extents(op.result_type)), len(op.operand_types)
    if not rank and count != 1:
        yield op.error("must specify exactly one operand for 0-D create_mask")
    if rank and count != rank:
        yield op.error("must specify an operand for each result vector dimension")


def _expected_mask(op: Op) -> VectorType:
    """Undecided for an op whose own rules fail so that it has none."""
    if op.name in _MASKED_OPERAND:
        return vector_of(extents(op.type(_MASKED_OPERAND[op.name])), I1)
    if op.name == "vector.outerproduct":
        return vector_of(extents(op.result_type), I1)
    if op.name == "vector.contract" and len(maps := stated_maps(op)) == 3:
        loops = loop_extents(op)
        if loops.keys() == set(dims := [Dim(at) for at in range(maps[0].dims)]):
            return vector_of([loops[dim] for dim in dims], I1)
    if op.name in ("vector.transfer_read", "vector.transfer_write"):
        vector, permutation = transferred_vector(op), op.require("permutation_map", AffineMap)
        if len(permutation.results) <= vector.rank:
            return mask_type(vector, permutation)
    raise Undecided


@dialect.rule("vector.mask")
def region_holds_one_maskable_op(op: Op) -> Iterator[Problem]:
    """The region holds at most one op, which can be masked and whose results are the mask op's. The mask has the shape
    that this op iterates over, and only a read takes a pass-through value.
    """
    block = op.regions[0].blocks[0]
    ops, results = block.ops, op.result_types
    if len(ops) > 2:
        yield op.error("expects only one operation to mask")
    if not ops or not ops[-1].is_read or not ops[-1].is_a("vector.yield"):
        raise Undecided  # We cannot tell whether a terminator is implied after an unread op.
    *inner, terminator = ops
    if inner and not inner[0].is_known:
        raise Undecided
    is_written = not terminator.is_implicit
    yielded = inner[0].results if inner and not is_written else terminator.operands
    if len(yielded) != len(results):
        yield op.error("expects number of results to match mask region yielded values")
    if not inner:
        return
    masked = inner[0]
    if not masked.has_trait("MaskableOpInterface"):
        if not op.since(20):
            return
        yield op.error("expects a MaskableOpInterface within the mask region")
    if len(masked.result_types) != len(results):
        yield op.error("expects number of results to match maskable operation number of results")
    if is_written and masked.results != yielded and op.since(21):
        yield op.error(
            "expects all the results from the MaskableOpInterface to match all the values returned by the terminator"
        )
    if masked.result_types != results:
        yield op.error(
            "expects result type to match maskable operation result type", fix=results_as(op, *masked.result_types)
        )
    if (expected := _expected_mask(masked)) is not op.type("mask"):
        yield op.error(f"expects a '{expected}' mask for the maskable operation", "mask")
    if passthru := op.optional_type("passthru"):
        if masked.name != "vector.transfer_read":
            yield op.error("doesn't expect a passthru argument for this maskable operation", "passthru")
        if (passthru,) != results:
            yield op.error("expects passthru type to match result type", "passthru")
