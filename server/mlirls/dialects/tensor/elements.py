"""Making tensors, and reading and writing their elements."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from mlirls.dialects.shared.fixes import (
    results_as,
)
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.shapes import as_kind, check_dynamic_size_count, check_index_count, shape_of
from mlirls.dialects.tensor import dialect
from mlirls.ir.problems import Problem
from mlirls.ir.types import INDEX, TensorType
from mlirls.verify.view import Block, Op

_SIZE_OPERANDS = {"tensor.empty": "dynamicSizes", "tensor.splat": "dynamicSizes", "tensor.generate": "dynamicExtents"}


@dialect.rule(*_SIZE_OPERANDS, foreign=True)
def an_operand_for_each_dynamic_size(op: Op) -> Iterator[Problem]:
    """There is an operand for each `?` in the result's shape."""
    yield from check_dynamic_size_count(op, op.result_type, _SIZE_OPERANDS[op.name])


@dialect.rule("tensor.extract", foreign=True)
def extract_has_all_indices(op: Op) -> Iterator[Problem]:
    """An element is read with one index for each dimension of the tensor."""
    message = "incorrect number of indices for extract_element: expected {rank}, got {count}"
    yield from check_index_count(op, "tensor", "indices", message)


@dialect.rule("tensor.insert", foreign=True)
def insert_has_all_indices(op: Op) -> Iterator[Problem]:
    """An element is written with one index for each dimension of the tensor."""
    yield from check_index_count(op, "dest", "indices", "incorrect number of indices: expected {rank}, got {count}")


def check_yields_an_element(op: Op, body: Block, complaint: str) -> Iterator[Problem]:
    last = body.last
    if last is None or not last.is_a("tensor.yield"):
        return
    if last.is_implicit:
        yield op.error("'tensor.yield' op requires a single operand, so it cannot be left out", plain=True)
    if differ(last.operand_types[0], as_kind(op.result_type, TensorType).element):
        yield op.error(complaint)


@dialect.rule("tensor.generate", foreign=True)
def body_maps_indices_to_an_element(op: Op) -> Iterator[Problem]:
    """The body takes an `index` for each dimension of the result, and yields one of its elements."""
    body = op.regions[0].blocks[0]
    if any(differ(type, INDEX) for type in body.argument_types):
        yield op.error("all body arguments must be index", plain=True)
    if len(body.argument_types) != len(shape_of(op.result_type)):
        yield op.error("must have one body argument per input dimension", plain=True)
    complaint = "body must be terminated with a `yield` operation of the tensor element type"
    yield from check_yields_an_element(op, body, complaint)


def _check_indexed_dims(op: Op, attribute: str, whole: str) -> Iterator[Problem]:
    dims, rank = op.integers(attribute), len(shape_of(op.type(whole)))
    if not dims:
        yield op.error(f"{attribute} must be non-empty", attribute)
    if len(dims) > rank:
        yield op.error(f"{attribute} overflow {whole} rank", attribute)
    if shape_of(op.type("indices"))[-1:] != (len(dims),) and op.since(20):
        yield op.error(f"{attribute} length must match the size of last dimension of indices", attribute)
    for dim in dims:
        if dim < 0:
            yield op.error(f"{attribute} value must be non-negative", attribute)
        if dim >= rank:
            yield op.error(f"{attribute} value must be smaller than {whole} rank", attribute)
    if any(left >= right for left, right in pairwise(dims)):
        yield op.error(f"{attribute} values must be strictly increasing", attribute)


def _check_gathered_type(op: Op, attribute: str, whole: str, gathered: str) -> Iterator[Problem]:
    """It has the indices' batch dimensions, then those of the whole, with the indexed ones as 1 or left out."""
    tensor, dims, batch = as_kind(op.type(whole), TensorType), op.integers(attribute), shape_of(op.type("indices"))[:-1]
    units = tuple(1 if dim in dims else size for dim, size in enumerate(shape_of(tensor)))
    rest = tuple(size for dim, size in enumerate(shape_of(tensor)) if dim not in dims)
    full, reduced = (TensorType(batch + sizes, tensor.element, tensor.encoding) for sizes in (units, rest))
    if (found := op.type(gathered)) not in (full, reduced):
        nearest = full if len(shape_of(found)) == full.rank else reduced
        fix = results_as(op, nearest) if gathered == "result" else None
        yield op.error(
            f"{gathered} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' (got: '{found}')",
            op.type_part(gathered),
            fix=fix,
        )


@dialect.rule("tensor.gather")
def gathers_whole_slices(op: Op) -> Iterator[Problem]:
    """`gather_dims` names dimensions of the source in rising order, one for each coordinate of an index. The result has
    the indices' leading sizes and then the source's, with the gathered ones 1 or left out.
    """
    yield from _check_indexed_dims(op, "gather_dims", "source")
    yield from _check_gathered_type(op, "gather_dims", "source", "result")


@dialect.rule("tensor.scatter")
def scatters_whole_slices(op: Op) -> Iterator[Problem]:
    """A scatter is `unique`, and `scatter_dims` names dimensions of the destination in rising order, one for each
    coordinate of an index. The source has the indices' leading sizes and then the destination's, with the scattered
    ones 1 or left out.
    """
    yield from _check_indexed_dims(op, "scatter_dims", "dest")
    if not op.flag("unique"):
        yield op.error("requires 'unique' attribute to be set")
    yield from _check_gathered_type(op, "scatter_dims", "dest", "source")
