"""TOSA before 1.0, in MLIR 19 and 20: shapes and zero points were attributes."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.restating import with_element, with_shape
from mlirls.dialects.shared.shapes import as_kind, is_permutation, times
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.arithmetic import bounds_as
from mlirls.dialects.tosa.layout import (
    as_permuted,
    check_new_shape,
    check_permuted_sizes,
    padded_shape,
    reshaping_keeps_any_element_type,
)
from mlirls.dialects.tosa.tensors import constant_integers, element, shape, shape_rank, sizes, stored, tensor
from mlirls.dialects.tosa.windows import accumulator_suits_the_input, check_average_accumulator
from mlirls.ir.attributes import FloatAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import I32, FloatType, IntegerType, ShapedType
from mlirls.verify.view import Op

_CONVOLUTIONS = ("tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d")


# The rules that read a part which has changed say from which version they hold.
dialect.carries_over(
    *("tosa.apply_scale", "tosa.argmax", "tosa.avg_pool2d", "tosa.clamp", "tosa.matmul", "tosa.max_pool2d"),
    *("tosa.maximum", "tosa.minimum", "tosa.mul", "tosa.negate", "tosa.pad", "tosa.reduce_max", "tosa.reduce_min"),
    *("tosa.rescale", "tosa.reshape", "tosa.resize", "tosa.slice", "tosa.tile", "tosa.transpose", "tosa.variable"),
    *(*_CONVOLUTIONS, "tosa.transpose_conv2d"),
    until=21,
)
dialect.renamed({"values": "value"}, "tosa.const", "tosa.const_shape", until=20)


def _signless(op: Op, group: str) -> str:
    return str(stored(op, group)).lstrip("su")


@dialect.rule(*_CONVOLUTIONS, "tosa.fully_connected", "tosa.avg_pool2d", "tosa.reshape", until=19)
def no_dimension_is_empty(op: Op) -> Iterator[Problem]:
    """Each dimension has a size of at least 1."""
    if 0 in (as_kind(op.operand_types[0], ShapedType).shape or ()):
        message = "tensor has a dimension with size zero. Each dimension of a tensor must have size >= 1"
        yield op.error(message, op.type_part(op.definition.operands[0].name))


@dialect.rule(*_CONVOLUTIONS, "tosa.fully_connected", "tosa.transpose_conv2d", until=20)
def integers_come_with_their_quantization(op: Op) -> Iterator[Problem]:
    """The input and the weights are both floats, or else the op has `quantization_info`."""
    if not op.definition.has_verifier:
        return
    weight = op.definition.operands[1].name
    for name in ("input", weight):
        if shape(op, name) is None:
            yield op.error(f"expect a ranked tensor for {name}, got '{op.type(name)}'", op.type_part(name))
    types = element(op, "input"), element(op, weight)
    if (is_float := isinstance(types[0], FloatType)) != isinstance(types[1], FloatType):
        message = f"expect both input and weight to be float or not together, got '{types[0]}' and '{types[1]}'"
        yield op.error(message, op.type_part(weight))
    if is_float == op.has("quantization_info"):
        yield op.error("quantizationattr is required for quantized type, and not allowed for float type")


dialect.rule(*_CONVOLUTIONS, "tosa.transpose_conv2d", since=20, until=20)(accumulator_suits_the_input)


@dialect.rule("tosa.avg_pool2d", until=20)
def average_keeps_the_elements(op: Op) -> Iterator[Problem]:
    """The output has the input's element type, which decides that of the accumulator."""
    yield from check_average_accumulator(op)
    input = _signless(op, "input")
    is_supported = input in ("i8", "i16", "f16", "bf16", "f32")
    if input != _signless(op, "output") or not is_supported:
        yield op.error(
            "input/output element types are incompatible.",
            "output",
            fix=with_element(op, element(op, "input")) if is_supported else None,
        )


@dialect.rule("tosa.clamp", until=20)
def float_bounds_hold_the_elements(op: Op) -> Iterator[Problem]:
    """The float bounds have one type, which is the elements' or wider."""
    low, high = (op.require(name, FloatAttr).type for name in ("min_fp", "max_fp"))
    if isinstance(type := element(op, "input"), FloatType) and (
        low is not high or (low is not type and as_kind(low, FloatType).width <= type.width)
    ):
        yield op.error(
            "min/max attributes types are incompatible with input/output element types.",
            "min_fp",
            fix=bounds_as(op, type, "min_fp", "max_fp"),
        )


@dialect.rule("tosa.mul", until=20)
def factors_have_one_type_and_rank(op: Op) -> Iterator[Problem]:
    """The factors have one element type and one rank, and the product is at least as wide."""
    left, right, product = (element(op, name) for name in ("input1", "input2", "output"))
    if not isinstance(product, IntegerType):
        if not left is right is product:
            yield op.error(
                "requires the same element type for all operands and results",
                "output",
                fix=with_element(op, left) if left is right else None,
            )
    elif not isinstance(left, IntegerType) or left is not right:
        yield op.error("requires the same element type for all operands", op.type_part("input2"))
    elif left.width > product.width:
        yield op.error(
            "invalid data type size for operands or result",
            "output",
            fix=with_element(op, I32) if left.width <= I32.width else None,
        )
    ranks = {tensor(op, name).rank for name in ("input1", "input2")} - {None}
    if len(ranks) > 1:
        yield op.error("operands don't have matching ranks", op.type_part("input2"))
    if ranks and tensor(op, "output").rank not in (None, *ranks):
        yield op.error("result type has different rank than operands", "output")


@dialect.rule("tosa.pad", since=20, until=20)
def each_dimension_has_two_paddings(op: Op) -> Iterator[Problem]:
    """The output has the input's rank, and the padding twice as many numbers."""
    rank = len(shape(op, "input1") or ())
    if tensor(op, "output").rank not in (None, rank):
        yield op.error("expect same input and output tensor rank.", "output", fix=with_shape(op, padded_shape(op)))
    if (count := shape_rank(op, "padding")) != 2 * rank:
        message = f"expected padding tensor dim 0 to have size {2 * rank} (2*rank(shape1)) but got size {count}"
        yield op.error(message, op.type_part("padding"))


@dialect.rule("tosa.reshape", until=20)
def stated_shape_holds_the_elements(op: Op) -> Iterator[Problem]:
    """`new_shape` is the result's, and has as many elements as the input."""
    yield from check_new_shape(op, op.integers("new_shape"), "new_shape")
    yield from reshaping_keeps_any_element_type(op)


@dialect.rule("tosa.slice", until=20)
def each_dimension_has_a_start_and_a_size(op: Op) -> Iterator[Problem]:
    """`start` and `size` are as long as the input's rank."""
    for name in ("start", "size"):
        if as_kind(op.operand_types[0], ShapedType).rank not in (None, len(op.integers(name))):
            yield op.error(f"length of {name} attribute is not equal rank of input shape", name)


@dialect.rule("tosa.tile", until=19)
def each_dimension_has_a_stated_multiple(op: Op) -> Iterator[Problem]:
    """`multiples` is as long as the rank of the input and of the output."""
    input, output, count = tensor(op, "input1").rank, tensor(op, "output").rank, len(op.integers("multiples"))
    if (rank := output if input is None else input) not in (None, count):
        yield op.error(f"expect 'multiples' array to have length {rank} but got {count}.", "multiples")
    if output not in (None, count):
        pairs = zip(sizes(op, "input1", count), op.integers("multiples"), strict=True)
        tiled = tuple(times(size, multiple if multiple > 0 else None) for size, multiple in pairs)
        yield op.error("expect same input and output tensor rank.", "output", fix=with_shape(op, tiled))


@dialect.rule("tosa.transpose", until=20)
def permutation_fits_the_ranks(op: Op) -> Iterator[Problem]:
    """The second operand lists each dimension of the input once, in the output's order."""
    input, output, listed = tensor(op, "input1"), tensor(op, "output"), shape(op, "perms")
    if listed is not None and len(listed) != 1:
        yield op.error(f"expected permutation tensor to be rank 1 but got rank {len(listed)}", op.type_part("perms"))
    for side, rank in (("input", input.rank), ("output", output.rank)):
        if side == "output" and None not in (input.rank, rank) and input.rank != rank:
            yield op.error(
                "expected input tensor rank to equal result tensor rank",
                "output",
                fix=as_permuted(op, constant_integers(op, "perms")),
            )
        if listed and listed[0] is not None and rank not in (None, listed[0]):
            message = f"expected permutation tensor dim 0 to have size {rank} ({side} rank) but got size {listed[0]}"
            yield op.error(message, op.type_part("perms"))
    if (order := constant_integers(op, "perms")) is None:
        return
    if not is_permutation(order):
        yield op.error("expected valid permutation tensor", "perms")
    if op.since(20):
        yield from check_permuted_sizes(op, order)
