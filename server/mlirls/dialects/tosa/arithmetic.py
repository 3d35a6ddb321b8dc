"""The TOSA ops that compute: elementwise ops, products, reductions and Fourier transforms."""

from __future__ import annotations

import math
from collections.abc import Iterator

from mlirls.dialects.shared.elements import is_quantized
from mlirls.dialects.shared.restating import with_element, with_shape, with_sizes, with_types
from mlirls.dialects.shared.shapes import broadcast_shapes, shapes_compatible
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.scaled_type import check_scaled_constant
from mlirls.dialects.tosa.tensors import (
    check_inferred,
    check_output_shape,
    check_same_elements,
    check_zero_point_type,
    check_zero_points,
    constant_scalar,
    counted_from_the_end,
    element,
    has_one_scale,
    is_block_scaled,
    is_integer,
    rank_mismatch,
    shape,
    show,
    sizes,
    stored,
    tensor,
)
from mlirls.ir.attributes import Attribute, ElementsAttr, FloatAttr, IntegerAttr, type_of
from mlirls.ir.base import comma
from mlirls.ir.problems import Edit, Fix, Problem
from mlirls.ir.types import BF16, F16, F32, I32, INDEX, FloatType, IntegerType, Shape, TensorType, Type, element_or_self
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_LARGEST_F16 = 65504.0
_REDUCTIONS = tuple(f"tosa.reduce_{name}" for name in ("all", "any", "max", "min", "prod", "product", "sum"))


@dialect.rule("tosa.const", since=20)
def values_have_the_result_type(op: Op) -> Iterator[Problem]:
    """A constant's values are a tensor with the result's shape and element type, or with the integers that store its
    quantized elements.
    """
    type = op.require("values", ElementsAttr).type
    if not isinstance(type, TensorType):
        yield op.error("expected tensors for attr/result type", "values")
    if type.shape and shape(op, "output") is None:
        name = next(iter(op.definition.attributes))
        yield op.error(
            f"failed to verify that all of {{{name}, output}} have same shape", "output", fix=with_shape(op, type.shape)
        )
    if is_block_scaled(type.element):
        yield from check_scaled_constant(op, type)
    elif type.element not in (element(op, "output"), stored(op, "output")):
        yield op.error(
            "expected same attr/result element types",
            "values",
            fix=None if is_quantized(element(op, "output")) else with_element(op, type.element),
        )


def _number_as(number: Attribute | None, type: Type) -> str | None:
    if isinstance(number, FloatAttr) and type in (F16, BF16, F32) and abs(number.value) <= _LARGEST_F16:
        return f"{number.value:.17e}" if "e" in repr(number.value) else repr(number.value)
    if isinstance(number, IntegerAttr) and isinstance(type, IntegerType) and (number.value >= 0 or type.sign != "u"):
        return str(number.value) if max(number.value, ~number.value).bit_length() < type.width else None
    return None


def bounds_as(op: Op, type: Type, *names: str) -> Fix | None:
    """The same numbers with the elements' type, if that holds them."""
    numbers = {name: _number_as(op.attr(name), type) for name in names if type_of(op.attr(name)) is not type}
    edits = tuple(Edit(op.part(name), f"{number} : {type}") for name, number in numbers.items())
    return Fix(f"Make the bounds '{type}'", edits) if numbers and all(numbers.values()) else None


@dialect.rule("tosa.clamp", since=21)
def bounds_are_ordered_elements(op: Op) -> Iterator[Problem]:
    """`min_val` and `max_val` have the input's element type, neither is NaN, and the first is not above the second."""
    type = (stored if has_one_scale(element(op, "input")) else element)(op, "input")
    low, high = op.attr("min_val"), op.attr("max_val")
    if not (
        isinstance(low, IntegerAttr | FloatAttr)
        and isinstance(high, IntegerAttr | FloatAttr)
        and low.type is high.type is type
    ):
        yield op.error(
            "min/max attributes types are incompatible with input/output element types.",
            "min_val",
            fix=bounds_as(op, type, "min_val", "max_val"),
        )
        return
    got = f"got min_val={low}, max_val={high}"
    if isinstance(type, FloatType) and (math.isnan(low.value) or math.isnan(high.value)):
        yield op.error(f"min/max attributes should not be 'NaN', {got}", "min_val")
    if high.value < low.value:
        swapped = (("min_val", high), ("max_val", low))
        edits = (
            Edit(op.part(name), f"{text} : {type}" if (text := _number_as(each, type)) else str(each))
            for name, each in swapped
        )
        may_have_wrapped = isinstance(type, IntegerType) and high.value < 0
        fix = None if may_have_wrapped else Fix("Swap the bounds", tuple(edits))
        yield op.error(f"expected min_val <= max_val, {got}", "max_val", fix=fix)


@dialect.rule("tosa.mul", since=21)
def factors_fit_the_product(op: Op) -> Iterator[Problem]:
    """The factors have one element type and one rank, and shapes that broadcast.

    A product of floats has their type and no shift, and one of integers is at least as wide as they are.
    """
    left, right, product = (element(op, name) for name in ("input1", "input2", "output"))
    if not isinstance(product, IntegerType):
        if not left is right is product:
            yield op.error(
                "requires the same element type for all operands and results",
                "output",
                fix=with_element(op, left) if left is right else None,
            )
        if constant_scalar(op, "shift") and op.until(BASE):
            yield op.error("require shift to be 0 for float type", "shift")
    elif not isinstance(left, IntegerType) or left is not right:
        yield op.error("requires the same element type for all operands", op.type_part("input2"))
    elif left.width > product.width:
        yield op.error(
            "invalid data type size for operands or result",
            "output",
            fix=with_element(op, I32) if left.width <= I32.width else None,
        )
    a, b, output = (shape(op, name) for name in ("input1", "input2", "output"))
    if a is not None and b is not None:
        if len(a) != len(b):
            yield op.error(
                f"a and b operands don't have matching ranks, got {len(a)} and {len(b)}", op.type_part("input2")
            )
        if broadcast_shapes(a, b) is None:
            got = f"got '{op.type('input1')}' and '{op.type('input2')}'"
            yield op.error(f"a and b operands don't have broadcast-compatible shapes, {got}", op.type_part("input2"))
    for name, factor in (("a", a), ("b", b)):
        if factor is not None and output is not None and len(factor) != len(output):
            yield op.error(
                f"result type has different rank than {name}, got {len(output)} vs {len(factor)}",
                "output",
                fix=with_shape(op, None if a is None or b is None else broadcast_shapes(a, b)),
            )


@dialect.rule("tosa.mul", since=TRUNK)
def product_has_the_broadcast_shape(op: Op) -> Iterator[Problem]:
    """The result has the shape that the factors broadcast to."""
    a, b = shape(op, "input1"), shape(op, "input2")
    if a is not None and b is not None and (both := broadcast_shapes(a, b)) is not None:
        yield from check_output_shape(op, both)


@dialect.rule("tosa.negate", since=21)
def negation_keeps_the_type(op: Op) -> Iterator[Problem]:
    """The output has the input's shape and element type, and each has a zero point of that type, which is 0 unless it
    is `i8`.
    """
    yield from check_same_elements(op, "input1")
    if not shapes_compatible(shape(op, "input1"), shape(op, "output")):
        yield op.error(
            "requires the same shape for input1 and output", "output", fix=with_shape(op, shape(op, "input1"))
        )
    yield from check_zero_point_type(op, "input1", "input1_zp")
    yield from check_zero_point_type(op, "output", "output_zp")
    yield from check_zero_points(op, "input1_zp", "output_zp")


@dialect.rule("tosa.select", since=21)
def choices_have_the_result_elements(op: Op) -> Iterator[Problem]:
    """Both tensors to choose from have the result's element type."""
    yield from check_same_elements(op, "input2")
    yield from check_same_elements(op, "input3")


@dialect.rule("tosa.table", since=20)
def lookup_keeps_the_shape(op: Op) -> Iterator[Problem]:
    """The output of a table lookup has the input's shape."""
    input, output = shape(op, "input1"), shape(op, "output")
    if input is None or output is None:
        return
    if len(input) != len(output):
        yield rank_mismatch(
            op, len(input), len(output), "result", "expected input tensor rank to equal result tensor rank", input
        )
    for dim, (size, stated) in enumerate(zip(input, output, strict=True)):
        if stated not in (None, size):
            yield op.error(
                f"dim(result, {dim}) = {stated} doesn't match dim(input, {dim}) = {show([size])}",
                "output",
                fix=with_shape(op, input),
            )


@dialect.rule("tosa.rescale", since=21)
def rescaling_has_integer_zero_points(op: Op) -> Iterator[Problem]:
    """The input and the output hold integers, and each has a zero point of the same width."""
    sides = ("input", "output")
    for side in sides:
        if not isinstance(type := stored(op, side), IntegerType):
            yield op.error(f"expect {side} to have integer element type, got '{type}'", op.type_part(side))
    for side in sides:
        type, point = stored(op, side), stored(op, f"{side}_zp")
        if not (isinstance(point, IntegerType) and is_integer(type, point.width)):
            message = f"expected {side} and {side}_zp to both be integer of the same bitwidth"
            yield op.error(f"{message}, but got '{type}' vs. '{point}'", op.type_part(f"{side}_zp"))


@dialect.rule("tosa.rescale", since=21, until=BASE)
def wide_zero_points_are_zero(op: Op) -> Iterator[Problem]:
    """Only an 8-bit zero point is free. That of an unsigned 16-bit tensor may also be 32768."""
    for side in ("input", "output"):
        point, value = element(op, f"{side}_zp"), constant_scalar(op, f"{side}_zp")
        if not value or is_integer(point, 8):
            continue
        if not (is_integer(point, 16) and op.flag(f"{side}_unsigned")):
            yield op.error(f"expect {side}_zp of 0, got {value}", f"{side}_zp")
        if (value := value % (1 << 16)) != 1 << 15:
            yield op.error(f"expect {side}_zp of 0 or 32768 for unsigned int16 {side}, got {value}", f"{side}_zp")


@dialect.rule("tosa.rescale", since=21)
def each_channel_has_a_multiplier(op: Op) -> Iterator[Problem]:
    """The multiplier is `i32` with `scale32`, and otherwise `i16`.

    It and the shift have one element, or with `per_channel` one for each of the input's channels.
    """
    width, flag = (32, "true") if op.flag("scale32") else (16, "false")
    if not is_integer(found := element(op, "multiplier"), width):
        fix = (
            Fix.replace(op.part("scale32"), str(width == 16).lower())
            if is_integer(found, 16 if width == 32 else 32)
            else None
        )
        message = f"expect i{width} element type for multiplier for scale32={flag}, got '{found}'"
        yield op.error(message, op.type_part("multiplier"), fix=fix)
    if (input := shape(op, "input")) is None:
        return
    if op.flag("per_channel") and not input:
        yield op.error("requires input to be at least rank 1 when per_channel is true, but got rank 0", "per_channel")
    channels = input[-1] if op.flag("per_channel") else 1
    for name in ("multiplier", "shift"):
        if (size := sizes(op, name, 1)[0]) not in (None, channels):
            message = f"expect shape of {{ {show([channels])} }} for {name} input, got {{ {size} }}"
            yield op.error(message, op.type_part(name))


@dialect.rule("tosa.rescale", since=TRUNK)
def rescaling_keeps_the_shape(op: Op) -> Iterator[Problem]:
    """The result has the input's shape."""
    if (input := shape(op, "input")) is not None:
        yield from check_output_shape(op, input)


@dialect.rule("tosa.argmax", "tosa.argmin")
def index_search_drops_its_axis(op: Op) -> Iterator[Problem]:
    """The axis is one of the input's, and the result holds integers in the input's shape without that axis."""
    if not isinstance(index := element(op, "output"), IntegerType) and index is not INDEX:
        yield op.error("result tensor is not of integer type", "output", fix=with_element(op, I32))
    input, output, axis = shape(op, "input"), shape(op, "output"), op.integer("axis")
    if input is None:
        return
    if not 0 <= axis < len(input):
        yield op.error(
            "specified axis is outside the rank of the tensor", "axis", fix=counted_from_the_end(op, "input")
        )
    expected = input[:axis] + input[axis + 1 :]
    if output is not None and not shapes_compatible(expected, output) and op.since(21):
        yield op.error(
            f"expected output shape '{show(expected)}', got '{show(output)}'", "output", fix=with_shape(op, expected)
        )


def check_axis(op: Op, verb: str, input: str, wanted: Shape | None) -> Iterator[Problem]:
    """That the axis is one of the input's, and that the output has as many."""
    axis, ranks = op.integer("axis"), (tensor(op, input).rank, tensor(op, "output").rank)
    for side, rank in zip(("input", "output"), ranks, strict=True):
        if side == "output" and None not in ranks and ranks[0] != rank:
            yield op.error(
                "expect output tensor rank to be equal to input tensor rank", "output", fix=with_shape(op, wanted)
            )
        if rank is not None and axis >= max(rank, 1):
            yield op.error(f"expect {side} tensor rank ({rank}) to be larger than {verb} axis ({axis})", "axis")


@dialect.rule(*_REDUCTIONS)
def reduced_axis_has_size_one(op: Op) -> Iterator[Problem]:
    """The axis is one of the input's, and the result is the input's type with a size of 1 along it."""
    input, output, axis = shape(op, "input"), shape(op, "output"), op.integer("axis")
    if axis < 0:
        yield op.error("reduce axis must not be negative", "axis", fix=counted_from_the_end(op, "input"))
    reduced = input and tuple(1 if dim == axis else size for dim, size in enumerate(input))
    yield from check_axis(op, "reduce", "input", reduced)
    if output and output[axis] not in (None, 1):
        yield op.error(
            f"expect reduced dimension size to be 1, got {output[axis]}", "output", fix=with_sizes(op, {axis: 1})
        )
    yield from check_inferred(op, TensorType(input and (*input[:axis], 1, *input[axis + 1 :]), element(op, "input")))


def _spectrum(op: Op) -> Shape:
    batch, height, width = sizes(op, "input_real", 3)
    return batch, height, None if width is None else width // 2 + 1


@dialect.rule("tosa.rfft2d", since=21)
def spectra_have_one_shape(op: Op) -> Iterator[Problem]:
    """The real and the imaginary output have the same shape."""
    if not shapes_compatible(shape(op, "output_real"), shape(op, "output_imag")):
        got = comma(f"'{type}'" for type in op.result_types)
        yield op.error(
            f"expected output shapes to match, got {got}",
            "output_imag",
            fix=with_shape(op, _spectrum(op), 1) or with_shape(op, _spectrum(op)),
        )


@dialect.rule("tosa.fft2d", "tosa.rfft2d", since=21)
def signal_sizes_are_powers_of_two(op: Op) -> Iterator[Problem]:
    """The input's height and width are powers of two."""
    parts = [sizes(op, name, 3) for name in ("input_real", "input_imag") if op.has(name)]
    for at, name in ((1, "height"), (2, "width")):
        if parts[0][at] is not None and (size := parts[-1][at]) is not None and size.bit_count() != 1:
            yield op.error(f"expected {name} to be a power of two, got {size}", op.type_part("input_real"))


@dialect.rule("tosa.rfft2d", since=21)
def spectrum_has_half_the_width(op: Op) -> Iterator[Problem]:
    """The output has the input's batch and height, and half its width plus 1."""
    input, output = shape(op, "input_real"), shape(op, "output_real")
    if input is None or output is None:
        return
    fix = with_types(op, [TensorType(_spectrum(op), element_or_self(type)) for type in op.result_types])
    if not shapes_compatible(input[:2], output[:2]):
        got = f"got input='{op.type('input_real')}' output='{op.result_type}'"
        yield op.error(f"expected batch and height dimensions of input/output to match, {got}", "output_real", fix=fix)
    if input[2] is not None and output[2] not in (None, input[2] // 2 + 1):
        yield op.error(
            f"expected output width to be equal to input_width / 2 + 1, got {output[2]}", "output_real", fix=fix
        )
