"""TOSA's products of matrices."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.shapes import bit_width, broadcast_shapes, sizes_compatible
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.tensors import (
    check_output_shape,
    check_zero_points,
    element,
    has_one_scale,
    is_block_scaled,
    shape,
    show,
    stored,
)
from mlirls.ir.problems import Problem
from mlirls.ir.types import F32
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_PRODUCTS = ("tosa.matmul", "tosa.matmul_t")


@dialect.rule(*_PRODUCTS, since=21)
def matrices_are_quantized_alike(op: Op) -> Iterator[Problem]:
    """Both matrices are quantized to one width, or neither is, and each has a zero point of its own type."""
    a, b = element(op, "a"), element(op, "b")
    if has_one_scale(a) != has_one_scale(b):
        message = f"expect operands to be both quantized or both not quantized, got '{a}' and '{b}'"
        yield op.error(message, op.type_part("b"))
    widths = bit_width(stored(op, "a")), bit_width(stored(op, "b"))
    if has_one_scale(a) and widths[0] != widths[1]:
        message = f"expect quantized operands to have same widths, got {widths[0]} and {widths[1]}"
        yield op.error(message, op.type_part("b"))
    if op.name == "tosa.matmul" and not has_one_scale(a) and a is not b and op.until(21):
        yield op.error(f"expect same element type for inputs a and b, got '{a}' and '{b}'", op.type_part("b"))
    for name in "ab":
        type, point = stored(op, name), stored(op, f"{name}_zp")
        if point is not (F32 if is_block_scaled(type) else type):
            wanted = "compatible element types" if is_block_scaled(type) else "the same element type"
            message = f"expect input {name} and {name}_zp have {wanted}, got '{type}' and '{point}'"
            yield op.error(message, op.type_part(f"{name}_zp"))
    yield from check_zero_points(op, "a_zp", "b_zp")


@dialect.rule(*_PRODUCTS, since=TRUNK)
def matrices_give_the_output_shape(op: Op) -> Iterator[Problem]:
    """The matrices share their inner size, and their batch dimensions broadcast to the output's."""
    a, b, output = shape(op, "a"), shape(op, "b"), shape(op, "output")
    height, channels = a[-2:] if a else (None, None)
    depth, width = b[-2:] if b else (None, None)
    if op.name == "tosa.matmul_t":
        depth, width = width, depth
    if not sizes_compatible(channels, depth):
        yield op.error(f"expected channels of b to match size {channels}, got {depth}", op.type_part("b"))
    left, right = (a or ())[:-2], (b or ())[:-2]
    if output and len(output) < (least := max(len(left), len(right)) + 2):
        yield op.error(f"expected output rank of at least {least}, got {len(output)}", "output")
    if not (a and b):
        unknown = (None,) * (len(output or ()) - 2)
        left, right = left if a else unknown, right if b else unknown
    if (batch := broadcast_shapes(left, right)) is None:
        got = f"got a=[{show(left)}] and b=[{show(right)}]"
        yield op.error(f"expected batch dimensions of a and b to be broadcast compatible, {got}", op.type_part("b"))
    else:
        yield from check_output_shape(op, (*batch, height, width))
