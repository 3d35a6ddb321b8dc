"""Loads, stores, gathers and scatters."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.fixes import (
    result_element_as,
    results_as,
    with_element,
)
from mlirls.dialects.shared.shapes import (
    as_kind,
    bit_width,
    check_index_count,
    contiguous_strides,
    element_mismatch,
    has_unit_last_stride,
    is_identity_layout,
    shape_of,
    strides_and_offset,
)
from mlirls.dialects.vector import dialect
from mlirls.ir.attributes import StridedLayoutAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import INDEX, MemRefType, Shape, TensorType, VectorType, element_or_self
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_INDEX_COUNT = "requires {rank} indices"
_PLAIN = ("vector.load", "vector.store")
_PACKING = ("vector.expandload", "vector.compressstore")
_MASKED = ("vector.maskedload", "vector.maskedstore", *_PACKING)
_INDEXED = ("vector.gather", "vector.scatter")


def _moved(op: Op) -> str:
    """The name of the vector that is loaded or stored."""
    return "valueToStore" if "valueToStore" in op.definition.groups else "result"


@dialect.rule(*_PLAIN)
def accesses_contiguous_elements(op: Op) -> Iterator[Problem]:
    """The memref's innermost stride is 1, unless only one element is moved."""
    memref, vector = as_kind(op.type("base"), MemRefType), as_kind(op.type(_moved(op)), VectorType)
    if not has_unit_last_stride(memref) and (vector.is_scalable or vector.element_count != 1 or op.until(19)):
        yield op.error("most minor memref dim must have unit stride", "base")


dialect.rule(*_MASKED, since=TRUNK)(accesses_contiguous_elements)


@dialect.rule(*_PLAIN, *_MASKED, *_INDEXED, since=TRUNK)
def strides_are_not_negative(op: Op) -> Iterator[Problem]:
    """A vector cannot be moved to or from a memref that runs backwards."""
    base = op.type("base")
    layout = strides_and_offset(base) if isinstance(base, MemRefType) and base.shape is not None else None
    if layout and any(stride is not None and stride < 0 for stride in layout.strides):
        yield op.error("memref strides must be non-negative", "base")


@dialect.rule(*_PLAIN)
def vector_fits_the_memref(op: Op) -> Iterator[Problem]:
    """The memref has an index for each dimension, and holds either the vector's elements, in at least as many
    dimensions, or vectors of that very type.
    """
    name, is_load = _moved(op), op.name == "vector.load"
    memref, vector = as_kind(op.type("base"), MemRefType), as_kind(op.type(name), VectorType)
    if len(shape_of(memref)) < vector.rank and op.since(21):
        yield op.error(
            "destination memref has lower rank than the result vector"
            if is_load
            else "source memref has lower rank than the vector to store",
            "base",
        )
    if isinstance(memref.element, VectorType) and memref.element is not vector:
        yield op.error(f"base memref and {name} vector types should match", name, fix=results_as(op, memref.element))
    if element_or_self(memref.element) is not vector.element:
        fix = result_element_as(op, memref.element) if memref.element is INDEX or bit_width(memref.element) else None
        yield op.error(f"base and {name} element {'types' if is_load else 'type'} should match", name, fix=fix)
    yield from check_index_count(op, "base", "indices", _INDEX_COUNT)


dialect.carries_over(*_INDEXED, until=21)


@dialect.rule(*_INDEXED)
def base_is_ranked(op: Op) -> Iterator[Problem]:
    """A gather or a scatter works on a ranked memref or tensor."""
    if not isinstance(base := op.type("base"), MemRefType | TensorType) or base.shape is None:
        yield op.error("requires base to be a memref or ranked tensor type", "base")


@dialect.rule(*_MASKED, *_INDEXED)
def masked_access_is_consistent(op: Op) -> Iterator[Problem]:
    """The base has the vector's element type and an index for each dimension. The mask and any index vector have the
    vector's shape, and a pass-through value has its type.
    """
    name, is_indexed = _moved(op), op.name in _INDEXED
    vector, mask = as_kind(op.type(name), VectorType), as_kind(op.type("mask"), VectorType)
    if element_or_self(op.type("base")) is not vector.element:
        older_words = f"base and {name} element type should match"
        yield op.error(element_mismatch(op, ("base", name), op.type("base"), vector, older_words), name)
    origin, steps = ("offsets", "indices") if "offsets" in op.definition.groups else ("indices", "index_vec")
    yield from check_index_count(op, "base", origin, _INDEX_COUNT)
    if is_indexed and vector.shape != shape_of(op.type(steps)):
        yield op.error(f"expected {name} dim to match indices dim", steps)
    if vector.shape != mask.shape:
        is_loose = op.name in _PACKING and not op.since(TRUNK)
        if not is_loose or vector.shape[:1] != mask.shape[:1]:
            noun = "dim" if is_loose or is_indexed else "shape"
            yield op.error(f"expected {name} {noun} to match mask {noun}", "mask")
    elif op.name in _PACKING and vector.scalable != mask.scalable and op.since(TRUNK):
        yield op.error(f"expected {name} scalable dims to match mask scalable dims", "mask")
    if name == "result" and op.type("pass_thru") is not vector:
        yield op.error("expected pass_thru of same type as result type", "pass_thru")


@dialect.rule(*_INDEXED, since=TRUNK)
def only_memrefs_are_aligned(op: Op) -> Iterator[Problem]:
    """A tensor has no address, so an access to one has no alignment."""
    if op.has("alignment") and not isinstance(op.type("base"), MemRefType):
        yield op.error("alignment is only supported for memref bases, not tensor bases", "alignment")


def _is_contiguous(memref: MemRefType) -> bool:
    return memref.layout is None or strides_and_offset(memref) is StridedLayoutAttr(
        contiguous_strides(shape_of(memref))
    )


def _flat_shape(memref: MemRefType) -> Shape:
    return shape_of(memref) + (memref.element.shape if isinstance(memref.element, VectorType) else ())


@dialect.rule("vector.type_cast")
def type_cast_regroups_the_same_scalars(op: Op) -> Iterator[Problem]:
    """Both memrefs are contiguous, in one memory space, and hold the same scalars in the same shape, counting the
    dimensions of their vectors.
    """
    source, result = as_kind(op.type("memref"), MemRefType), as_kind(op.result_type, MemRefType)
    if not _is_contiguous(source):
        yield op.error("expects operand to be a memref with identity layout", "memref")
    if not is_identity_layout(result):
        yield op.error(
            "expects result to be a memref with identity layout",
            "result",
            fix=results_as(op, MemRefType(result.shape, result.element, None, source.space)),
        )
    if result.space is not source.space:
        yield op.error(
            "expects result in same memory space",
            "result",
            fix=results_as(op, MemRefType(result.shape, result.element, None, source.space)),
        )
    if element_or_self(source.element) is not element_or_self(result.element):
        element = with_element(result.element, element_or_self(source.element))
        yield op.error(
            f"expects result and operand with same underlying scalar type: '{result}'",
            "result",
            fix=result_element_as(op, element),
        )
    if _flat_shape(source) != _flat_shape(result):
        whole = (
            VectorType(flat, element_or_self(source.element))
            if (flat := tuple(filter(None, _flat_shape(source))))
            else None
        )
        fix = (
            results_as(op, MemRefType((), whole, None, source.space)) if whole and flat == _flat_shape(source) else None
        )
        yield op.error(f"expects concatenated result and operand shapes to be equal: '{result}'", "result", fix=fix)
