"""What the rules of TOSA ops ask about their tensors and constants."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from mlirls.dialects.shared.elements import is_quantized
from mlirls.dialects.shared.restating import with_element, with_shape, with_sizes
from mlirls.dialects.shared.shapes import as_kind, not_inferred, shapes_compatible, show_size
from mlirls.ir.attributes import DenseElementsAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Fix, Problem, Undecided
from mlirls.ir.types import (
    F32,
    DialectType,
    FloatType,
    IndexType,
    IntegerType,
    Shape,
    ShapedType,
    Type,
    element_or_self,
    is_dialect_type,
)
from mlirls.ir.versions import BASE, TRUNK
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
    if not (isinstance(type, DialectType) and is_quantized(type)):
        return type
    storage = as_kind(type.get("storageType"), Type)
    if isinstance(storage, IntegerType) and not type["isSigned"] and op.since(BASE):
        return IntegerType(storage.width, "u")
    return storage


def is_block_scaled(type: Type) -> bool:
    return is_dialect_type(type, "tosa.block_scaled")


def is_integer(type: Type, width: int) -> bool:
    return isinstance(type, IntegerType) and type.width == width


def has_one_scale(type: Type) -> bool:
    """Whether it is uniformly quantized over the whole tensor."""
    return isinstance(type, DialectType) and type.name == "quant.uniform" and not type["scalesShape"]


def shape_rank(op: Op, group: str) -> int:
    """The length of a `!tosa.shape`."""
    return int(as_kind(op.type(group), DialectType)["rank"])


def shape_type(rank: int) -> DialectType:
    return DialectType("tosa.shape", (("rank", rank),), f"!tosa.shape<{rank}>")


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


def constant_integers(op: Op, group: str) -> tuple[int, ...] | None:
    return None if (found := _constant(op, group)) is None else integers_of(found)


def constant_scalar(op: Op, group: str) -> int | float | None:
    found = _constant(op, group)
    first = found.values[0] if found and found.values else None
    return first if isinstance(first, int | float) else None


def check_same_elements(
    op: Op, one: str, other: str = "output", position: int = 0, nouns: str = "input and output", other_position: int = 0
) -> Iterator[Problem]:
    """Types that are quantized along an axis, and other dialects' types, are not compared."""
    types = element_or_self(op.types(one)[position]), element_or_self(op.types(other)[other_position])
    comparable = all(isinstance(type, IntegerType | IndexType | FloatType) or has_one_scale(type) for type in types)
    if comparable and types[0] is not types[1]:
        message = f"expect {nouns} to have same element type, got '{types[0]}' and '{types[1]}'"
        results = [each.name for each in op.definition.results]
        leads = one == op.definition.operands[0].name and position == other_position
        fix = with_element(op, types[0], op.positions(other)[position]) if leads and other in results else None
        yield op.error(message, op.type_part(other), fix=fix)


def check_zero_point_type(op: Op, group: str, point: str) -> Iterator[Problem]:
    type, found = stored(op, group), stored(op, point)
    if is_block_scaled(type) and "conv" in op.name:
        if found is not F32:
            message = f"expect block scaled {group} to have fp32 zero point, got '{type}' and '{found}'"
            yield op.error(message, op.type_part(point))
    elif type is not found:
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


def check_output_shape(op: Op, inferred: Shape) -> Iterator[Problem]:
    if (stated := shape(op, "output")) is not None and not shapes_compatible(stated, inferred):
        message = f"expected output shape {show(stated)} to be compatible with inferred shape {show(inferred)}"
        yield op.error(message, "output", fix=with_shape(op, inferred))


def match_sizes(
    op: Op, name: str, dims: Sequence[str | None], known: dict[str, int], position: int | None = None
) -> Iterator[Problem]:
    """Each named dimension has one size throughout an op. `known` gathers them.

    What follows a `#` tells apart two dimensions that messages call the same.
    """
    found = as_kind(op.types(name)[position or 0], ShapedType).shape or ()
    label = name if position is None else f"{name}[{position}]"
    for at, (dim, size) in enumerate(zip(dims, found, strict=False)):
        if dim and size is not None and known.setdefault(dim, size) != size:
            message = f"expected {dim.partition('#')[0]} of {label} to match size {known[dim]}, got {size}"
            yield op.error(
                message, op.type_part(name), fix=None if position else with_sizes(op, {at: known[dim]}, name)
            )


def counted_from_the_end(op: Op, input: str) -> Fix | None:
    """For a negative axis, which frameworks allow and TOSA does not."""
    axis, rank = op.integer("axis"), tensor(op, input).rank or 0
    is_bare = not op.is_generic and "$axis" in (op.definition.format or "")
    return Fix.replace(op.part("axis"), f"{axis + rank}{'' if is_bare else ' : i32'}") if -rank <= axis < 0 else None


def rank_mismatch(
    op: Op, input: int, output: int, noun: str, before_trunk: str, wanted: Shape | None = None
) -> Problem:
    words = f"input rank ({input}) does not match {noun} rank ({output})"
    return op.error(words if op.since(TRUNK) else before_trunk, "output", fix=with_shape(op, wanted))
