"""`!tosa.block_scaled`, an element that shares its scale with the rest of its block."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.shapes import as_kind
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.tensors import element, is_block_scaled
from mlirls.ir.attributes import Attribute, FloatAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Fix, Part, Problem
from mlirls.ir.types import DialectType, FloatType, IntegerType, ShapedType, Type
from mlirls.ir.versions import TRUNK
from mlirls.syntax.reader import Reader
from mlirls.verify.view import Op

BLOCK_SIZE = 32


@dialect.type_syntax("tosa.block_scaled", since=TRUNK)
def block_scaled(p: Reader) -> Type:
    def scale() -> Attribute:
        value = p.attribute_of_kind(FloatAttr, scale_type if isinstance(scale_type, FloatType) else None)
        start = p.position
        if p.accept(":") and (stated := p.read_type()) is not scale_type:
            message = f"parsed attribute type '{stated}' does not match expected scale type '{scale_type}'"
            p.fail(message, start, Code.INVALID_TYPE)
        return value

    definition = p.catalog.type("tosa.block_scaled")
    assert definition and definition.params[0].enum
    p.expect("<")
    block = p.enum(definition.params[0].enum)
    scale_type, value_type = p.colon_type(), p.colon_type()
    text, scales = f"{block}:{scale_type}:{value_type}", []
    if p.accept(","):
        p.expect("{")
        scales = p.separated(scale)
        p.expect("}")
        text += f", {{{comma(str(each).partition(' : ')[0] for each in scales)}}}"
    p.expect(">")
    params = zip((each.name for each in definition.params), (block, scale_type, value_type, tuple(scales)), strict=True)
    return DialectType(definition.name, tuple(params), f"!{definition.name}<{text}>")


def _fault(tensor: ShapedType, has_scales: bool) -> str | None:
    scales = as_kind(tensor.element, DialectType)["scale_values"]
    if scales and not has_scales:
        return "block scaled tensor type with scale values is not allowed"
    if tensor.shape is None:
        return None
    if not tensor.shape:
        return "block scaled tensor type must have rank greater than zero"
    if (last := tensor.shape[-1]) and last % BLOCK_SIZE:
        return f"last dimension of block scaled tensor type ({last}) must be divisible by block size ({BLOCK_SIZE})"
    if scales and (count := tensor.element_count) and count // BLOCK_SIZE != len(scales):
        got = f"expected {count // BLOCK_SIZE}, got {len(scales)}"
        return f"block scaled tensor type with scale values must have scale values for each block, {got}"
    return None


@dialect.trait_rule("TosaOp")
def scaled_tensors_have_whole_blocks(op: Op) -> Iterator[Problem]:
    """The last dimension of a block-scaled tensor is a multiple of the block's size."""
    for kind, groups in (("operand", op.definition.operands), ("result", op.definition.results)):
        for group in groups:
            for at, type in zip(op.positions(group.name), op.types(group.name), strict=True):
                if isinstance(type, ShapedType) and is_block_scaled(type.element) and (fault := _fault(type, False)):
                    place = Part("operand_type" if kind == "operand" else "result_type", at)
                    yield op.error(f"{kind} #{at} must be {group.constraint.summary}: {fault}, but got '{type}'", place)


def check_scaled_constant(op: Op, type: ShapedType) -> Iterator[Problem]:
    """The constant's type has the scales, and the result's is the same without them."""
    held, result = as_kind(type.element, DialectType), element(op, "output")
    if not held["scale_values"]:
        yield op.error("attribute block scaled type must have scale values", "values")
    if fault := _fault(type, True):
        yield op.error(f"attribute block scaled type is invalid: {fault}", "values")
    if not is_block_scaled(result):
        yield op.error("result type must be block scaled type if attribute is block scaled type", "output")
    if as_kind(result, DialectType).params[:-1] != held.params[:-1]:
        message = "expected block scaled element type to be compatible between attr and result"
        yield op.error(f"{message}, got '{held}' vs. '{result}'", "output")


@dialect.rule("tosa.cast", since=TRUNK)
def cast_suits_its_elements(op: Op) -> Iterator[Problem]:
    """Only integers are unsigned, and block-scaled elements are cast to and from floats."""
    input, output = element(op, "input"), element(op, "output")
    if op.flag("input_unsigned") and not isinstance(input, IntegerType):
        yield op.error(
            f"attribute input_unsigned requires integer type inputs. Got: '{input}'",
            "input_unsigned",
            fix=Fix.replace(op.part("input_unsigned"), "false"),
        )
    others = [type for type in (input, output) if not is_block_scaled(type)]
    if not others:
        yield op.error("requires exactly one of input or output to have block scaled element type", "output")
    if len(others) == 1 and not isinstance(others[0], FloatType):
        message = "requires non-block-scaled element type to be floating-point when casting to or from block scaled"
        yield op.error(f"{message} element type, got '{others[0]}'", "output")


@dialect.rule("tosa.resize", since=TRUNK)
def scaled_images_are_not_interpolated(op: Op) -> Iterator[Problem]:
    """A block-scaled image is resized by its nearest neighbours."""
    if is_block_scaled(element(op, "input")) and op.enum("mode") != "NEAREST_NEIGHBOR":
        yield op.error("requires NEAREST_NEIGHBOR mode for block scaled input", "mode")
