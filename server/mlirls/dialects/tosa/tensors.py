"""What the rules of TOSA ops ask about their tensors and constants."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mlirls.dialects.shared.shapes import as_kind, not_inferred, shapes_compatible, show_size
from mlirls.ir.attributes import DenseElementsAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import DialectType, FloatType, IndexType, IntegerType, Shape, ShapedType, Type, element_or_self
from mlirls.verify.view import Op, integers_of


def tensor(op: Op, group: str) -> ShapedType:
    return as_kind(op.type(group), ShapedType)


def shape(op: Op, group: str) -> Shape | None:
    return tensor(op, group).shape


def sizes(op: Op, group: str, rank: int) -> Shape:
    """The shape of a tensor whose rank ODS fixes: all dynamic if it is unranked."""
    found = shape(op, group)
    return (None,) * rank if found is None else found


def element(op: Op, group: str) -> Type:
    return element_or_self(op.type(group))


def stored(op: Op, group: str) -> Type:
    """The element type, or the integer that stores a quantized one."""
    type = element(op, group)
    if not (isinstance(type, DialectType) and type.name.startswith("quant.")):
        return type
    storage = as_kind(type.get("storageType"), IntegerType)
    return storage if type["isSigned"] else IntegerType(storage.width, "u")


def is_integer(type: Type, width: int) -> bool:
    return isinstance(type, IntegerType) and type.width == width


def has_one_scale(type: Type) -> bool:
    """Whether it is uniformly quantized over the whole tensor."""
    return isinstance(type, DialectType) and type.name == "quant.uniform" and not type["scalesShape"]


def shape_rank(op: Op, group: str) -> int:
    """The length of a `!tosa.shape`."""
    return int(as_kind(op.type(group), DialectType)["rank"])


def show(dims: Iterable[int | None]) -> str:
    return comma(map(show_size, dims))


def _constant(op: Op, group: str) -> DenseElementsAttr | None:
    try:
        owner = op.value(group).owner
        if owner is None or not owner.has_trait("ConstantLike"):
            return None
        return owner.get("values", DenseElementsAttr) or owner.get("value", DenseElementsAttr)
    except Undecided:
        return None


def constant_shape(op: Op, group: str) -> tuple[int, ...] | None:
    """The numbers of a `!tosa.shape` operand, if a constant gives it as many as its type says."""
    found = _constant(op, group)
    if found is None or found.type.element_count not in (shape_rank(op, group), shape_rank(op, group) or 1):
        return None
    return integers_of(found)


def constant_scalar(op: Op, group: str) -> int | float | None:
    found = _constant(op, group)
    first = found.values[0] if found and found.values else None
    return first if isinstance(first, int | float) else None


def check_same_elements(
    op: Op, one: str, other: str = "output", position: int = 0, nouns: str = "input and output"
) -> Iterator[Problem]:
    """Types that are quantized along an axis, and other dialects' types, are not compared."""
    types = element_or_self(op.types(one)[position]), element(op, other)
    comparable = all(isinstance(type, IntegerType | IndexType | FloatType) or has_one_scale(type) for type in types)
    if comparable and types[0] is not types[1]:
        message = f"expect {nouns} to have same element type, got '{types[0]}' and '{types[1]}'"
        yield op.error(message, op.type_part(other))


def check_zero_point_type(op: Op, group: str, point: str) -> Iterator[Problem]:
    if (type := stored(op, group)) is not (found := stored(op, point)):
        message = f"expect both {group} and its zero point are the same element type, got '{type}' and '{found}'"
        yield op.error(message, op.type_part(point))


def check_zero_points(op: Op, *points: str) -> Iterator[Problem]:
    for point in points:
        if not is_integer(element(op, point), 8) and constant_scalar(op, point):
            yield op.error(f"{point.removesuffix('_zp')} zero point must be zero for non-int8 integer types", point)


def check_inferred(op: Op, inferred: ShapedType) -> Iterator[Problem]:
    stated = as_kind(op.result_type, ShapedType)
    if inferred.element is not stated.element or not shapes_compatible(inferred.shape, stated.shape):
        yield not_inferred(op, inferred)
