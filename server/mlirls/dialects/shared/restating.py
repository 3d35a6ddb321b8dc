"""Fixes that restate the type of a result.

They give None for an operand, whose type its definition decides, and where nothing would change.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mlirls.dialects.shared.fixes import results_as
from mlirls.ir.problems import Fix, Part
from mlirls.ir.types import MemRefType, Shape, TensorType, Type
from mlirls.verify.view import Op

Place = str | int
"""A group by its name, or a result by its position."""


def _stated(op: Op, at: Place) -> tuple[Part, Type | None]:
    part = op.type_part(at) if isinstance(at, str) else Part("result_type", at)
    return part, op.result_types[int(part.key)] if part.kind == "result_type" else None


def with_type(op: Op, type: Type | None, at: Place = 0) -> Fix | None:
    part, stated = _stated(op, at)
    return Fix.replace(part, str(type)) if stated and type and not type.is_foreign and type is not stated else None


def with_types(op: Op, types: Sequence[Type]) -> Fix | None:
    """For all results, if there are as many."""
    return None if any(type.is_foreign for type in types) else results_as(op, *types)


def with_element(op: Op, element: Type, at: Place = 0) -> Fix | None:
    _, stated = _stated(op, at)
    if element.is_foreign:
        return None
    return with_type(
        op, replace(stated, element=element) if isinstance(stated, TensorType | MemRefType) else element, at
    )


def with_shape(op: Op, shape: Shape | None, at: Place = 0) -> Fix | None:
    _, stated = _stated(op, at)
    if not isinstance(stated, TensorType) or shape is None or any(size and size < 0 for size in shape):
        return None
    if stated.encoding and stated.rank != len(shape):
        return None
    return with_type(op, replace(stated, shape=shape), at)


def with_sizes(op: Op, sizes: Mapping[int, int | None], at: Place = 0) -> Fix | None:
    """Only these dimensions change, and a dynamic one stays so."""
    _, stated = _stated(op, at)
    if not isinstance(stated, TensorType) or stated.shape is None:
        return None
    shape = tuple(None if size is None else sizes.get(dim, size) for dim, size in enumerate(stated.shape))
    return with_shape(op, shape, at)
