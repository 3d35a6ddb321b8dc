"""Reciprocals, and conversions between floats."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mlirls.dialects.nvgpu import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.literals import turned_off
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import as_kind
from mlirls.ir.problems import Problem
from mlirls.ir.types import BF16, F16, F32, F64, FloatType, VectorType, element_or_self
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_E8M0 = FloatType("f8E8M0FNU")


@dialect.rule("nvgpu.rcp")
def reciprocal_is_approximate(op: Op) -> Iterator[Problem]:
    """The reciprocal is the approximate one, which flushes to zero."""
    if "approx" in op.definition.attributes:
        if not op.flag("approx") or not op.flag("ftz"):
            yield op.error("has a limitation. non-approx or non-ftz is not supported yet.")
        if op.enum("rounding") != "none":
            fix = case_fix(op, "rounding", "none")
            yield op.error(f"has a limitation. {op.attr('rounding')} is not supported yet.", "rounding", fix=fix)
    elif (rounding := op.enum("rounding")) != "approx" or not op.has("ftz"):
        mode = f"#nvgpu<rcp_rounding_mode {rounding}>"
        fix = case_fix(op, "rounding", "approx") if op.has("ftz") else None
        yield op.error(f"has a limitation. {mode} or non-ftz is not supported yet.", "rounding", fix=fix)


dialect.carries_over("nvgpu.rcp")


def _elements(op: Op) -> tuple[FloatType, FloatType]:
    return as_kind(element_or_self(op.type("in")), FloatType), as_kind(element_or_self(op.result_type), FloatType)


@dialect.rule("nvgpu.extf", "nvgpu.truncf", since=TRUNK)
def conversion_keeps_the_shape(op: Op) -> Iterator[Problem]:
    """A scalar becomes a scalar, and a vector one of the same shape."""
    source, result = op.type("in"), op.result_type
    element = element_or_self(result)
    wanted = replace(source, element=element) if isinstance(source, VectorType) else element
    if isinstance(source, VectorType) != isinstance(result, VectorType):
        fix = with_type(op, wanted)
        yield op.error(
            f"input and output must both be scalars or both be vectors, got '{source}' and '{result}'", "out", fix=fix
        )
    if isinstance(source, VectorType) and isinstance(result, VectorType) and source.shape != result.shape:
        fix = with_type(op, wanted)
        yield op.error(f"input and output shapes must match, got '{source}' and '{result}'", "out", fix=fix)


@dialect.rule("nvgpu.truncf", since=TRUNK)
def truncation_rounds_as_its_types_allow(op: Op) -> Iterator[Problem]:
    """The result is narrower, the rounding mode suits both types, and only stochastic rounding has random bits."""
    (source, result), rounding, got = _elements(op), op.enum("rnd"), f"but got {op.attr('rnd')}"
    if result.width >= source.width:
        yield op.error(f"result type '{result}' must be narrower than operand type '{source}'", "out")
    if source.width not in (16, 32, 64):
        yield op.error(f"input type must be 64/32/16 bitwidth, but got {source.width}", "in")
    gives_halves = source == F32 and result in (F16, BF16)
    if result == _E8M0:
        if rounding not in ("rz", "rp"):
            fix = case_fix(op, "rnd", "rz")
            yield op.error(f"expects RZ or RP rounding mode when result type is e8m0, {got}", "rnd", fix=fix)
    elif rounding == "rs":
        if not gives_halves:
            types = f"got '{source}' -> '{result}'"
            fix = None if op.has("random_bits") else case_fix(op, "rnd", "rn")
            yield op.error(f"RS (stochastic) rounding is only supported for f32->f16/bf16, {types}", "rnd", fix=fix)
        if not op.has("random_bits"):
            yield op.error("random_bits operand is required with RS rounding", "rnd", fix=case_fix(op, "rnd", "rn"))
    elif gives_halves:
        if rounding not in ("rn", "rz"):
            fix = case_fix(op, "rnd", "rn")
            yield op.error(f"expects RN or RZ rounding mode for f32 to f16/bf16, {got}", "rnd", fix=fix)
    elif rounding != "rn":
        purpose = " for f64 input" if source == F64 and result.width >= 16 else ""
        yield op.error(f"expects RN rounding mode{purpose}, {got}", "rnd", fix=case_fix(op, "rnd", "rn"))
    if op.has("random_bits") and rounding != "rs":
        fix = case_fix(op, "rnd", "rs") if gives_halves else None
        yield op.error("random_bits can only be used with RS rounding mode", "random_bits", fix=fix)


@dialect.rule("nvgpu.extf", since=TRUNK)
def extension_gives_a_supported_type(op: Op) -> Iterator[Problem]:
    """The result is a wider float of 16, 32 or 64 bits, which is rounded to the nearest."""
    source, result = _elements(op)
    if result.width <= source.width:
        yield op.error(f"result type '{result}' must be wider than operand type '{source}'", "out")
    if result.width not in (16, 32, 64):
        yield op.error(f"result type must be 16, 32, or 64 bitwidth, but got {result.width}", "out")
    if source == _E8M0 and result not in (BF16, F32):
        yield op.error("expects bf16 or f32 output type when input type is e8m0.", "out")
    if op.enum("rnd") != "rn":
        yield op.error(f"expects RN rounding mode, but got {op.attr('rnd')}", "rnd", fix=case_fix(op, "rnd", "rn"))
    if op.flag("relu") and result == BF16:
        yield op.error("relu is not supported for bf16 destination", "relu", fix=turned_off(op, "relu"))
