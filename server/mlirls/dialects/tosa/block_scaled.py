"""The TOSA ops on tensors that have one scale for each block of their last dimension."""

from __future__ import annotations

import math
from collections.abc import Iterator

from mlirls.dialects.shared.restating import with_shape, with_sizes
from mlirls.dialects.shared.shapes import (
    as_kind,
    shapes_compatible,
    sizes_compatible,
)
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.layout import gathered_rows
from mlirls.dialects.tosa.scaled_type import BLOCK_SIZE
from mlirls.dialects.tosa.tensors import (
    check_same_elements,
    constant_shape,
    match_sizes,
    shape,
    shape_rank,
    show,
    sizes,
)
from mlirls.dialects.tosa.windows import bias_covers_the_channels, check_convolution_size
from mlirls.ir.problems import Problem
from mlirls.ir.types import Shape, ShapedType
from mlirls.verify.view import Op

_PRODUCT_DIMENSIONS = {
    "a_data": ("batch", "height", "channels"),
    "a_scale": ("batch", "height", "C/block_size"),
    "b_data": ("batch#b", "width", "channels"),
    "b_scale": ("batch#b", "width", "C/block_size"),
}


def _block_size(op: Op) -> int:
    return 1 if op.enum("block_size") == "BLOCK_SIZE_1" else BLOCK_SIZE


def _check_block_size(op: Op, wanted: int = BLOCK_SIZE) -> Iterator[Problem]:
    if (size := _block_size(op)) != wanted:
        yield op.error(f"expect block size to be {wanted}, got {size}", "block_size")


@dialect.rule("tosa.cast_from_block_scaled", "tosa.cast_to_block_scaled")
def each_block_has_a_scale(op: Op) -> Iterator[Problem]:
    """The data keeps its shape, its last dimension is made of blocks of 32, and the scales have that shape with one
    entry for each block.
    """
    input, output = shape(op, "input_data"), shape(op, "output_data")
    if not shapes_compatible(input, output):
        message = f"require compatible shapes for input_data ('{op.type('input_data')}') and output_data"
        yield op.error(f"{message} ('{op.type('output_data')}')", "output_data", fix=with_shape(op, input))
    yield from _check_block_size(op)
    if input and input[-1] is not None and input[-1] % BLOCK_SIZE:
        message = f"expect last dimension of input_data ({input[-1]}) to be divisible by block_size ({BLOCK_SIZE})"
        yield op.error(message, op.type_part("input_data"))
    side = "input" if op.has("input_scale") else "output"
    data, scale, at = shape(op, f"{side}_data"), shape(op, f"{side}_scale"), op.type_part(f"{side}_scale")
    if not data or not scale:
        return
    fix = with_shape(op, (*data[:-1], data[-1] and data[-1] // BLOCK_SIZE), f"{side}_scale")
    if not shapes_compatible(data[:-1], scale[:-1]):
        yield op.error(
            f"require compatible shapes for {side}_data ('{op.type(f'{side}_data')}') and {side}_scale "
            f"('{op.type(f'{side}_scale')}') except for the last dimension",
            at,
            fix=fix,
        )
    if data[-1] is not None and scale[-1] not in (None, data[-1] // BLOCK_SIZE):
        message = f"expect last dimension of {side}_scale ({scale[-1]}) to be equal to last dimension of {side}_data"
        yield op.error(f"{message} / block_size ({data[-1] // BLOCK_SIZE})", at, fix=fix)


@dialect.rule("tosa.matmul_t_block_scaled")
def scaled_matrices_agree(op: Op) -> Iterator[Problem]:
    """Both matrices have one element type and the same channels, in blocks of 32 that each have a scale.

    The output has their batch and the rows of each.
    """
    yield from check_same_elements(op, "a_data", "b_data", nouns="A_data and B_data")
    known: dict[str, int] = {}
    for name, dims in _PRODUCT_DIMENSIONS.items():
        yield from match_sizes(op, name, dims, known)
    batch, other, channels = known.get("batch"), known.get("batch#b"), known.get("channels")
    if batch is not None and other not in (None, 1, batch):
        message = f"expect B matrix batch size to be broadcast compatible with A, got D={other} vs N={batch}"
        yield op.error(message, op.type_part("b_data"))
    yield from _check_block_size(op)
    if channels is not None and channels % BLOCK_SIZE:
        message = f"expect C to be a multiple of block size, got C={channels}, block_size={BLOCK_SIZE}"
        yield op.error(message, op.type_part("a_data"))
    if channels is not None and (blocks := known.get("C/block_size")) not in (None, channels // BLOCK_SIZE):
        message = f"expect scale operands dimension 2 to equal C/block_size ({channels}/{BLOCK_SIZE}), got {blocks}"
        yield op.error(message, op.type_part("a_scale"))
    output = sizes(op, "output_data", 3)
    expected = (other if batch is None else batch, known.get("height"), known.get("width"))
    if not shapes_compatible(output, expected):
        message = f"expected output shape {show(output)} to be compatible with expected output shape {show(expected)}"
        yield op.error(message, "output_data", fix=with_shape(op, expected))


@dialect.rule("tosa.conv2d_block_scaled")
def scaled_convolution_agrees(op: Op) -> Iterator[Problem]:
    """The image, the weights and their scales have matching sizes, which give those of the output."""
    for one, other in (("input_data", "weight_data"), ("input_scale", "weight_scale"), ("bias", "output")):
        yield from check_same_elements(op, one, other, nouns=f"{one} and {other}")
    image, kernel = ("batch size", "input height", "input width"), ("output channels", "kernel height", "kernel width")
    known: dict[str, int] = {}
    for side, dims in (("input", image), ("weight", kernel)):
        yield from match_sizes(op, f"{side}_data", (*dims, "input channels"), known)
        yield from match_sizes(op, f"{side}_scale", (*dims, "input channel blocks"), known)
    yield from _check_block_size(op)
    if (channels := known.get("input channels")) is not None:
        if channels % BLOCK_SIZE:
            message = f"expect IC to be a multiple of block size, got IC={channels}, block_size={BLOCK_SIZE}"
            yield op.error(message, op.type_part("input_data"))
        if (blocks := known.get("input channel blocks")) not in (None, channels // BLOCK_SIZE):
            message = (
                f"expect scale operands dimension 2 to equal IC/block_size ({channels}/{BLOCK_SIZE}), got {blocks}"
            )
            yield op.error(message, op.type_part("input_scale"))
    yield from check_convolution_size(op, [*map(known.get, image[1:])], [*map(known.get, kernel[1:])])
    yield from bias_covers_the_channels(op)


@dialect.rule("tosa.reshape_block_scaled")
def data_and_scales_are_reshaped_alike(op: Op) -> Iterator[Problem]:
    """It takes data, and scales if the block's size is 32, and gives both their new shapes."""
    inputs, outputs = ([as_kind(type, ShapedType) for type in op.types(name)] for name in ("input", "output"))
    if not 0 < len(inputs) < 3:
        yield op.error(f"requires {'at most two inputs' if inputs else 'at least one input'}", "input")
    if len(inputs) != len(outputs):
        yield op.error("requires number of results to match inputs", "output")
    yield from check_same_elements(op, "input")
    for noun, tensors in (("input", inputs), ("result", outputs)):
        if any(each.shape == () for each in tensors):
            yield op.error(f"requires all {noun} shapes have a rank greater than 0")
    has_scales = len(inputs) == 2
    yield from _check_block_size(op, BLOCK_SIZE if has_scales else 1)
    if has_scales:
        yield from check_same_elements(op, "input", position=1, other_position=1)
        yield from _check_scales_fit(op, inputs[0].shape, inputs[1].shape)
    if (target := constant_shape(op, "new_value_shape")) is not None:
        yield from _check_new_shape(op, target, inputs[0], outputs)


def _check_scales_fit(op: Op, data: Shape | None, scales: Shape | None) -> Iterator[Problem]:
    if not data or not scales:
        return
    if len(data) != len(scales):
        yield op.error("input shapes do not have same rank", "input")
    for dim, pair in enumerate(zip(data[:-1], scales, strict=False)):
        if not sizes_compatible(*pair):
            yield op.error(f"input shapes for data and scale do not match on dimension {dim}", "input")
    if (last := data[-1]) is None:
        return
    if last % BLOCK_SIZE:
        message = f"expect last dimension of input_data ({last}) to be divisible by block_size ({BLOCK_SIZE})"
        yield op.error(message, "input")
    if scales[-1] not in (None, last // BLOCK_SIZE):
        yield op.error(f"expect last dimension of scale_data ({scales[-1]}) to be {last}/{BLOCK_SIZE}", "input")


def _check_new_shape(op: Op, target: tuple[int, ...], data: ShapedType, outputs: list[ShapedType]) -> Iterator[Problem]:
    if not shape_rank(op, "new_value_shape"):
        yield op.error("requires new shape to have a rank greater than 0", "new_value_shape")
    if target[-1] % (block := _block_size(op)):
        message = f"expect last dimension of new shape ({target[-1]}) to be divisible by block_size ({block})"
        yield op.error(message, "new_value_shape")
    if min(target) > 0 and data.element_count not in (None, count := math.prod(target)):
        yield op.error(f"cannot reshape {data.element_count} elements into {count}", "new_value_shape")
    wanted = (target, (*target[:-1], target[-1] // block))
    for at, (noun, output, numbers) in enumerate(zip(("result", "result scale"), outputs, wanted, strict=False)):
        new = tuple(size if size >= 0 else None for size in numbers)
        if output.rank not in (None, len(new)):
            yield op.error(f"{noun} does not match new shape rank", "output", fix=with_shape(op, new, at))
        if not shapes_compatible(output.shape, new):
            yield op.error(f"{noun} shape is inconsistent with new shape", "output", fix=with_shape(op, new, at))


@dialect.rule("tosa.row_gather_block_scaled")
def data_and_scales_are_gathered_alike(op: Op) -> Iterator[Problem]:
    """It gathers the same rows of the data and, if the block's size is not 1, of their scales."""
    count, results = len(op.types("values")), len(op.result_types)
    if not 0 < count < 3:
        yield op.error(f"expects values tensor list length to be 1 or 2, got {count}", "values")
    if results != count:
        message = "expects output tensor list length to match values tensor list length"
        yield op.error(f"{message}, got {results} results for {count} input tensors", "output")
    if (_block_size(op) == 1) != (count == 1):
        verb = "to be" if count == 1 else "to not be"
        yield op.error(
            f"requires block_size {verb} BLOCK_SIZE_1 when values tensor list length is {count}",
            "block_size",
        )
    for at in range(count):
        yield from check_same_elements(
            op, "values", position=at, other_position=at, nouns=f"values[{at}] and output[{at}]"
        )
    rows = yield from gathered_rows(op)
    known: dict[str, int] = {}
    yield from match_sizes(op, "values", ("batch", "rows", "channels"), known, 0)
    yield from match_sizes(op, "indices", ("batch",), known)
    if (channels := known.get("channels")) is not None and channels % _block_size(op):
        yield op.error(
            f"expects channels of values[0] ({channels}) to be divisible by block_size ({BLOCK_SIZE})", "values"
        )
    for at, last in enumerate(("channels", "channels#scale")[:count]):
        yield from match_sizes(op, "values", ("batch", "rows", last), known, at)
        yield from match_sizes(op, "output", ("batch", None, last), known, at)
        if (output := as_kind(op.result_types[at], ShapedType).shape) and not sizes_compatible(rows, output[1]):
            yield op.error(
                f"requires output[{at}] dimension 1 to have size {rows}, got {output[1]}",
                "output",
                fix=with_sizes(op, {1: rows}, at),
            )
    if (channels := known.get("channels")) and (blocks := known.get("channels#scale")) not in (
        None,
        channels // BLOCK_SIZE,
    ):
        message = f"expects channels of scale tensors to equal C/block_size ({channels}/{BLOCK_SIZE}), got {blocks}"
        yield op.error(message, "values")
