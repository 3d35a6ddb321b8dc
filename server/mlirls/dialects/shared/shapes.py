"""Facts about shapes, element widths and the strides of memrefs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from mlirls.dialects.shared.fixes import (
    results_as,
)
from mlirls.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim
from mlirls.ir.attributes import StridedLayoutAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Fix, Part, Problem, Undecided
from mlirls.ir.types import FloatType, IntegerType, MemRefType, Shape, ShapedType, Type, element_or_self
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

T = TypeVar("T", bound=Type)
Size = int | None
"""None is dynamic."""


def as_kind(type: Type | None, kind: type[T]) -> T:
    """Narrows a type that an ODS constraint has already checked."""
    if not isinstance(type, kind):
        raise Undecided
    return type


def shape_of(type: Type | None) -> Shape:
    """The shape of a type that is known to be ranked."""
    if not isinstance(type, ShapedType) or type.shape is None:
        raise Undecided
    return type.shape


def bit_width(type: Type) -> int | None:
    """Of an integer or a float."""
    return type.width if isinstance(type, IntegerType | FloatType) else None


def sizes_compatible(a: Size, b: Size) -> bool:
    return a is None or b is None or a == b


def shapes_compatible(a: Shape | None, b: Shape | None) -> bool:
    """Whether they may be equal at run time. None is unranked."""
    return a is None or b is None or (len(a) == len(b) and all(map(sizes_compatible, a, b)))


def types_have_compatible_shapes(a: Type, b: Type) -> bool:
    """Two types without a shape are compatible; one with and one without are not."""
    if isinstance(a, ShapedType) and isinstance(b, ShapedType):
        return shapes_compatible(a.shape, b.shape)
    return not isinstance(a, ShapedType) and not isinstance(b, ShapedType)


def broadcast_shapes(a: Shape, b: Shape) -> Shape | None:
    """As in NumPy. None if they cannot be broadcast."""
    sizes: list[Size] = []
    for left, right in zip_longest(reversed(a), reversed(b), fillvalue=1):
        fixed = {size for size in (left, right) if size is not None and size != 1}
        if len(fixed) > 1:
            return None
        sizes.append(fixed.pop() if fixed else 1 if left == right == 1 else None)
    return tuple(reversed(sizes))


def plus(a: Size, b: Size) -> Size:
    return None if a is None or b is None else a + b


def times(a: Size, b: Size) -> Size:
    """Zero times a dynamic size is zero."""
    return 0 if a == 0 or b == 0 else None if a is None or b is None else a * b


def product(sizes: Iterable[Size]) -> Size:
    """None if any is dynamic. It wraps at 64 bits, as in MLIR."""
    total = 1
    for size in sizes:
        if size is None:
            return None
        total = (total * size + (1 << 63)) % (1 << 64) - (1 << 63)
    return total


def show_size(size: Size) -> str:
    return "?" if size is None else str(size)


def is_permutation(numbers: Sequence[int]) -> bool:
    return sorted(numbers) == list(range(len(numbers)))


def dropped_dims(full: Shape, reduced: Shape) -> set[int] | None:
    """The unit dimensions that rank reduction takes from `full` to give `reduced`, or None if it cannot."""
    dropped: set[int] = set()
    for dim, size in enumerate(full):
        kept = dim - len(dropped)
        if kept < len(reduced) and reduced[kept] == size:
            continue
        if size != 1:
            return None
        dropped.add(dim)
    return dropped if len(full) - len(dropped) == len(reduced) else None


def contiguous_strides(shape: Shape) -> Shape:
    """Row-major. Outside a dynamic or empty dimension they are dynamic."""
    strides: list[Size] = []
    running: Size = 1
    for size in reversed(shape):
        strides.append(running)
        running = product((running, size or None))
    return tuple(reversed(strides))


def strides_and_offset(memref: MemRefType) -> StridedLayoutAttr | None:
    """None if the layout is not strided."""
    shape, layout = shape_of(memref), memref.layout
    if layout is None:
        return StridedLayoutAttr(contiguous_strides(shape))
    if isinstance(layout, StridedLayoutAttr):
        return layout
    if not isinstance(layout, AffineMap):
        raise Undecided
    factors: dict[int | None, Size] = {}
    if len(layout.results) != 1 or not _add_factors(layout.results[0], 1, factors):
        return None
    return StridedLayoutAttr(tuple(factors.get(dim, 0) for dim in range(len(shape))), factors.get(None, 0))


def _add_factors(expr: AffineExpr, scale: Size, factors: dict[int | None, Size]) -> bool:
    """Gathers each dimension's factor, and the offset under None. False if the expression is not linear."""
    match expr:
        case Binary("+", left, right):
            return _add_factors(left, scale, factors) and _add_factors(right, scale, factors)
        case Binary("*", left, right):
            term, factor = (right, left) if any(isinstance(part, Dim) for part in right.walk()) else (left, right)
            return _add_factors(term, times(scale, factor.value if isinstance(factor, Constant) else None), factors)
        case Binary():
            return False
        case Dim(position):
            factors[position] = plus(factors.get(position, 0), scale)
        case _:
            amount = times(scale, expr.value if isinstance(expr, Constant) else None)
            factors[None] = plus(factors.get(None, 0), amount)
    return True


def is_identity_layout(memref: MemRefType) -> bool:
    """As in MLIR, `strided<[1]>` counts, but no `strided` of a higher rank."""
    return memref.layout is None or memref.layout is StridedLayoutAttr((1,))


def has_unit_last_stride(memref: MemRefType) -> bool:
    layout = strides_and_offset(memref)
    return layout is not None and layout.strides[-1:] in ((), (1,))


def check_dynamic_size_count(op: Op, type: Type, group: str) -> Iterator[Problem]:
    """An operand for each dynamic dimension."""
    given, needed = len(op.positions(group)), (as_kind(type, ShapedType).shape or ()).count(None)
    if given != needed:
        yield op.error(f"incorrect number of dynamic sizes, has {given}, expected {needed}", group)


def element_mismatch(op: Op, roles: tuple[str, str], one: Type, other: Type, older_words: str) -> str:
    """Trunk words all such faults alike."""
    found, wanted = (f"element type ('{element_or_self(type)}')" for type in (one, other))
    return f"{roles[0]} {found} does not match {roles[1]} {wanted}" if op.since(TRUNK) else older_words


def wrong_result(op: Op, message: str, expected: Type, plain: bool = False) -> Problem:
    """An error on the type of the first result, with the fix that writes `expected` there."""
    place = Part("result_type", 0)
    return op.error(message, place, fix=Fix.replace(place, str(expected)), plain=plain)


def not_inferred(op: Op, *inferred: Type) -> Problem:
    """The error for stated results that are not those which follow from the operands."""
    expected, found = (comma(f"'{type}'" for type in types) for types in (inferred, op.result_types))
    message = f"inferred type(s) {expected} are incompatible with return type(s) of operation {found}"
    return op.error(
        message,
        Part("result_type", 0) if len(inferred) == len(op.result_types) == 1 else None,
        fix=results_as(op, *inferred),
    )


def check_inferred_results(op: Op, inferred: Sequence[Type]) -> Iterator[Problem]:
    if tuple(inferred) != op.result_types:
        yield not_inferred(op, *inferred)


def check_index_count(op: Op, container: str, indices: str, message: str) -> Iterator[Problem]:
    """An index for each dimension. The message may mention `{rank}` and `{count}`."""
    rank, count = len(shape_of(op.type(container))), len(op.positions(indices))
    if rank != count:
        yield op.error(message.format(rank=rank, count=count), indices if count else container)
