"""Exchanges between lanes, and small floats that are packed into a lane's registers."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.amdgpu import dialect
from mlirls.dialects.shared.literals import number_fix
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import bit_width
from mlirls.ir.attributes import UNIT, ArrayAttr, IntegerAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import element_or_self
from mlirls.verify.view import Op


@dialect.rule("amdgpu.dpp")
def argument_fits_the_permutation(op: Op) -> Iterator[Problem]:
    """The value has at most 64 bits. `quad_perm` takes four lanes from 0 to 3, a row's shift or rotation takes a
    distance from 1 to 15, and the other kinds take nothing."""
    if (bit_width(op.type("src")) or 0) > 64:
        yield op.error("integer and floating point types larger than 64 bits are not supported", "result")
    kind, argument = op.enum("kind"), op.attr("permArgument")
    if kind == "quad_perm":
        if not isinstance(argument, ArrayAttr) or len(argument.items) != 4:
            yield op.error("quad_perm attribute must have exactly 4 elements", "permArgument")
        if not all(0 <= lane <= 3 for lane in op.integers("permArgument")):
            yield op.error("Each element of quad_perm must be in the range [0, 3]", "permArgument")
    elif kind in ("row_shl", "row_shr", "row_ror"):
        if argument is None:
            yield op.error(f"Attribute '{kind}' value not specified", "kind")
        if isinstance(argument, IntegerAttr) and not 1 <= argument.value <= 15:
            yield op.error("Attribute value must be between 1 and 15", "permArgument")
    elif argument not in (None, UNIT):
        yield op.error("Expected unit attribute for permArgument, but found non-trivial argument", "permArgument")


@dialect.rule("amdgpu.permlane_swap")
def rows_have_a_supported_length(op: Op) -> Iterator[Problem]:
    """The rows are 16 or 32 lanes long."""
    if op.integer("row_length") not in (16, 32):
        fix = number_fix(op, "row_length", 16, 32)
        yield op.error("row_length attribute must either be 16 or 32.", "row_length", fix=fix)


@dialect.rule("amdgpu.packed_trunc_2xfp8", "amdgpu.packed_stoch_round_fp8", "amdgpu.packed_scaled_trunc")
def existing_values_are_like_the_result(op: Op) -> Iterator[Problem]:
    """The existing values have the result's type."""
    if op.optional_type("existing") not in (None, op.result_type):
        fix = with_type(op, op.type("existing"))
        yield op.error("existing values must have same type as result", op.type_part("existing"), fix=fix)


@dialect.rule("amdgpu.scaled_ext_packed_matrix")
def first_scale_fits_the_block(op: Op) -> Iterator[Problem]:
    """For 4-bit and 6-bit floats, the first scale byte is 0 or a sixteenth of the block size. For 8-bit floats in
    blocks of 16, the first lane and byte are 0 and 0, or 16 and 2."""
    block, lane, byte = (op.integer(name) for name in ("blockSize", "firstScaleLane", "firstScaleByte"))
    if bit_width(element_or_self(op.type("source"))) != 8:
        if byte not in (0, block // 16):
            message = f"blockSize of {block} can only have firstScaleByte be 0 or {block // 16} for f4 and f6."
            yield op.error(message, "firstScaleByte", fix=number_fix(op, "firstScaleByte", 0, block // 16))
    elif block == 16 and (lane, byte) not in ((0, 0), (16, 2)):
        message = "blockSize of 16 can only have (firstScaleLane, firstScaleByte) be (0, 0) or (16, 2) for f8."
        yield op.error(message, "firstScaleByte", fix=number_fix(op, "firstScaleByte", lane // 8))
