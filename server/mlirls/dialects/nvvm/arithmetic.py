"""The modes of arithmetic on floats."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.nvvm import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.literals import turned_off
from mlirls.ir.problems import Fix, Problem
from mlirls.ir.types import BF16, F16, F64, element_or_self
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_NOUNS = {"nvvm.addf": " additions", "nvvm.subf": " subtractions", "nvvm.mulf": " multiplications"}


def _flushes_or_saturates(op: Op) -> bool:
    return op.flag("ftz") or op.enum("sat") != "none"


def _without_flush_or_saturation(op: Op) -> Fix | None:
    if op.enum("sat") == "none":
        return turned_off(op, "ftz")
    return None if op.flag("ftz") else case_fix(op, "sat", "none")


@dialect.rule("nvvm.fma", since=TRUNK)
def fused_modes_go_together(op: Op) -> Iterator[Problem]:
    """It names its rounding mode, and `relu` and `oob`, which are for 16-bit floats, exclude saturation."""
    if op.enum("rnd") == "none":
        yield op.error("rounding mode must be specified", "rnd", fix=case_fix(op, "rnd", "rn"))
    if op.flag("relu") and op.enum("sat") != "none":
        yield op.error("relu and saturation are not supported together", "relu", fix=turned_off(op, "relu"))
    if op.flag("oob") and _flushes_or_saturates(op):
        yield op.error("oob is not supported with saturation or FTZ", "oob", fix=turned_off(op, "oob"))
    if (op.flag("relu") or op.flag("oob")) and element_or_self(op.result_type) not in (F16, BF16):
        fix = turned_off(op, "relu" if op.flag("relu") else "oob")
        yield op.error("relu and oob are only supported for f16 and bf16", "res", fix=fix)


@dialect.rule(*_NOUNS, "nvvm.fma", since=TRUNK)
def modes_suit_the_float(op: Op) -> Iterator[Problem]:
    """16-bit floats round to the nearest, and neither `f64` nor `bf16` is flushed to zero or saturated."""
    element, noun = element_or_self(op.result_type), _NOUNS.get(op.name, "")
    if element == F64 and _flushes_or_saturates(op):
        fix = _without_flush_or_saturation(op)
        yield op.error(
            f"FTZ and saturation are not supported for{noun}{' involving' * bool(noun)} f64 type", "res", fix=fix
        )
    purpose = f"supported for {element} and vector<2x{element}>{noun}"
    if element in (F16, BF16) and op.enum("rnd") not in ("none", "rn"):
        yield op.error(f"only RN rounding mode is {purpose}", "rnd", fix=case_fix(op, "rnd", "rn"))
    if element == BF16 and _flushes_or_saturates(op):
        yield op.error(f"FTZ and saturation are not {purpose}", "res", fix=_without_flush_or_saturation(op))


@dialect.rule("nvvm.divf", since=TRUNK)
def division_is_rounded_or_approximate(op: Op) -> Iterator[Problem]:
    """It has a rounding mode, or else it is an `approx` or `full` division of `f32`."""
    if op.flag("approx") and op.flag("full"):
        yield op.error("'approx' and 'full' are mutually exclusive", "full", fix=turned_off(op, "full"))
    if op.flag("approx") or op.flag("full"):
        if op.result_type == F64:
            yield op.error("'approx' and 'full' forms are f32-only", "res")
        if op.enum("rnd") != "none":
            fix = case_fix(op, "rnd", "none")
            yield op.error("'approx' and 'full' forms do not accept a rounding mode", "rnd", fix=fix)
    elif op.enum("rnd") == "none":
        yield op.error("rounding mode cannot be None for the rounded divide", "rnd", fix=case_fix(op, "rnd", "rn"))


@dialect.rule("nvvm.sqrt", since=TRUNK)
def root_is_rounded(op: Op) -> Iterator[Problem]:
    """It names its rounding mode."""
    if op.enum("rnd") == "none":
        yield op.error("rounding mode cannot be None", "rnd", fix=case_fix(op, "rnd", "rn"))


@dialect.rule("nvvm.divf", "nvvm.sqrt", since=TRUNK)
def double_is_not_flushed(op: Op) -> Iterator[Problem]:
    """An `f64` is not flushed to zero."""
    if op.flag("ftz") and op.result_type == F64:
        yield op.error("FTZ is not supported for f64", "ftz", fix=turned_off(op, "ftz"))


@dialect.rule("nvvm.ex2", since=TRUNK)
def pair_decides_the_flush(op: Op) -> Iterator[Problem]:
    """A pair of `bf16` is flushed to zero, and a pair of `f16` is not."""
    element = element_or_self(op.result_type)
    if element == F16 and op.flag("ftz"):
        yield op.error("FTZ is not supported for vector<2xf16>", "ftz", fix=turned_off(op, "ftz"))
    if element == BF16 and not op.flag("ftz"):
        yield op.error("FTZ is required for vector<2xbf16>", "ftz")
