"""Matrix products."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.amdgpu import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.literals import number_fix
from mlirls.dialects.shared.shapes import as_kind, bit_width
from mlirls.ir.attributes import IntegerAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import BF16, F16, F32, F64, I8, I16, I32, FloatType, IntegerType, Type, VectorType, element_or_self
from mlirls.ir.versions import BASE, TRUNK
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_WAVE_SIZE = 64
_FP4, _E8M0, _E4M3 = FloatType("f4E2M1FN"), FloatType("f8E8M0FNU"), FloatType("f8E4M3FN")

_ACCUMULATORS = {"f16": (F32, F16), "bf16": (F32, BF16), "integer": (I32,), "fp8": (F32,)}
_TWICE = "expected dense source operand to have exactly double the number of elements of the sparse source operand"

dialect.carries_over("amdgpu.mfma", "amdgpu.wmma")


@dialect.directive("MNKDimensionList")
def read_product_shape(p: OpParser) -> tuple[IntegerAttr, ...]:
    """`16x16x4`."""
    start = p.position
    sizes = p.dimensions(allow_dynamic=False, trailing_x=False)
    if len(sizes) != 3:
        p.fail("expected 3 dimensions in MNK dimension list", start)
    attributes = tuple(IntegerAttr(((size or 0) + (1 << 31)) % (1 << 32) - (1 << 31), I32) for size in sizes)
    for attribute in dict.fromkeys(attributes):
        p.mark("value", start, attribute)
    return attributes


def _length(type: Type) -> int:
    return type.element_count if isinstance(type, VectorType) else 1


def _holds_floats(type: Type, *widths: int) -> bool:
    element = element_or_self(type)
    return isinstance(element, FloatType) and (not widths or element.width in widths)


def _check_lengths(
    op: Op, source: str, source_length: int, blocks: int = 1, lanes: int = _WAVE_SIZE
) -> Iterator[Problem]:
    """Each lane of a wave holds an equal share of a matrix."""
    lengths = (("source", source, "k", source_length), ("result", "destC", "n", _length(op.type("destC"))))
    for noun, group, columns, length in lengths:
        expected = op.integer("m") * op.integer(columns) * blocks // lanes
        if length != expected:
            yield op.error(f"expected {expected} {noun} values for this operation but got {length}", group)


@dialect.rule("amdgpu.mfma")
def mfma_operands_fit(op: Op) -> Iterator[Problem]:
    """The sources have one type, or are equally long vectors of small floats. Each of the 64 lanes holds an equal share
    of them and of the result."""
    a, b = op.type("sourceA"), op.type("sourceB")
    if not _holds_floats(a, 4, 6, 8):
        if a != b:
            yield op.error("expected both non-small-float source operand types to match exactly", "sourceB")
    elif not _holds_floats(b, 4, 6, 8):
        yield op.error("expected both source operands to have small-float elements if one does", "sourceB")
    elif _length(a) != _length(b):
        yield op.error("expected both small-float source vectors to have the same length", "sourceB")
    element = element_or_self(a)
    packed_bytes = element.width // 8 if isinstance(element, IntegerType) and element.width in (32, 64) else 1
    yield from _check_lengths(op, "sourceA", _length(a) * packed_bytes, op.integer("blocks"))


@dialect.rule("amdgpu.mfma")
def mfma_options_fit_the_precision(op: Op) -> Iterator[Problem]:
    """`abid` is below 2 to the power of `cbsz`. Only a product of `f64` negates, and it permutes no lanes."""
    is_double = element_or_self(op.type("destC")) == F64
    if is_double and op.enum("blgp") != "none":
        fix = case_fix(op, "blgp", "none")
        yield op.error("double-precision ops do not support permuting lanes of B", "blgp", fix=fix)
    if is_double and op.integer("cbsz"):
        fix = number_fix(op, "cbsz", 0)
        yield op.error("double-precision ops do not support permuting lanes of A", "cbsz", fix=fix)
    if op.integer("abid") % (1 << 32) >= 1 << (op.integer("cbsz") % 32):
        yield op.error("block ID for permuting A (abid) must be below 2 ** cbsz", "abid")
    for flag in ("negateA", "negateB", "negateC"):
        if op.has(flag) and not is_double:
            yield op.error("negation flags only available for double-precision operations", flag)


def _check_same_elements(op: Op) -> Iterator[Problem]:
    """The two kinds of 8-bit float may be mixed."""
    a, b = op.type("sourceA"), op.type("sourceB")
    if element_or_self(a) != element_or_self(b) and not (_holds_floats(a, 8) and _holds_floats(b, 8)):
        yield op.error("expected source operands to have the same element type", "sourceB")


@dialect.rule("amdgpu.sparse_mfma")
def sparse_operands_fit(op: Op) -> Iterator[Problem]:
    """The dense source is twice as long as the sparse one and has its element type, though 8-bit floats may be
    mixed."""
    if _length(op.type("sourceB")) != 2 * _length(op.type("sourceA")):
        yield op.error(_TWICE, "sourceB")
    yield from _check_same_elements(op)


@dialect.rule("amdgpu.sparse_mfma", until=BASE)
def sparse_indices_fit_the_width(op: Op) -> Iterator[Problem]:
    """8-bit sources have two sets of 16-bit indices, and wider ones four of 8 bits."""
    indices, is_narrow = op.type("sparseIdx"), bit_width(element_or_self(op.type("sourceA"))) == 8
    bits, expected = (8, VectorType((2,), I16)) if is_narrow else (16, VectorType((4,), I8))
    if op.integer("cbsz") == 0 and not 0 <= op.integer("abid") < expected.element_count:
        fix = number_fix(op, "abid", *range(expected.element_count))
        yield op.error(
            f"ABID must be {'0 or 1' if is_narrow else 'between 0 and 3'} for {bits}-bit source data", "abid", fix=fix
        )
    if (_length(indices), element_or_self(indices)) != (expected.element_count, expected.element):
        yield op.error(
            f"expected {expected} sparse indices for {bits}-bit source data, but got '{indices}'", "sparseIdx"
        )


@dialect.rule("amdgpu.sparse_mfma", since=TRUNK)
def sparse_indices_fit_the_variant(op: Op) -> Iterator[Problem]:
    """The 32 bits of indices hold one, two or four sets, by the size of the product, and `abid` picks one of them."""
    indices, size = op.type("sparseIdx"), (op.integer("m"), op.integer("k"))
    is_narrow = bit_width(element_or_self(op.type("sourceA"))) == 8
    if is_narrow and size in ((16, 128), (32, 64)):
        for name in ("cbsz", "abid"):
            if op.integer(name):
                fix = number_fix(op, name, 0)
                yield op.error(
                    f"{name.upper()} must be 0 for this variant (field is ignored by hardware)", name, fix=fix
                )
        if indices != I32:
            message = f"expected i32 sparse indices for this variant (no internal set structure), but got '{indices}'"
            yield op.error(message, "sparseIdx")
        return
    sets, element = (4, I8) if not is_narrow and size in ((16, 32), (32, 16)) else (2, I16)
    if op.integer("cbsz") == 0 and not 0 <= op.integer("abid") < sets:
        fix = number_fix(op, "abid", *range(sets))
        yield op.error(f"ABID must be in [0, {sets - 1}] for this variant", "abid", fix=fix)
    if (_length(indices), element_or_self(indices)) != (sets, element):
        message = f"expected vector<{sets}x{element}> sparse indices for this variant, but got '{indices}'"
        yield op.error(message, "sparseIdx")


@dialect.rule("amdgpu.sparse_mfma")
def sparse_operands_are_shares_of_the_wave(op: Op) -> Iterator[Problem]:
    """Each of the 64 lanes holds an equal share of the dense source and of the result."""
    return _check_lengths(op, "sourceB", _length(op.type("sourceB")))


@dialect.rule("amdgpu.sparse_wmma", since=TRUNK)
def sparse_wave_operands_fit(op: Op) -> Iterator[Problem]:
    """The dense source is twice as long as the sparse one, and the lanes share it and the result equally."""
    sparse, dense = op.type("sourceA"), op.type("sourceB")
    has_nibbles = bit_width(element_or_self(sparse)) == bit_width(element_or_self(dense)) == 4
    if has_nibbles and op.has("wave64") and op.integer("k") == 32:
        if _length(dense) != _length(sparse):
            yield op.error("expected dense source operand to have exactly the same the number of elements", "sourceB")
    elif _length(dense) != 2 * _length(sparse):
        yield op.error(_TWICE, "sourceB")
    if not _holds_floats(sparse) == _holds_floats(dense) == _holds_floats(op.type("destC")):
        yield op.error("source operand and destination operands must all be either integer or float types", "destC")
    yield from _check_same_elements(op)
    yield from _check_lengths(op, "sourceB", _length(dense), lanes=64 if op.has("wave64") else 32)


@dialect.rule("amdgpu.dot", since=TRUNK)
def dot_accumulator_and_flags_fit(op: Op) -> Iterator[Problem]:
    """The accumulator suits the sources, only integers have signs, and only some products can be clamped."""
    yield from _check_same_elements(op)
    element, total = element_or_self(op.type("sourceA")), op.type("destC")
    kind = "fp8" if _holds_floats(element, 8) else str(element) if _holds_floats(element) else "integer"
    if total not in _ACCUMULATORS[kind]:
        yield op.error(f"expected {' or '.join(map(str, _ACCUMULATORS[kind]))} accumulator for {kind} sources", "destC")
    unsigned = [flag for flag in ("unsignedA", "unsignedB") if op.has(flag)]
    if unsigned and kind != "integer":
        yield op.error("unsignedA/unsignedB are only valid for integer source types", unsigned[0])
    if len(unsigned) == 1 and element == I16:
        yield op.error("mixed-sign dot is not supported for 16-bit integer sources", unsigned[0])
    if op.has("clamp") and (kind == "fp8" or total == element):
        yield op.error("clamp is not supported for this (source, accumulator) combination", "clamp")


@dialect.rule("amdgpu.wmma")
def wmma_operands_fit(op: Op) -> Iterator[Problem]:
    """The sources have one length and one element type, though 8-bit floats may be mixed. They are floats exactly if
    the result is, and only integers are clamped or unsigned."""
    a, b = op.type("sourceA"), op.type("sourceB")
    if _length(a) != _length(b) and op.since(21):
        yield op.error(f"source vectors have different lengths: '{a}' vs. '{b}'", "sourceB")
    if _holds_floats(a) != _holds_floats(op.type("destC")):
        kind = "int" if _holds_floats(a) else "float"
        yield op.error(f"{'e' if op.since(BASE) else 'E'}xpected {kind} sources with {kind} destination", "sourceA")
    if not _holds_floats(a, 8) and element_or_self(a) != element_or_self(b) and op.since(21):
        yield op.error(f"source element types must match (except for fp8/bf8) but have '{a}' and '{b}'", "sourceB")
    for flag in ("clamp", "unsignedA", "unsignedB"):
        if op.has(flag) and _holds_floats(a) and op.since(BASE):
            subject = "clamp flag is" if flag == "clamp" else "unsigned flags are"
            yield op.error(f"{subject} not supported for float types", flag)


@dialect.rule("amdgpu.scaled_wmma")
def scaled_operands_fit(op: Op) -> Iterator[Problem]:
    """The sources and the result are as long as the shape needs, and the scales' types suit the sources'. A product of
    32 rows has 4-bit floats, and A's scales start in lane 0."""
    a, b, scale_a, scale_b = (
        as_kind(op.type(name), VectorType).element for name in ("sourceA", "sourceB", "scaleA", "scaleB")
    )
    rows, found = op.integer("m"), _length(op.type("destC"))
    if found != rows // 2:
        yield op.error(f"expected output vector of length {rows // 2} but got {found}", "destC")
    if rows == 32 and _FP4 not in (a, b):
        yield op.error("32x16x128 only supports fp4 element types", "sourceA")
    for group, expected in (("sourceA", rows * 4), ("sourceB", 64)):
        if (found := _length(op.type(group))) != expected:
            yield op.error(f"for {rows}x16x128, {group} must have {expected} elements but got {found}", group)
    if rows == 32 and op.integer("a_first_scale_lane"):
        fix = number_fix(op, "a_first_scale_lane", 0)
        yield op.error("for 32x16x128, a_first_scale_lane must be 0", "a_first_scale_lane", fix=fix)
    # Once either scale is E4M3, that is the scale of each fp4 matrix and of no other.
    if _E4M3 in (scale_a, scale_b) and (a == _FP4, b == _FP4) != (scale_a == _E4M3, scale_b == _E4M3):
        types = f"sourceA='{a}', scaleA='{scale_a}', sourceB='{b}', scaleB='{scale_b}'"
        yield op.error(f"invalid combination of matrix and scale types: {types}")
