"""The rules of the affine ops that access memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.affine import dialect
from mlirls.dialects.affine.identifiers import Scope, check_identifiers
from mlirls.dialects.shared.fixes import (
    result_element_as,
    results_as,
)
from mlirls.dialects.shared.shapes import shape_of
from mlirls.ir.affine import AffineMap
from mlirls.ir.problems import Code, Problem
from mlirls.ir.types import INDEX, MemRefType, ShapedType, element_or_self
from mlirls.verify.view import Op, Value

_BUFFERS = (("src", "source"), ("dst", "destination"), ("tag", "tag"))


@dialect.rule("affine.load")
def load_gives_an_element(op: Op) -> Iterator[Problem]:
    """A load's result has the memref's element type."""
    if op.result_type is not element_or_self(op.type("memref")):
        yield op.error(
            "result type must match element type of memref",
            "result",
            fix=results_as(op, element_or_self(op.type("memref"))),
        )


@dialect.rule("affine.store")
def store_takes_an_element(op: Op) -> Iterator[Problem]:
    """A stored value has the memref's element type."""
    if op.type("value") is not element_or_self(op.type("memref")):
        yield op.error("value to store must have the same type as memref element type", "value")


@dialect.rule("affine.load", "affine.store", "affine.vector_load", "affine.vector_store")
def subscripts_fit_the_memref(op: Op) -> Iterator[Problem]:
    """There is a subscript for each dimension of the memref, and each is an affine function of valid dimensions and
    symbols.
    """
    map, rank = op.require("map", AffineMap), len(shape_of(op.type("memref")))
    if len(map.results) != rank:
        yield op.error(f"affine map num results must equal memref rank: {len(map.results)} and {rank}", "map")
    if map.inputs != len(op.types("indices")):
        yield op.error("expects as many subscripts as affine map inputs", "map")
    indices = op.values("indices")
    yield from check_identifiers(op, indices, map.dims) if op.since(21) else _check_subscripts(op, indices)


@dialect.rule("affine.vector_load", "affine.vector_store")
def vector_has_the_memrefs_elements(op: Op) -> Iterator[Problem]:
    """The vector and the memref have the same element type."""
    vector = "result" if op.result_types else "value"
    if element_or_self(op.type(vector)) is not element_or_self(op.type("memref")):
        element = element_or_self(op.type("memref"))
        fix = None if isinstance(element, ShapedType) else result_element_as(op, element)
        yield op.error("requires memref and vector types of the same elemental type", op.type_part(vector), fix=fix)


def _check_subscripts(op: Op, values: Sequence[Value], prefix: str = "") -> Iterator[Problem]:
    scope = Scope(op)
    for value in values:
        if value.type is not INDEX:
            yield op.error(f"{prefix}index to {op.name.partition('.')[2]} must have 'index' type", value)
        if not scope.is_dimension(value):
            yield op.error(f"{prefix}index must be a valid dimension or symbol identifier", value)


@dialect.rule("affine.prefetch")
def prefetched_subscripts_fit_the_memref(op: Op) -> Iterator[Problem]:
    """A prefetch has a subscript for each dimension of the memref, and each is an affine function of valid dimensions
    and symbols.
    """
    map = op.require("map", AffineMap)
    if len(map.results) != len(shape_of(op.type("memref"))):
        yield op.error("affine.prefetch affine map num results must equal memref rank", "map")
    if map.inputs != len(op.types("indices")):
        yield op.error("too few operands", "map")
    yield from _check_subscripts(op, op.values("indices"))


def _check_buffers(op: Op, buffers: Sequence[tuple[str, str]], sizes: Sequence[int]) -> Iterator[Problem]:
    """Each buffer is a memref and the inputs of its map. One of the counts in `sizes` of operands follows them."""
    operands, subscripts = op.operands, []
    for name, noun in buffers:
        if not operands:
            yield op.error("incorrect number of operands")
        if not isinstance(memref := operands[0].type, MemRefType) or memref.shape is None:
            yield op.error(f"expected DMA {noun} to be of memref type", operands[0])
        map = op.get(f"{name}_map", AffineMap)
        if map is None:
            yield op.error(f"requires an affine map attribute named '{name}_map'", code=Code.MISSING_ATTRIBUTE)
            return
        subscripts.append((f"{name} " if len(buffers) > 1 else "", operands[1 : 1 + map.inputs]))
        operands = operands[1 + map.inputs :]
    if sizes and len(operands) not in sizes:
        yield op.error("incorrect number of operands")
    for prefix, values in subscripts:
        yield from _check_subscripts(op, values, prefix)


@dialect.rule("affine.dma_start")
def transfer_has_three_buffers(op: Op) -> Iterator[Problem]:
    """A DMA has a source, a destination and a tag, each a memref with affine subscripts. A count follows them, and
    optionally a stride with its own count.
    """
    return _check_buffers(op, _BUFFERS, (1, 3))


@dialect.rule("affine.dma_wait")
def wait_has_a_tag(op: Op) -> Iterator[Problem]:
    """A wait's tag is a memref with affine subscripts."""
    return _check_buffers(op, _BUFFERS[2:], ())
