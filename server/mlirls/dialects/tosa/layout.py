"""The TOSA ops that move elements about."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator

from mlirls.dialects.shared.restating import with_shape, with_sizes
from mlirls.dialects.shared.shapes import as_kind, is_permutation, sizes_compatible, times
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.arithmetic import check_axis
from mlirls.dialects.tosa.tensors import (
    check_inferred,
    check_same_elements,
    constant_scalar,
    constant_shape,
    counted_from_the_end,
    element,
    is_block_scaled,
    match_sizes,
    rank_mismatch,
    shape,
    shape_rank,
    sizes,
    tensor,
)
from mlirls.ir.attributes import DYNAMIC
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import Shape, ShapedType, TensorType
from mlirls.ir.versions import BASE
from mlirls.verify.view import Op

_UNKNOWN_SIZE = -1
# The dimensions of each tensor, by letter. A letter has one size throughout the op.
_DIMENSIONS = {
    "tosa.gather": {"values": "NKC", "indices": "NW", "output": "NWC"},
    "tosa.scatter": {"values_in": "NKC", "indices": "NW", "input": "NWC", "values_out": "NKC"},
}


@dialect.rule("tosa.pad", "tosa.slice", "tosa.tile", "tosa.reshape", "tosa.reverse", since=21)
def elements_are_kept(op: Op) -> Iterator[Problem]:
    """The output has the input's element type."""
    yield from check_same_elements(op, "input1")


@dialect.rule("tosa.concat", since=21)
def parts_differ_only_along_the_axis(op: Op) -> Iterator[Problem]:
    """There is at least one part, and the parts and the output have one element type and one rank.

    The parts differ only in their sizes along the axis, which add up to the output's.
    """
    parts, axis = [as_kind(type, ShapedType) for type in op.operand_types], op.integer("axis")
    if not parts:
        yield op.error("expect at least one input")
    for at in range(len(parts)):
        yield from check_same_elements(op, "input1", position=at)
    shapes = [part.shape for part in parts if part.shape is not None]
    if axis < 0 or (shapes and axis >= len(shapes[0])):
        message = f"expect axis to be within range 0 < axis < rank(input1[firstRankedTensorIdx]), got {axis}"
        yield op.error(message, "axis", fix=counted_from_the_end(op, "input1"))
    if len(shapes) == len(parts):
        yield from _check_ranked_parts(op, shapes, axis)


@dialect.rule("tosa.concat")
def parts_give_the_result_type(op: Op) -> Iterator[Problem]:
    """The result has the parts' sizes, added up along the axis."""
    parts, axis = [as_kind(type, ShapedType) for type in op.operand_types], op.integer("axis")
    shapes = [part.shape for part in parts if part.shape is not None]
    if shapes and all(0 <= axis < len(each) == len(shapes[0]) for each in shapes):
        joined = []
        for dim, column in enumerate(zip(*shapes, strict=True)):
            known = [size for size in column if size is not None]
            if dim != axis and len(set(known)) > 1:
                yield op.error(
                    f"Cannot concat tensors with different sizes on the non-axis dimension {dim}", plain=True
                )
            joined.append(next(iter(known), None) if dim != axis else sum(known) if len(known) == len(parts) else None)
        yield from check_inferred(op, TensorType(tuple(joined), parts[0].element))


def _check_ranked_parts(op: Op, shapes: list[Shape], axis: int) -> Iterator[Problem]:
    first, output = shapes[0], shape(op, "output")
    for at, other in enumerate(shapes):
        place, pair = Part("operand_type", at), f"on operands 0 and {at}"
        if len(other) != len(first):
            message = f"expect all operands to have the same rank, but got {len(first)} vs {len(other)} {pair}"
            yield op.error(message, place)
        for dim, (one, size) in enumerate(zip(first, other, strict=True)):
            if dim != axis and not sizes_compatible(one, size):
                message = "expect all operand shapes to have the same sizes on non-axis dimensions"
                yield op.error(f"{message}, but got {size} vs {one} at index {dim} {pair}", place)
    if output is None:
        return
    lengths = [length for each in shapes if (length := each[axis]) is not None]
    joined = (*first[:axis], sum(lengths) if len(lengths) == len(shapes) else None, *first[axis + 1 :])
    if len(output) != len(first):
        if not op.since(BASE):
            return
        yield op.error(
            f"expect output rank to match inputs rank, got {len(output)} vs {len(first)}",
            "output",
            fix=with_shape(op, joined),
        )
    if len(lengths) == len(shapes) and output[axis] not in (None, sum(lengths)):
        message = "requires sum of axis dimensions of input1 equal to output axis dimension"
        yield op.error(f"{message}, got {sum(lengths)} and {output[axis]}", "output", fix=with_shape(op, joined))


def padded_shape(op: Op) -> Shape | None:
    input, padding = shape(op, "input1"), constant_shape(op, "padding")
    if input is None or padding is None or len(padding) != 2 * len(input):
        return None
    return tuple(
        None if size is None or min(before, after) < 0 else size + before + after
        for size, before, after in zip(input, padding[::2], padding[1::2], strict=True)
    )


def _as_shape(numbers: tuple[int, ...] | None) -> Shape | None:
    return numbers and tuple(None if size in (_UNKNOWN_SIZE, DYNAMIC) else size for size in numbers)


@dialect.rule("tosa.pad", since=21)
def padding_has_the_inputs_rank(op: Op) -> Iterator[Problem]:
    """The output has the input's rank and the element type of `pad_const`, and the padding has two numbers for each
    dimension.
    """
    yield from check_same_elements(op, "pad_const")
    input, output = shape(op, "input1"), shape(op, "output")
    if input is None or output is None:
        return
    if len(input) != len(output):
        message = (
            f"expect same input and output tensor rank, but got inputRank: {len(input)}, outputRank: {len(output)}"
        )
        yield rank_mismatch(op, len(input), len(output), "output", message, padded_shape(op))
    if (padding := constant_shape(op, "padding")) is None:
        return
    if len(padding) != 2 * len(input):
        message = f"padding tensor must have {len(input)} * 2 = {2 * len(input)} elements, but got {len(padding)}"
        yield op.error(message, "padding")


@dialect.rule("tosa.pad", since=21, until=BASE)
def padding_gives_the_output(op: Op) -> Iterator[Problem]:
    """Each size of the output is the input's plus its padding."""
    input, output, padding = shape(op, "input1"), shape(op, "output"), constant_shape(op, "padding")
    if input is None or output is None or padding is None:
        return
    for dim, (size, stated, before, after) in enumerate(zip(input, output, padding[::2], padding[1::2], strict=True)):
        if min(before, after) < _UNKNOWN_SIZE:
            message = (
                f"invalid padding values at dimension {dim}: values must be non-negative or -1 for dynamic padding"
            )
            yield op.error(f"{message}, got [{before}, {after}]", "padding")
        if size is not None and stated not in (None, total := size + before + after):
            message = f"mismatch in output shape at dimension {dim}: expected {size} + {before} + {after} = {total}"
            yield op.error(f"{message}, but got {stated}", "output", fix=with_shape(op, padded_shape(op)))


@dialect.rule("tosa.slice", since=21)
def slice_has_the_inputs_rank(op: Op) -> Iterator[Problem]:
    """The output has the input's rank, and `start` and `size` have a number for each dimension."""
    rank, output = tensor(op, "input1").rank, tensor(op, "output").rank
    if rank is None:
        return
    if output not in (None, rank):
        fix = with_shape(op, _as_shape(constant_shape(op, "size"))) if shape_rank(op, "size") == rank else None
        yield op.error(f"expect input1 and output to have the same ranks, got {rank} and {output}", "output", fix=fix)
    for name in ("start", "size"):
        if shape_rank(op, name) != rank:
            yield op.error(f"length of {name} is not equal to rank of input shape", op.type_part(name))


@dialect.rule("tosa.tile", since=20)
def each_dimension_has_a_multiple(op: Op) -> Iterator[Problem]:
    """The output has the input's rank, and each dimension has a multiple that is positive, or -1 if it is unknown."""
    input, output, count = tensor(op, "input1").rank, tensor(op, "output").rank, shape_rank(op, "multiples")
    if input not in (None, count):
        yield op.error(f"expect 'multiples' to have rank {input} but got {count}.", op.type_part("multiples"))
    if output is not None and output != count:
        if input is not None:
            multiples = _as_shape(constant_shape(op, "multiples"))
            tiled = multiples and tuple(map(times, sizes(op, "input1", input), multiples))
            yield rank_mismatch(op, input, output, "output", "expect same input and output tensor rank.", tiled)
        yield op.error(f"expect 'multiples' array to have length {output} but got {count}.", op.type_part("multiples"))
    if any(multiple <= 0 and multiple != _UNKNOWN_SIZE for multiple in constant_shape(op, "multiples") or ()):
        yield op.error("expect element of 'multiples' to be positive integer or -1.", "multiples")


@dialect.rule("tosa.reshape", since=21)
def new_shape_holds_the_elements(op: Op) -> Iterator[Problem]:
    """The new shape is the result's and has as many elements as the input.

    At most one of its sizes is -1, for what is left.
    """
    if (target := constant_shape(op, "shape")) is not None:
        yield from check_new_shape(op, target, "shape")


def check_new_shape(op: Op, target: tuple[int, ...], at: str) -> Iterator[Problem]:
    output = tensor(op, "output")
    if target.count(_UNKNOWN_SIZE) > 1:
        yield op.error("expected at most one target dimension to be -1", at)
    if output.shape is None:
        return
    if len(target) != len(output.shape):
        yield op.error("new shape does not match result rank", "output", fix=with_shape(op, _as_shape(target)))
    for size, stated in zip(target, output.shape, strict=True):
        if size not in (_UNKNOWN_SIZE, DYNAMIC) and stated not in (None, size):
            yield op.error(
                "new shape is inconsistent with result shape", "output", fix=with_shape(op, _as_shape(target))
            )
        if DYNAMIC < size < _UNKNOWN_SIZE:
            yield op.error(f"new shape has invalid tensor dimension size {size}", at)
    if (count := tensor(op, "input1").element_count) is None:
        return
    if output.element_count not in (None, count):
        yield op.error(f"cannot reshape {count} elements into {output.element_count}", "output")
    fixed = math.prod(size for size in target if size > 0)
    if op.since(20) and (fixed > count or (fixed < count and min(target, default=1) > 0)):
        yield op.error(f"cannot reshape {count} elements into {fixed}", at)


@dialect.rule("tosa.reshape", since=21)
def reshaping_keeps_any_element_type(op: Op) -> Iterator[Problem]:
    """The result has exactly the input's element type, even one that is quantized along an axis."""
    yield from check_inferred(op, TensorType(shape(op, "output"), element(op, "input1")))


@dialect.rule("tosa.reverse")
def reversed_axis_exists(op: Op) -> Iterator[Problem]:
    """The axis is one of the input's, and the output has the same rank."""
    if op.integer("axis") < 0:
        yield op.error("expected non-negative reverse axis", "axis", fix=counted_from_the_end(op, "input1"))
    yield from check_axis(op, "reverse", "input1", shape(op, "input1"))


def as_permuted(op: Op, order: tuple[int, ...] | None) -> Fix | None:
    input = shape(op, "input1")
    if input is None or order is None or len(order) != len(input) or not is_permutation(order):
        return None
    return with_shape(op, tuple(input[source] for source in order))


@dialect.rule("tosa.transpose", since=21)
def output_is_the_permuted_input(op: Op) -> Iterator[Problem]:
    """`perms` names each dimension of the input once, and the output has the input's sizes in that order."""
    input, output, order = tensor(op, "input1"), tensor(op, "output"), op.integers("perms")
    for side, rank in (("input", input.rank), ("output", output.rank)):
        if rank not in (None, len(order)):
            if side == "output" and input.rank is not None:
                yield op.error(
                    "expected input tensor rank to equal result tensor rank", "output", fix=as_permuted(op, order)
                )
            yield op.error(
                f"expected perms attribute to have size {rank} ({side} rank) but got size {len(order)}", "perms"
            )
    if not is_permutation(order):
        yield op.error("expected valid permutation indices", "perms")
    if is_block_scaled(input.element) and order[-1] != len(order) - 1:
        yield op.error("expected no-op permutation on innermost dimension for block scaled input", "perms")
    if not sizes_compatible(input.element_count, output.element_count):
        got = f"got {input.element_count} and {output.element_count}"
        yield op.error(
            f"expected input1 and output to have same numbers of elements, {got}", "output", fix=as_permuted(op, order)
        )
    yield from check_permuted_sizes(op, order)


def check_permuted_sizes(op: Op, order: tuple[int, ...]) -> Iterator[Problem]:
    input, output = shape(op, "input1"), shape(op, "output")
    for dim, source in enumerate(order):
        if input and output and not sizes_compatible(size := input[source], output[dim]):
            yield op.error(
                f"expected output tensor dim {dim} to match input dim {source} with value of {size}",
                "output",
                fix=as_permuted(op, order),
            )


@dialect.rule(*_DIMENSIONS, since=21)
def indexed_dimensions_agree(op: Op) -> Iterator[Problem]:
    """The values, the indices and the result agree on the batch, the channels and the number of indices, and all data
    has one element type.

    A scatter has no more indices than rows.
    """
    *operands, result = _DIMENSIONS[op.name]
    for name in operands:
        if name != "indices":
            yield from check_same_elements(op, name, result)
    known: dict[str, int] = {}
    for name, letters in _DIMENSIONS[op.name].items():
        for dim, (letter, size) in enumerate(zip(letters, sizes(op, name, len(letters)), strict=True)):
            if size is not None and known.setdefault(letter, size) != size:
                yield op.error(
                    f"requires {name} dimension {dim} to have size {known[letter]}, got {size}",
                    op.type_part(name),
                    fix=with_sizes(op, {dim: known[letter]}, name),
                )
    if op.name == "tosa.scatter" and "K" in known and known["K"] < known.get("W", 0):
        yield op.error(f"requires dimensions K >= W, got K={known['K']} and W={known['W']}", op.type_part("indices"))


def gathered_rows(op: Op) -> Generator[Problem, None, int | None]:
    """How many rows a gather of rows gives, if that is known."""
    count = constant_scalar(op, "row_count")
    if count is not None and count <= 0:
        yield op.error(f"requires row_count to be > 0, got {count}", "row_count")
    starts = sizes(op, "indices", 2)[1]
    return None if count is None or starts is None else starts * int(count)


@dialect.rule("tosa.row_gather")
def each_index_gives_its_rows(op: Op) -> Iterator[Problem]:
    """The output has `row_count` rows for each index, with the batches and channels of the values."""
    yield from check_same_elements(op, "values")
    rows = yield from gathered_rows(op)
    known: dict[str, int] = {}
    for name, last in (("values", "channels"), ("indices", None), ("output", "channels")):
        yield from match_sizes(op, name, ("batch", None, last), known)
    if not sizes_compatible(rows, stated := sizes(op, "output", 3)[1]):
        yield op.error(
            f"requires output dimension to be equal to indices[1]*row_count ({rows}), got {stated}",
            "output",
            fix=with_sizes(op, {1: rows}),
        )
