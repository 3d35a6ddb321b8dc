"""MLIR's native traits on the types of an op's operands and results."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from mlirls.catalog.predicates.functions import class_of, element_or_self, has_rank, shape
from mlirls.catalog.predicates.kinds import is_kind
from mlirls.ir.attributes import DYNAMIC
from mlirls.ir.problems import NAME, Part
from mlirls.ir.types import TensorType, Type, VectorType


class Typed(NamedTuple):
    """An operand or a result."""

    type: Type
    at: Part


Values = Sequence[Typed]
Faults = Iterator[tuple[str, Part]]
Trait = Callable[[Values, Values], Faults]


def _is_shaped(type: Type) -> bool:
    return is_kind(type, ":ShapedType")


def _ranked(values: Values) -> list[tuple[tuple[int, ...], Part]]:
    return [(shape(type), at) for type, at in values if _is_shaped(type) and has_rank(type)]


def _sizes_fit(left: Sequence[int], right: Sequence[int]) -> bool:
    return len(left) == len(right) and all(a == b or DYNAMIC in (a, b) for a, b in zip(left, right, strict=True))


def _shapes_fit(left: Type, right: Type) -> bool:
    if not (_is_shaped(left) and _is_shaped(right)):
        return _is_shaped(left) == _is_shaped(right)
    return not (has_rank(left) and has_rank(right)) or _sizes_fit(shape(left), shape(right))


def _misfits(values: Values) -> Iterator[Part]:
    """The values whose shapes cannot be that of an earlier one."""
    distinct = list({value.type: value for value in reversed(values)}.values())
    distinct.sort(key=values.index)
    for position, (type, at) in enumerate(distinct):
        if not all(
            _shapes_fit(earlier, type) and is_kind(earlier, "scalable_vector") == is_kind(type, "scalable_vector")
            for earlier, _ in distinct[:position]
        ):
            yield at


def _needs(operands: Values, results: Values | None = None) -> Faults:
    if not operands:
        yield "expected 1 or more operands, but found 0", NAME
    if results is not None and not results:
        yield "expected 1 or more results", NAME


def _same_type_operands(operands: Values, results: Values) -> Faults:
    for type, at in operands:
        if type is not operands[0].type:
            yield "requires all operands to have the same type", at


def _same_type(operands: Values, results: Values) -> Faults:
    yield from _needs(operands, results)
    wanted = results[0].type
    encoding = wanted.encoding if isinstance(wanted, TensorType) else None
    for type, at in (*results, *operands):
        if type is wanted:
            continue
        at = results[0].at if all(other is type for other, _ in operands) else at
        if element_or_self(type) is not element_or_self(wanted) or not _shapes_fit(type, wanted):
            yield "requires the same type for all operands and results", at
        if encoding and isinstance(type, TensorType) and type.encoding is not encoding:
            yield "requires the same encoding for all operands and results", at


def _same_operand_shape(operands: Values, results: Values) -> Faults:
    yield from _needs(operands)
    yield from (("requires the same shape for all operands", at) for at in _misfits(operands))


def _same_shape(operands: Values, results: Values) -> Faults:
    yield from _needs(operands, results)
    yield from (("requires the same shape for all operands and results", at) for at in _misfits([*operands, *results]))


def _other_elements(values: Values) -> Iterator[Part]:
    first = values[0].type
    return (at for type, at in values if type is not first and element_or_self(type) is not element_or_self(first))


def _same_operand_element(operands: Values, results: Values) -> Faults:
    yield from _needs(operands)
    yield from (("requires the same element type for all operands", at) for at in _other_elements(operands))


def _same_element(operands: Values, results: Values) -> Faults:
    yield from _needs(operands, results)
    for at in _other_elements([*operands, *results]):
        yield "requires the same element type for all operands and results", at


def _same_rank(operands: Values, results: Values) -> Faults:
    yield from _needs(operands)
    if not (inputs := _ranked(operands)):
        return
    rank = len(inputs[0][0])
    yield from (("operands don't have matching ranks", at) for sizes, at in inputs if len(sizes) != rank)
    for sizes, at in _ranked(results):
        if len(sizes) != rank:
            yield "result type has different rank than operands", at


def _elementwise(operands: Values, results: Values) -> Faults:
    inputs, outputs = (
        [value for value in side if isinstance(value.type, VectorType | TensorType)] for side in (operands, results)
    )
    if not inputs:
        for _, at in outputs:
            yield "if a result is non-scalar, then at least one operand must be non-scalar", at
        return
    if not outputs:
        at = results[0].at if results else NAME
        yield "if an operand is non-scalar, then there must be at least one non-scalar result", at
    for result in results:
        if result not in outputs:
            yield "if an operand is non-scalar, then all results must be non-scalar", result.at
    other_classes = (at for type, at in (*inputs, *outputs) if class_of(type) != class_of(inputs[0].type))
    for at in (*other_classes, *_misfits([*inputs, *outputs])):
        yield "all non-scalar operands/results must have the same shape and base type", at


def _broadcast(left: Sequence[int], right: Sequence[int]) -> list[int] | None:
    sizes = []
    for pair in zip_longest(reversed(left), reversed(right), fillvalue=1):
        fixed = set(pair) - {1, DYNAMIC}
        if len(fixed) > 1:
            return None
        sizes.append(max(fixed) if fixed and (DYNAMIC not in pair or max(fixed) > 1) else min(pair))
    return sizes[::-1]


def _shape_text(sizes: Sequence[int]) -> str:
    return f"'{'x'.join('?' if size == DYNAMIC else str(size) for size in sizes)}'"


def _broadcastable(operands: Values, results: Values) -> Faults:
    vectors = [at for type, at in (*operands, *results) if isinstance(type, VectorType)]
    if vectors and any(isinstance(type, TensorType) for type, _ in (*operands, *results)):
        yield "cannot broadcast vector with tensor", vectors[0]
    inputs = _ranked(operands)
    common: list[int] = []
    for sizes, at in inputs:
        if (wider := _broadcast(common, sizes)) is None:
            yield "operands don't have broadcast-compatible shapes", at
            return
        common = wider
    for sizes, at in _ranked(results) if inputs else ():
        if not _sizes_fit(common, sizes[max(0, len(sizes) - len(common)) :]):
            broadcast = f"broadcasted operands's shapes {_shape_text(common)}"
            yield f"result type {_shape_text(sizes)} not broadcast compatible with {broadcast}", at


def _elements_are(on_results: bool, words: str, *kinds: str) -> Trait:
    def check(operands: Values, results: Values) -> Faults:
        for type, at in results if on_results else operands:
            while isinstance(type, VectorType | TensorType):
                type = type.element
            if not is_kind(type, *kinds):
                yield words, at

    return check


AGREEMENTS: dict[str, Trait] = {
    "SameTypeOperands": _same_type_operands,
    "SameOperandsAndResultType": _same_type,
    "SameOperandsShape": _same_operand_shape,
    "SameOperandsAndResultShape": _same_shape,
    "SameOperandsElementType": _same_operand_element,
    "SameOperandsAndResultElementType": _same_element,
    "SameOperandsAndResultRank": _same_rank,
    "Elementwise": _elementwise,
    "ResultsBroadcastableShape": _broadcastable,
}
"""These hold when an op has operands and results, all of one type."""
TRAITS: dict[str, Trait] = {
    **AGREEMENTS,
    "ResultsAreBoolLike": _elements_are(True, "requires a bool result type", "int1"),
    "ResultsAreFloatLike": _elements_are(True, "requires a floating point type", ":FloatType"),
    "ResultsAreSignlessIntegerLike": _elements_are(True, "requires an integer or index type", "signless", "index"),
    "OperandsAreFloatLike": _elements_are(False, "requires a float type", ":FloatType"),
    "OperandsAreSignlessIntegerLike": _elements_are(False, "requires an integer or index type", "signless", "index"),
}
"""Each yields MLIR's words for its faults. Only the first is asked for, so a later one may assume there was none."""
