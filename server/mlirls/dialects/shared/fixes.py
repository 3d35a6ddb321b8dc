"""The fixes that rules of many dialects offer.

None changes an operand's type: that is set where the value is defined, so the edit would only move the error.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from mlirls.ir.attributes import DenseArrayAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import NAME, Edit, Fix, Part
from mlirls.ir.types import MemRefType, Shape, TensorType, Type, VectorType
from mlirls.verify.view import Op


def results_as(op: Op, *types: Type) -> Fix | None:
    """Rewrites the result types that differ. None if the op has another number of them."""
    if len(types) != len(op.result_types):
        return None
    pairs = enumerate(zip(op.result_types, types, strict=True))
    edits = tuple(Edit(Part("result_type", at), str(new)) for at, (old, new) in pairs if old is not new)
    return Fix("Change to " + comma(f"'{edit.text}'" for edit in edits), edits) if edits else None


def with_element(type: Type, element: Type) -> Type:
    """A scalar is its own element."""
    if isinstance(type, MemRefType):
        return MemRefType(type.shape, element, type.layout, type.space)
    if isinstance(type, TensorType):
        return TensorType(type.shape, element, type.encoding)
    return VectorType(type.shape, element, type.scalable) if isinstance(type, VectorType) else element


def result_element_as(op: Op, element: Type) -> Fix | None:
    return results_as(op, with_element(op.result_type, element)) if op.result_types else None


def result_shape_as(op: Op, shape: Shape | None) -> Fix | None:
    """For a tensor, or a memref whose layout does not depend on its shape."""
    result = op.result_type
    if isinstance(result, MemRefType) and result.layout is None:
        return results_as(op, MemRefType(shape, result.element, None, result.space))
    if isinstance(result, TensorType) and result.encoding is None:
        return results_as(op, TensorType(shape, result.element))
    return None


def integers_as(op: Op, attribute: str, numbers: Iterable[int]) -> Fix | None:
    """For an array that the custom form writes as `[1, 2]`."""
    old, new = op.attr(attribute), tuple(numbers)
    if new == op.integers(attribute):
        return None
    text = f"[{comma(map(str, new))}]"
    if op.is_generic and isinstance(old, DenseArrayAttr):
        text = str(DenseArrayAttr(old.element, new))
    return Fix.replace(Part("attribute", attribute), text)


def permutation_between(op: Op, source: Shape, target: Shape) -> Fix | None:
    """Sets `permutation`, if the sizes tell the dimensions apart."""
    if len(set(source)) != len(source) or Counter(source) != Counter(target):
        return None
    return integers_as(op, "permutation", map(source.index, target))


def dimensions_between(op: Op, full: Shape, kept: Shape, attribute: str = "dimensions") -> Fix | None:
    """Lists the dimensions that only `full` has, if the sizes tell which they are."""
    if tuple(size for size in full if size in kept) != kept:
        return None
    return integers_as(op, attribute, (dim for dim, size in enumerate(full) if size not in kept))


def keyword_as(op: Op, attribute: str, keyword: str | None) -> Fix | None:
    """The generic form spells an enum's case in another way."""
    return Fix.replace(Part("attribute", attribute), keyword) if keyword and not op.is_generic else None


def op_as(op: Op, name: str) -> Fix | None:
    """For an op that is written like this one, as long as no attribute is: it may not have the same."""
    return None if op.attributes else Fix.replace(NAME, name)
