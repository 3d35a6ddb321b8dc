"""The ops that slide a window over an image: convolutions, pools and resizing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlirls.dialects.shared.restating import with_sizes
from mlirls.dialects.shared.shapes import Size
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.tensors import (
    check_same_elements,
    check_zero_point_type,
    check_zero_points,
    constant_shape,
    shape,
    sizes,
    stored,
)
from mlirls.ir.base import comma
from mlirls.ir.problems import Fix, Problem
from mlirls.ir.types import BF16, F16, F32, FloatType, IntegerType
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op


class Axis(NamedTuple):
    extent: str
    letter: str
    before: str
    after: str


_AXES = (Axis("depth", "d", "front", "back"), Axis("height", "y", "top", "bottom"), Axis("width", "x", "left", "right"))
_PLANE = _AXES[1:]
# A convolution's axes, and where the first of them stands in its weight.
_CONVOLUTIONS = {"tosa.conv2d": (_PLANE, 1), "tosa.conv3d": (_AXES, 1), "tosa.depthwise_conv2d": (_PLANE, 0)}
_TRANSPOSED = "tosa.transpose_conv2d"
_MAX_POOLS = ("tosa.max_pool2d", "tosa.max_pool2d_adaptive")
_AVERAGE_POOLS = ("tosa.avg_pool2d", "tosa.avg_pool2d_adaptive")
_FLOATS_8 = (FloatType("f8E5M2"), FloatType("f8E4M3FN"))
_ACCUMULATORS = {
    "i8": ("i32",),
    "i16": ("i48",),
    "f8": ("f16",),
    "f16": ("f16", "f32"),
    "bf16": ("f32",),
    "f32": ("f32",),
}


def _numbers(op: Op, name: str) -> tuple[int, ...]:
    """Of an attribute, or of the shape that stands for it in an adaptive op. Empty if that is no constant."""
    return op.integers(name) if name in op.definition.attributes else constant_shape(op, name) or ()


def _check_at_least(op: Op, name: str, least: int) -> Iterator[Problem]:
    if min(values := _numbers(op, name), default=least) < least:
        noun = "padding" if name == "pad" else name
        listed = f"[{comma(values)}]" if op.name == _TRANSPOSED else comma(values)
        yield op.error(f"expect all {noun} values to be >= {least}, got {listed}", name)


def _check_accumulator(op: Op, kind: str, allowed: tuple[str, ...]) -> Iterator[Problem]:
    if allowed and str(op.type_attr("acc_type")).lstrip("su") not in allowed:
        yield op.error(
            f"accumulator type for {kind} tensor is not {'/'.join(allowed)}",
            "acc_type",
            fix=Fix.replace(op.part("acc_type"), allowed[-1]),
        )


def _check_steps(op: Op, axis: Axis, span: int, stride: int, stated: int | None, uneven: str) -> Iterator[Problem]:
    """That the window ends exactly at the edge, after as many steps as the output says."""
    if span % stride:
        yield op.error(uneven, "stride")
    elif stated not in (None, calculated := span // stride + 1):
        dim = len(shape(op, "output") or ()) - len(_AXES) - 1 + _AXES.index(axis)
        message = f"calculated output {axis.extent} did not match expected: calculated={calculated}, expected={stated}"
        yield op.error(message, "output", fix=with_sizes(op, {dim: calculated}))


@dialect.rule(*_CONVOLUTIONS, _TRANSPOSED, since=21)
def convolution_elements_agree(op: Op) -> Iterator[Problem]:
    """The input and the weights are both floats or both not, and a float bias has the result's element type.

    Each zero point has its tensor's element type, and is 0 unless that is `i8`.
    """
    input, weight, bias, output = (stored(op, name) for name in ("input", "weight", "bias", "output"))
    if isinstance(bias, FloatType) and isinstance(output, FloatType) and bias is not output:
        yield op.error(
            f"expect both bias and result to have same element type, got '{bias}' and '{output}'", op.type_part("bias")
        )
    pair, at = f"got '{input}' and '{weight}'", op.type_part("weight")
    if (input in _FLOATS_8 or weight in _FLOATS_8) and input is not weight and op.until(BASE):
        yield op.error(f"expect both input and weight to have same element type, {pair}", at)
    if isinstance(input, FloatType) != isinstance(weight, FloatType):
        yield op.error(f"expect both input and weight to be float or not together, {pair}", at)
    yield from check_zero_point_type(op, "input", "input_zp")
    yield from check_zero_point_type(op, "weight", "weight_zp")
    yield from check_zero_points(op, "input_zp", "weight_zp")


@dialect.rule(*_CONVOLUTIONS, _TRANSPOSED, since=21, until=BASE)
def accumulator_suits_the_input(op: Op) -> Iterator[Problem]:
    """The input's element type decides which `acc_type` is allowed."""
    input = stored(op, "input")
    kind = "f8" if input in _FLOATS_8 else str(input).lstrip("su")
    yield from _check_accumulator(op, kind, _ACCUMULATORS.get(kind, ()))


@dialect.rule(*_CONVOLUTIONS, since=21)
def convolution_gives_the_output_size(op: Op) -> Iterator[Problem]:
    """Padding is not negative, and strides and dilations are positive.

    The kernel crosses the padded input in whole strides, and the output has a position for each place where it stops.
    """
    axes, first = _CONVOLUTIONS[op.name]
    input, weight = sizes(op, "input", len(axes) + 2), sizes(op, "weight", len(axes) + 2)
    yield from check_convolution_size(op, input[1:-1], weight[first : first + len(axes)])


def check_convolution_size(op: Op, image: Sequence[Size], window: Sequence[Size]) -> Iterator[Problem]:
    for name, least in (("pad", 0), ("stride", 1), ("dilation", 1)):
        yield from _check_at_least(op, name, least)
    pads, strides, dilations = (_numbers(op, name) for name in ("pad", "stride", "dilation"))
    if (output := shape(op, "output")) is None or not (pads and strides and dilations):
        return
    for at, (axis, size, kernel) in enumerate(zip(_AXES[-len(image) :], image, window, strict=True)):
        if size is None or kernel is None:
            continue
        before, after, stride, dilation = *pads[2 * at : 2 * at + 2], strides[at], dilations[at]
        uneven = (
            f"expected input_{axis.extent} - 1 + pad_{axis.before} + pad_{axis.after} - (kernel_{axis.extent} - 1) * "
            f"dilation_{axis.letter} to be wholly divisible by stride_{axis.letter}, "
            f"got ({size} - 1 + {before} + {after} - ({kernel} - 1) * {dilation}) / {stride}"
        )
        yield from _check_steps(
            op, axis, size - 1 + before + after - (kernel - 1) * dilation, stride, output[at + 1], uneven
        )


@dialect.rule(_TRANSPOSED, since=21)
def transposed_convolution_gives_the_output_size(op: Op) -> Iterator[Problem]:
    """Strides are positive, `out_pad` takes away less than a kernel, and each output size is `(input - 1) * stride +
    padding + kernel`.
    """
    yield from _check_at_least(op, "stride", 1)
    input, weight, output = (sizes(op, name, 4) for name in ("input", "weight", "output"))
    pads = op.integers("out_pad")
    for at, pad in enumerate(pads):
        axis, kernel = _PLANE[at // 2], weight[at // 2 + 1]
        if kernel is not None and pad <= -kernel:
            name, bound = f"out_pad_{axis.after if at % 2 else axis.before}", f"K{axis.extent[0].upper()}"
            yield op.error(f"expected {name} > -{bound}, but got: {name}={pad} and {bound}={kernel}", "out_pad")
    for at, axis in enumerate(_PLANE):
        size, kernel, stated, stride = input[at + 1], weight[at + 1], output[at + 1], op.integers("stride")[at]
        before, after, letter = pads[2 * at], pads[2 * at + 1], axis.extent[0].upper()
        if (
            size is not None
            and kernel is not None
            and stated not in (None, calculated := (size - 1) * stride + before + after + kernel)
        ):
            yield op.error(
                f"dimension mismatch: expected O{letter} == (I{letter} - 1) * stride_{axis.letter} + "
                f"out_pad_{axis.before} + out_pad_{axis.after} + K{letter}, "
                f"but got {stated} != ({size} - 1) * {stride} + {before} + {after} + {kernel}",
                "output",
                fix=with_sizes(op, {at + 1: calculated}),
            )


@dialect.rule(*_CONVOLUTIONS, _TRANSPOSED, since=21)
def bias_covers_the_channels(op: Op) -> Iterator[Problem]:
    """The bias has one element, or one for each channel of the output."""
    bias, channels = sizes(op, "bias", 1)[0], sizes(op, "output", 1)[-1]
    if channels is not None and bias not in (None, 1, channels):
        message = f"bias channels expected to be equal to output channels ({channels}) or 1, got {bias}"
        yield op.error(message, op.type_part("bias"))


@dialect.rule(*_MAX_POOLS, *_AVERAGE_POOLS, since=21)
def pool_keeps_the_elements(op: Op) -> Iterator[Problem]:
    """A pool's output has its input's element type."""
    if op.name in _MAX_POOLS or op.since(TRUNK):
        yield from check_same_elements(op, "input")


@dialect.rule(*_MAX_POOLS, *_AVERAGE_POOLS, since=21)
def pool_gives_the_output_size(op: Op) -> Iterator[Problem]:
    """Kernel and strides are positive, and padding is from 0 to less than the kernel.

    The kernel crosses the padded input in whole strides, and the output has a position for each place where it stops.
    """
    for name, least in (("kernel", 1), ("stride", 1), ("pad", 0)):
        yield from _check_at_least(op, name, least)
    kernels, strides, pads = (_numbers(op, name) for name in ("kernel", "stride", "pad"))
    windows = list(zip(_PLANE, kernels, strides, pads[::2], pads[1::2], strict=False))
    for axis, kernel, _, before, after in reversed(windows):
        if max(before, after) >= kernel:
            yield op.error(
                f"expected {axis.before}/{axis.after} padding to be less than the {axis.extent} of the kernel, "
                f"got pad_{axis.before}={before}, pad_{axis.after}={after}, kernel_{axis.letter}={kernel}",
                "pad",
            )
    input, output = shape(op, "input"), shape(op, "output")
    for at, (axis, kernel, stride, before, after) in enumerate(windows, 1):
        if input and output and (size := input[at]) is not None:
            uneven = (
                f"expected input_{axis.extent} + pad_{axis.before} + pad_{axis.after} - kernel_{axis.letter} to be "
                f"wholly divisible by stride_{axis.letter}, got ({size} + {before} + {after} - {kernel}) / {stride}"
            )
            yield from _check_steps(op, axis, size + before + after - kernel, stride, output[at], uneven)


@dialect.rule(*_AVERAGE_POOLS, since=21)
def average_elements_agree(op: Op) -> Iterator[Problem]:
    """`acc_type` suits the input's element type.

    Each zero point has its tensor's element type, and is 0 unless that is `i8`.
    """
    yield from check_average_accumulator(op)
    yield from check_zero_point_type(op, "input", "input_zp")
    yield from check_zero_point_type(op, "output", "output_zp")
    yield from check_zero_points(op, "input_zp", "output_zp")


def check_average_accumulator(op: Op) -> Iterator[Problem]:
    input = stored(op, "input")
    if isinstance(input, IntegerType):
        yield from _check_accumulator(op, "integer", ("i32",))
    elif input in (F16, BF16, F32):
        yield from _check_accumulator(op, str(input), _ACCUMULATORS[str(input)])


@dialect.rule("tosa.resize", since=21, until=BASE)
def resizing_gives_the_output_size(op: Op) -> Iterator[Problem]:
    """The scales are positive, and each output size is exactly `((input - 1) * numerator - offset + border) /
    denominator + 1`.
    """
    scales, offsets, borders = (constant_shape(op, name) for name in ("scale", "offset", "border"))
    if not (scales and offsets and borders):
        return
    if min(scales) <= 0:
        yield op.error(f"expect all scale values to be > 0, got {comma(scales)}", "scale")
    input, output = shape(op, "input"), shape(op, "output")
    for at, axis in enumerate(_PLANE):
        # An input of size 1 is broadcast to any size.
        if not (input and output) or (size := input[at + 1]) is None or size == 1:
            continue
        numerator, denominator, letter = scales[2 * at], scales[2 * at + 1], axis.letter
        uneven = (
            f"expected (input_{axis.extent} - 1) * scale_{letter}_n - offset_{letter} + border_{letter} to be wholly "
            f"divisible by scale_{letter}_d, got (({size} - 1) * {numerator} - {offsets[at]} + {borders[at]}) "
            f"/ {denominator}"
        )
        yield from _check_steps(
            op, axis, (size - 1) * numerator - offsets[at] + borders[at], denominator, output[at + 1], uneven
        )
