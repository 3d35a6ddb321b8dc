"""Conversions between narrow floats."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.nvvm import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.literals import turned_off
from mlirls.ir.problems import Fix, Problem
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_F8, _F6, _F4, _EXPONENT = ("f8E4M3FN", "f8E5M2"), ("f6E2M3FN", "f6E3M2FN"), ("f4E2M1FN",), ("f8E8M0FNU",)
_ONCE_ONLY_EXPONENTS = ("bf16x2.to.f8x2", "f8x2.to.bf16x2")
_NARROW_TYPES = {
    f"nvvm.convert.{conversion}": types
    for types, conversions in (
        (_F8, ("f16x2.to.f8x2", "f8x2.to.f16x2", "f32x4.to.f8x4")),
        (_F6, ("f32x2.to.f6x2", "f6x2.to.f16x2", "f32x4.to.f6x4")),
        (_F4, ("f32x2.to.f4x2", "f4x2.to.f16x2", "f32x4.to.f4x4")),
        (_EXPONENT, _ONCE_ONLY_EXPONENTS),
        ((*_F8, *_EXPONENT), ("f32x2.to.f8x2",)),
    )
    for conversion in conversions
}

_WIDENED = [f"nvvm.convert.{conversion}" for conversion in _ONCE_ONLY_EXPONENTS]
"""Trunk takes any 8-bit float in these."""

dialect.carries_over("nvvm.convert.bf16x2.to.f8x2")


def _conversions(op: Op) -> str:
    return "conversions from " + op.name.removeprefix("nvvm.convert.").replace(".", " ")


def _listed(types: tuple[str, ...]) -> str:
    *others, last = (f"'{type}'" for type in types)
    return f"{', '.join(others)}{',' * (len(others) > 1)} and {last} types" if others else f"{last} type"


@dialect.rule(*_WIDENED, since=BASE, until=BASE)
@dialect.rule(*(name for name in _NARROW_TYPES if name not in _WIDENED), since=BASE)
def narrow_type_is_supported(op: Op) -> Iterator[Problem]:
    """The narrow type is a float of the width in the op's name, and one that the hardware has this conversion for."""
    name, types = "dstTy" if op.has("dstTy") else "srcType", _NARROW_TYPES[op.name]
    if str(op.type_attr(name)) not in types:
        fix = None if types[1:] else Fix.replace(op.part(name), types[0])
        yield op.error(
            f"Only {_listed(types)} {'are' if types[1:] else 'is'} supported for {_conversions(op)}.", name, fix=fix
        )


@dialect.rule("nvvm.convert.bf16x2.to.f8x2", until=BASE)
def exponent_rounds_one_way(op: Op) -> Iterator[Problem]:
    """The rounding mode is `rz` or `rp`."""
    if op.enum("rnd") not in ("rz", "rp"):
        fix = case_fix(op, "rnd", "rz")
        yield op.error(f"Only RZ and RP rounding modes are supported for {_conversions(op)}.", "rnd", fix=fix)


@dialect.rule("nvvm.convert.bf16x2.to.f8x2", since=TRUNK)
@dialect.rule("nvvm.convert.f32x2.to.f8x2", since=BASE)
def modes_suit_the_narrow_type(op: Op) -> Iterator[Problem]:
    """A conversion to `f8E8M0FNU` rounds by `rz` or `rp` and has no `relu` or `pzo`. One to another 8-bit float has
    `satfinite`, and rounds by `rn` or, where MLIR has it, `rz`."""
    types, rounding = _F8 if str(op.type_attr("dstTy")) in _F8 else _EXPONENT, op.enum("rnd")
    purpose = f"supported for conversions from {op.name.split('.')[2]} to {_listed(types)}"
    if types is _F8 and rounding != "rn" and (rounding != "rz" or op.until(BASE)):
        modes = "RN and RZ rounding modes are" if op.since(TRUNK) else "RN rounding mode is"
        yield op.error(f"Only {modes} {purpose}", "rnd", fix=case_fix(op, "rnd", "rn"))
    if types is _F8 and op.enum("sat") != "satfinite":
        yield op.error(f"Only SATFINITE saturation mode is {purpose}", "sat", fix=case_fix(op, "sat", "satfinite"))
    if types is _EXPONENT and rounding not in ("rz", "rp"):
        yield op.error(f"Only RZ and RP rounding modes are {purpose}", "rnd", fix=case_fix(op, "rnd", "rz"))
    for flag in ("relu", "pzo"):
        if types is _EXPONENT and flag in op.definition.attributes and op.flag(flag):
            yield op.error(f"{flag} not supported for conversions to {_listed(types)}", flag, fix=turned_off(op, flag))


@dialect.rule("nvvm.convert.f8x2.to.bf16x2", since=TRUNK)
def exponent_is_widened_plainly(op: Op) -> Iterator[Problem]:
    """An `f8E8M0FNU` is converted with no saturation, scale factor or `relu`."""
    if str(op.type_attr("srcType")) not in _EXPONENT:
        return
    purpose = f"supported for conversions from {_listed(_EXPONENT)}"
    if op.enum("sat") != "none":
        yield op.error(f"Only NONE saturation mode is {purpose}", "sat", fix=case_fix(op, "sat", "none"))
    if op.has("scaleFactor"):
        yield op.error(f"scaleFactor not {purpose}", "scaleFactor")
    if op.flag("relu"):
        yield op.error(f"relu not {purpose}", "relu", fix=turned_off(op, "relu"))


@dialect.rule("nvvm.convert.f32x2.to.f16x2", "nvvm.convert.f32x2.to.bf16x2")
def only_stochastic_rounding_has_random_bits(op: Op) -> Iterator[Problem]:
    """The rounding mode is `rn`, `rz` or `rs`. Random bits are given exactly for `rs`, which excludes `pzo`."""
    rounding = op.enum("rnd")
    if rounding not in ("rn", "rz", "rs"):
        fix = case_fix(op, "rnd", "rs" if op.has("random_bits") else "rn")
        yield op.error(f"Only RN, RZ, and RS rounding modes are supported for {_conversions(op)}.", "rnd", fix=fix)
    if rounding == "rs" and not op.has("random_bits"):
        yield op.error("random_bits is required for RS rounding mode.", "rnd", fix=case_fix(op, "rnd", "rn"))
    if rounding == "rs" and "pzo" in op.definition.attributes and op.flag("pzo"):
        yield op.error("pzo not supported for RS rounding mode.", "pzo", fix=turned_off(op, "pzo"))
    if rounding != "rs" and op.has("random_bits"):
        fix = case_fix(op, "rnd", "rs")
        yield op.error("random_bits not supported for RN and RZ rounding modes.", "random_bits", fix=fix)


@dialect.rule("nvvm.cvt.float.to.tf32", until=20)
@dialect.rule("nvvm.convert.float.to.tf32")
def tf32_rounding_is_supported(op: Op) -> Iterator[Problem]:
    """The rounding mode is `rn`, `rz` or `rna`, and it supports the `relu` or the saturation that is asked for."""
    if op.enum("rnd") not in ("rn", "rz", "rna"):
        name = "Cvt" if ".cvt." in op.name else "Convert"
        fix = case_fix(op, "rnd", "rn")
        yield op.error(
            f"Only {{rn,rz,rna}} rounding modes supported for {name}FloatToTF32Op.", "rnd", plain=True, fix=fix
        )
    if op.enum("rnd") != "rna" and op.enum("sat") != "none" and op.versions.until <= 20:
        fix = case_fix(op, "sat", "none")
        yield op.error("Saturation mode not supported with rn/rz rounding modes.", "sat", plain=True, fix=fix)
    if op.enum("rnd") == "rna" and op.flag("relu"):
        yield op.error("Relu not supported with rna rounding mode.", "relu", plain=True, fix=turned_off(op, "relu"))
