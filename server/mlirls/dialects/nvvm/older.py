"""Syntax and rules that MLIR 22 no longer has."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.nvvm import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.literals import turned_off
from mlirls.ir.problems import Problem
from mlirls.ir.types import I1, I32
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_TENSOR = "nvvm.cp.async.bulk.tensor"


@dialect.syntax("nvvm.vote.ballot.sync", until=20)
def read_ballot(p: OpParser) -> None:
    uses = p.operands()
    p.attr_dict()
    p.add_results(p.colon_type())
    p.add_operands(uses, (I32, I1))


@dialect.rule(f"{_TENSOR}.global.shared.cta", until=21)
def stored_tensor_has_few_dimensions(op: Op) -> Iterator[Problem]:
    """It has at most five coordinates."""
    if len(op.types("coordinates")) > 5:
        yield op.error("Maximum 5 coordinates and dimension is supported.", "coordinates", plain=True)


@dialect.rule(f"{_TENSOR}.shared.cluster.global", f"{_TENSOR}.prefetch", f"{_TENSOR}.reduce", until=21)
def offsets_suit_the_coordinates(op: Op) -> Iterator[Problem]:
    """It has one to five coordinates. With `im2col` it has at least three, and an offset for each but two."""
    rank, offsets = len(op.types("coordinates")), len(op.types("im2colOffsets")) if op.has("im2colOffsets") else 0
    if not 1 <= rank <= 5:
        yield op.error("expects coordinates between 1 to 5 dimension", "coordinates", plain=True)
    if rank < 3 and (offsets or op.enum("mode") == "im2col"):
        yield op.error("to use im2col mode, the tensor has to be at least 3-dimensional", "coordinates", plain=True)
    if offsets not in (0, rank - 2):
        yield op.error("im2col offsets must be 2 less than number of coordinates", "im2colOffsets", plain=True)


@dialect.rule("nvvm.convert.f16x2.to.f8x2", "nvvm.convert.bf16x2.to.f8x2", until=21)
def pair_converts_to_a_supported_type(op: Op) -> Iterator[Problem]:
    """A pair of `bf16` becomes `ue8m0`, and a pair of `f16` either of the other 8-bit floats."""
    source, is_exponent = op.name.split(".")[2], op.enum("type") == "ue8m0"
    if is_exponent != (source == "bf16x2"):
        types = ".e4m3 or .e5m2 types are" if is_exponent else ".ue8m0 type is"
        yield op.error(f"Only {types} supported for conversions from {source} to f8x2.", "type")


@dialect.rule("nvvm.convert.f32x2.to.f8x2", until=21)
def modes_suit_the_named_float(op: Op) -> Iterator[Problem]:
    """`ue8m0` rounds up or to zero and has no `relu`. The other types round to the nearest, and saturate."""
    purpose = "supported for conversions from f32x2 to"
    if op.enum("type") == "ue8m0":
        if op.enum("rnd") not in ("rz", "rp"):
            yield op.error(f"Only RZ or RP rounding modes are {purpose} .ue8m0x2 type", "rnd")
        if op.flag("relu"):
            yield op.error("relu not supported for conversions to .ue8m0x2 type", "relu", fix=turned_off(op, "relu"))
    elif op.enum("rnd") != "rn":
        fix = case_fix(op, "rnd", "rn")
        yield op.error(f"Only RN rounding mode is {purpose} .e4m3x2 or .e5m2x2 types", "rnd", fix=fix)
    elif op.enum("sat") != "satfinite":
        fix = case_fix(op, "sat", "satfinite")
        yield op.error(f"Only SATFINITE saturation mode is {purpose} .e4m3x2 or .e5m2x2 types", "sat", fix=fix)
