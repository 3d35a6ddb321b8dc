"""Lists that mix integers and values, such as `[0, %i, 4]`, and the slices that are made of three of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlirls.dialects.shared import dialect
from mlirls.ir.attributes import DYNAMIC, DenseArrayAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import I1, I64, Shape, ShapedType
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op

_THIRD_ARGUMENT = re.compile(r"custom<DynamicIndexList>\s*\(\s*\$\w+\s*,\s*\$\w+\s*,\s*(\$|type)").search
_SLICE_PARTS = ("offset", "size", "stride")
_SLICING_DIALECTS = ("memref", "tensor")


class IndexList(NamedTuple):
    values: list[Use]
    static: DenseArrayAttr
    """`DYNAMIC` stands where a value was written."""
    scalable: DenseArrayAttr


def read_index_list(p: OpParser, opener: str = "[") -> IndexList:
    """`[1, %a, [4]]`, where the inner brackets mark a scalable size."""
    start = p.position
    values: list[Use] = []

    def item() -> tuple[int, int]:
        is_scalable = p.accept("[")
        if p.at("%"):
            values.append(p.operand())
            number = DYNAMIC
        elif p.at("-") or p.peek()[:1].isdigit() or p.sees("true") or p.sees("false"):
            number = wrapped(p.integer())
        else:
            p.fail("expected SSA value or integer")
        if is_scalable:
            p.expect("]")
        return number, int(is_scalable)

    items = p.enclosed(opener, item)
    static = DenseArrayAttr(I64, tuple(number for number, _ in items))
    p.mark("value", start, static)
    return IndexList(values, static, DenseArrayAttr(I1, tuple(flag for _, flag in items)))


@dialect.directive("DynamicIndexList")
def dynamic_index_list(p: OpParser, *strings: str) -> tuple[object, ...]:
    """The strings stand for the values' types and the delimiter, which is only ever given to choose parentheses."""
    third = _THIRD_ARGUMENT(p.definition.format or "")
    if third and third[1] == "type":
        raise Unreadable
    found = read_index_list(p, "(" if len(strings) > 1 else "[")
    return found if third else found[:2]


def wrapped(number: int) -> int:
    """As a signed 64-bit integer."""
    return (number - DYNAMIC) % (1 << 64) + DYNAMIC


def static_values(op: Op, attribute: str) -> Shape:
    """The static half of a mixed list, with None where a value stands."""
    return tuple(None if number == DYNAMIC else number for number in op.integers(attribute))


def check_index_list(op: Op, noun: str, count: int, attribute: str, group: str) -> Iterator[Problem]:
    """The list has `count` entries, and an operand for each dynamic one."""
    entries = static_values(op, attribute)
    if len(entries) != count:
        yield op.error(f"expected {count} {noun} values, got {len(entries)}", attribute, plain=True)
    elif entries.count(None) != len(op.positions(group)):
        yield op.error(f"expected {entries.count(None)} dynamic {noun} values", attribute, plain=True)


def check_offsets_sizes_strides(op: Op, ranks: Sequence[int]) -> Iterator[Problem]:
    """For an op with `offsets`, `static_offsets` and so on, whose three lists must have the lengths `ranks`."""
    offsets, sizes, strides = lists = [static_values(op, f"static_{noun}s") for noun in _SLICE_PARTS]
    for noun, entries in zip(_SLICE_PARTS, lists, strict=True):
        if (given := len(op.positions(f"{noun}s"))) != entries.count(None):
            yield op.error(
                f"expected the number of '{noun}s' to match the number of dynamic entries in 'static_{noun}s' "
                f"({given} vs {entries.count(None)})",
                f"static_{noun}s",
                plain=True,
            )
    consequence = "so the rank of the result type is well-formed."
    if len(offsets) != len(sizes) and not len(offsets) == ranks[0] == 1:
        message = f"expected mixed offsets rank to match mixed sizes rank ({len(offsets)} vs {len(sizes)})"
        yield op.error(f"{message} {consequence}", "static_offsets", plain=True)
    if len(sizes) != len(strides):
        message = f"expected mixed sizes rank to match mixed strides rank ({len(sizes)} vs {len(strides)})"
        yield op.error(f"{message} {consequence}", "static_strides", plain=True)
    for noun, rank in zip(_SLICE_PARTS, ranks, strict=True):
        yield from check_index_list(op, noun, rank, f"static_{noun}s", f"{noun}s")
    for name, entries in (("offsets", offsets), ("sizes", sizes)):
        for entry in entries:
            if entry is not None and entry < 0:
                yield op.error(f"expected {name} to be non-negative, but got {entry}", f"static_{name}", plain=True)


@dialect.trait_rule("OffsetSizeAndStrideOpInterface", foreign=True)
def slice_lists_fit_the_rank(op: Op) -> Iterator[Problem]:
    """A slice has an offset, a size and a stride for each dimension, and an operand for each dynamic one. No offset or
    size is negative.
    """
    if op.definition.dialect not in _SLICING_DIALECTS:
        return
    if not isinstance(source := op.type("source"), ShapedType) and not source.is_foreign:
        # Wrong segment sizes can put an index there, past the ODS constraint.
        yield op.error(f"expected a shaped source, but got '{source}'", "operandSegmentSizes")
    is_cast = op.name == "memref.reinterpret_cast"
    whole = op.result_type if is_cast else op.type("dest" if "dest" in op.definition.groups else "source")
    if isinstance(whole, ShapedType) and whole.rank is not None:
        yield from check_offsets_sizes_strides(op, (1 if is_cast else whole.rank, whole.rank, whole.rank))


def check_slice_in_bounds(op: Op, shape: Shape) -> Iterator[Problem]:
    lists = (static_values(op, f"static_{noun}s") for noun in _SLICE_PARTS)
    for dim, (extent, offset, size, stride) in enumerate(zip(shape, *lists, strict=False)):
        if extent is None or offset is None:
            continue
        if offset >= extent and op.since(21):
            yield op.error(f"offset {dim} is out-of-bounds: {offset} >= {extent}", "static_offsets", plain=True)
        if size is None or stride is None:
            continue
        if (last := wrapped(offset + (size - 1) * stride)) >= extent and op.since(21):
            message = f"slice along dimension {dim} runs out-of-bounds: {last} >= {extent}"
            yield op.error(message, "static_sizes", plain=True)
