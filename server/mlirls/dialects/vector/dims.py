"""A vector's dimensions, each with whether it scales."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mlirls.dialects.shared.shapes import as_kind
from mlirls.ir.types import Type, VectorType
from mlirls.verify.view import Op


class Extent(NamedTuple):
    size: int
    scales: bool

    def __str__(self) -> str:
        return f"[{self.size}]" if self.scales else str(self.size)


def extents(type: Type) -> list[Extent]:
    """None for a scalar."""
    return list(map(Extent, type.shape, type.scalable)) if isinstance(type, VectorType) else []


def vector_of(dims: Sequence[Extent], element: Type) -> VectorType:
    return VectorType(tuple(dim.size for dim in dims), element, tuple(dim.scales for dim in dims))


def vector_or_scalar(dims: Sequence[Extent], element: Type) -> Type:
    return vector_of(dims, element) if dims else element


def source_and_result(op: Op) -> tuple[VectorType, VectorType]:
    return as_kind(op.operand_types[0], VectorType), as_kind(op.result_type, VectorType)
