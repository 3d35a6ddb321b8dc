"""Which values may be the dimensions and symbols of an affine map.

A symbol keeps one value throughout the enclosing affine scope, such as a function. A dimension may also vary, in an
affine way, with the counters of the affine loops around it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.shapes import as_kind, shape_of
from mlirls.ir.attributes import IntegerAttr
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import INDEX, MemRefType
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op, Region, Value

_MOST_VALUES_TRACED = 1000
_INDEX_SPLITS = ("affine.delinearize_index", "affine.linearize_index")
_DIM_OPS = ("memref.dim", "tensor.dim")
_SIZED_BY_OPERANDS = {"memref.alloc": "dynamicSizes", "memref.view": "sizes", "memref.subview": "sizes"}
_DIVISIONS = ("arith.divsi", "arith.divui", "arith.ceildivsi", "arith.ceildivui")
_DIVISIONS_ON_TRUNK = ("arith.floordivsi", "arith.remsi", "arith.remui")


class Scope:
    """The affine scope around an op."""

    def __init__(self, op: Op) -> None:
        self._op = op
        self._nested: set[Region] = set()
        """The regions between the op and the scope. Whatever is defined outside them is a symbol."""
        while not op.is_top and not op.parent.has_trait("AffineScope"):
            self._nested.add(op.block.region)
            op = op.parent

    def is_symbol(self, value: Value) -> bool:
        return self._traces_back(value, self._symbol_sources)

    def is_dimension(self, value: Value) -> bool:
        return self._traces_back(value, self._dimension_sources)

    def _traces_back(self, value: Value, sources: Callable[[Value], Sequence[Value] | None]) -> bool:
        """`sources` gives the values that must qualify for a value to qualify, or None if it never does."""
        pending, seen = [value], set()
        while pending:
            value = pending.pop()
            if differ(value.type, INDEX):
                return False
            if not self._nested or value.block.region not in self._nested or value in seen:
                continue
            seen.add(value)
            if len(seen) > _MOST_VALUES_TRACED:
                raise Undecided
            if (needed := sources(value)) is None:
                return False
            pending += needed
        return True

    def _symbol_sources(self, value: Value) -> Sequence[Value] | None:
        owner = value.owner
        if owner is None:
            return None
        if owner.has_trait("ConstantLike"):
            return ()
        if owner.name in _DIM_OPS:
            return _size_sources(owner)
        is_traced = owner.name == "affine.apply" or (_is_pure(owner) and not self._op.until(19))
        return owner.operands if is_traced else None

    def _dimension_sources(self, value: Value) -> Sequence[Value] | None:
        owner = value.owner
        if owner is None:
            loop = value.block.region.owner
            is_counter = loop.is_a("affine.parallel") or (
                loop.name == "affine.for" and (value.position == 0 or not self._op.since(21))
            )
            return () if is_counter else None
        if owner.name == "affine.apply" or (owner.name in _INDEX_SPLITS and not self._op.until(20)):
            return owner.operands
        return () if self.is_symbol(value) else None


def _is_pure(op: Op) -> bool:
    if op.name in _DIVISIONS or (op.name in _DIVISIONS_ON_TRUNK and op.since(TRUNK)):
        divisor = op.operands[1].constant
        return isinstance(divisor, IntegerAttr) and divisor.value != 0
    return op.has_trait("ConditionallySpeculatable")


def _size_sources(dim: Op) -> Sequence[Value] | None:
    """What the size that a `dim` op reads depends on."""
    shaped, index = dim.operands
    if shaped.block.region.owner.has_trait("AffineScope"):
        return ()
    maker, position = shaped.owner, index.constant
    if maker is None or not isinstance(position, IntegerAttr):
        return None
    for _ in range(_MOST_VALUES_TRACED):
        if not maker.is_a("memref.cast"):
            break
        shaped = maker.operands[0]
        if (maker := shaped.owner) is None or as_kind(shaped.type, MemRefType).shape is None:
            return None
    else:
        raise Undecided
    if maker.name not in _SIZED_BY_OPERANDS:
        return None
    shape = shape_of(shaped.type)
    if not 0 <= position.value < len(shape):
        return None
    if shape[position.value] is not None:
        return ()
    at = shape[: position.value].count(None)
    return maker.values(_SIZED_BY_OPERANDS[maker.name])[at : at + 1]


def check_identifiers(op: Op, values: Sequence[Value], dims: int) -> Iterator[Problem]:
    """The first `dims` values are dimensions, and the rest symbols."""
    if not values:
        return
    scope = Scope(op)
    for at, value in enumerate(values):
        if at < dims and not scope.is_dimension(value):
            reason = "it is no counter of an affine loop, no symbol and no affine function of those"
            yield op.error(f"operand cannot be used as a dimension id: {reason}", value)
        if at >= dims and not scope.is_symbol(value):
            yield op.error("operand cannot be used as a symbol: it may vary within the affine scope", value)
