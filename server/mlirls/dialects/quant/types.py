"""The quantized types, which ODS does not declare."""

from __future__ import annotations

import math
import re
import struct
from typing import Any

from mlirls.dialects.quant import dialect
from mlirls.ir.base import comma
from mlirls.ir.problems import Code
from mlirls.ir.types import DialectType, FloatType, IntegerType, Type, is_dialect_type
from mlirls.ir.versions import TRUNK
from mlirls.syntax.reader import Reader

_WIDEST_STORAGE = 32
_unsigned = re.compile(r"u([0-9]{1,9})(?![\w$.])").match
# The smallest and the largest positive number of each type whose range is narrower than a Python float's.
_SCALE_RANGES = {
    "f32": (2.0**-149, (2 - 2.0**-23) * 2.0**127),
    "tf32": (2.0**-136, (2 - 2.0**-10) * 2.0**127),
    "bf16": (2.0**-133, (2 - 2.0**-7) * 2.0**127),
    "f16": (2.0**-24, 65504.0),
    "f8E5M2": (2.0**-16, 57344.0),
    "f8E5M2FNUZ": (2.0**-17, 57344.0),
    "f8E4M3": (2.0**-9, 240.0),
    "f8E4M3FN": (2.0**-9, 448.0),
    "f8E4M3FNUZ": (2.0**-10, 240.0),
    "f8E4M3B11FNUZ": (2.0**-13, 30.0),
    "f8E3M4": (2.0**-6, 15.5),
    "f8E8M0FNU": (2.0**-127, 2.0**127),
    "f6E2M3FN": (0.125, 7.5),
    "f6E3M2FN": (0.0625, 28.0),
    "f4E2M1FN": (0.5, 6.0),
}
_FLOAT_STORAGE_LIMITS = {"f8E5M2": 57344, "f8E4M3FN": 448, "f4E2M1FN": 6}
_WIDEST_SCALES = (5e-324, 1.7976931348623157e308)


def _type(name: str, body: str, params: dict[str, Any]) -> DialectType:
    return DialectType(name, tuple(params.items()), f"!{name}<{body}>")


def _number(value: float) -> str:
    short = f"{value:e}"
    return short if float(short) == value else f"{value:.17g}"


def _read_number(p: Reader) -> float:
    if p.at("0x"):
        return float(struct.unpack("<d", p.integer().to_bytes(8, "little"))[0])
    start = p.position
    if (value := p.optional_float()) is None:
        if p.optional_integer() is not None:
            p.fail("unexpected decimal integer literal for a floating point value", start)
        p.fail("expected floating point literal")
    return value


def _held(storage: Any) -> IntegerType | FloatType:
    """What is stored: for a table of quantiles, the index into it."""
    held: IntegerType | FloatType = storage["storageType"] if isinstance(storage, DialectType) else storage
    return held


def _full_range(storage: Type, is_signed: bool) -> tuple[int, int]:
    if isinstance(storage, DialectType) and (stated := storage["range"]):
        return stated[0], stated[1]
    if limit := _FLOAT_STORAGE_LIMITS.get(str(storage)):
        return -limit, limit
    width = _held(storage).width
    least = -(1 << width - 1) if is_signed else 0
    return least, least + (1 << width) - 1


def _read_storage(p: Reader) -> tuple[dict[str, Any], str]:
    """`i8` or `u8<0:254>`: its parameters and its print."""
    start = p.position
    storage: Type
    if unsigned := p.match(_unsigned):
        storage, is_signed = IntegerType(int(unsigned[1])), False
    elif (written := p.optional_type()) is None:
        p.fail("expected storage type width" if p.at("u") else "illegal storage type prefix")
    elif isinstance(written, IntegerType):
        storage, is_signed = written, written.sign != "u"
    elif p.since(TRUNK):
        if str(written) not in _FLOAT_STORAGE_LIMITS and not is_dialect_type(written, "quant.quantile"):
            p.fail("illegal storage type prefix", start, Code.INVALID_TYPE)
        storage, is_signed = written, not (isinstance(held := _held(written), IntegerType) and held.sign == "u")
    else:
        p.fail("invalid kind of type specified: the storage type must be integral", start, Code.INVALID_TYPE)
    if not 0 < (width := _held(storage).width) <= _WIDEST_STORAGE:
        p.fail(f"illegal storage type size: {width}", start, Code.INVALID_TYPE)
    low, high = full = _full_range(storage, is_signed)
    if p.accept("<"):
        start = p.position
        low = p.integer()
        p.expect(":")
        high = p.integer()
        if low < full[0]:
            p.fail(f"illegal storage type minimum: {low}", start, Code.INVALID_TYPE)
        if high > full[1]:
            p.fail(f"illegal storage type maximum: {high}", start, Code.INVALID_TYPE)
        if high <= low:
            p.fail(f"illegal storage min and storage max: ({low}:{high})", start, Code.INVALID_TYPE)
        p.expect(">")
    is_plain = isinstance(storage, IntegerType) and not (storage.sign and p.since(TRUNK))
    text = (f"{'i' if is_signed else 'u'}{width}" if is_plain else str(storage)) + (
        "" if (low, high) == full else f"<{low}:{high}>"
    )
    return {"isSigned": is_signed, "storageType": storage, "storageTypeMin": low, "storageTypeMax": high}, text


def _read_expressed(p: Reader) -> FloatType:
    start = p.position
    type = p.read_type()
    if not isinstance(type, FloatType):
        p.fail("invalid kind of type specified: expecting float expressed type", start, Code.INVALID_TYPE)
    return type


def _read_scale(p: Reader, expressed: FloatType) -> str:
    """`scale` or `scale:zero_point`, as printed."""
    start = p.position
    scale = _read_number(p)
    low, high = _SCALE_RANGES.get(expressed.name, _WIDEST_SCALES)
    if (scale <= 0 or not math.isfinite(scale)) and p.until(19):
        p.fail(f"illegal scale: {scale:e}", start, Code.INVALID_TYPE)
    if (scale < low or scale > high) and p.since(20):
        p.fail(f"scale {scale:e} out of expressed type range [{low:e}, {high:e}]", start, Code.INVALID_TYPE)
    zero_point = p.integer() if p.accept(":") else 0
    return _number(scale) + (f":{zero_point}" if zero_point else "")


def _read_scales(p: Reader, expressed: FloatType) -> tuple[tuple[int, ...], str]:
    """Nested lists of scales: their shape and their print."""
    if not p.at("{"):
        return (), _read_scale(p, expressed)
    start = p.position
    items = p.enclosed("{", lambda: _read_scales(p, expressed))
    if not items:
        p.fail("expected floating point literal", start)
    if len({shape for shape, _ in items}) > 1:
        p.fail("tensor literal is invalid; ranks are not consistent between elements", start, Code.INVALID_TYPE)
    return (len(items), *items[0][0]), f"{{{','.join(text for _, text in items)}}}"


def _read_axis(p: Reader) -> int:
    start = p.position
    if (axis := p.integer(32)) < 0:
        p.fail(f"illegal quantized dimension: {axis}", start, Code.INVALID_TYPE)
    return axis


def _read_block(p: Reader) -> tuple[int, int]:
    axis = _read_axis(p)
    p.expect(":")
    start = p.position
    if (size := p.integer()) <= 0:
        p.fail(f"illegal block size: {size}", start, Code.INVALID_TYPE)
    return axis, size


@dialect.type_syntax("quant.uniform")
def uniform(p: Reader) -> Type:
    """One scale for all, a list along `:axis`, or nested lists for the blocks of `:{axis:size, ...}`."""
    p.expect("<")
    params, text = _read_storage(p)
    p.expect(":")
    expressed = _read_expressed(p)
    axis, blocks = None, None
    text += f":{expressed}"
    if p.accept(":"):
        if p.at("{") and p.since(21):
            blocks = tuple(p.enclosed("{", lambda: _read_block(p)))
            text += f":{{{comma(f'{axis}:{size}' for axis, size in blocks)}}}"
        else:
            axis = _read_axis(p)
            text += f":{axis}"
    p.expect(",")
    if axis is None and blocks is None:
        shape: tuple[int, ...] = ()
        scales = _read_scale(p, expressed)
    else:
        if not p.at("{"):
            p.expected("'{'")
        start = p.position
        shape, scales = _read_scales(p, expressed)
        if axis is not None and len(shape) > 1:
            if p.until(20):
                p.fail("expected floating point literal", start)
            shape, scales = (math.prod(shape),), "{" + re.sub("[{}]", "", scales) + "}"
    p.expect(">")
    params |= {"expressedType": expressed, "quantizedDimension": axis, "blocks": blocks}
    return _type("quant.uniform", f"{text}, {scales}", params | {"scalesShape": shape, "scales": scales})


@dialect.type_syntax("quant.any")
def any_quantized(p: Reader) -> Type:
    p.expect("<")
    params, text = _read_storage(p)
    expressed = _read_expressed(p) if p.accept(":") else None
    p.expect(">")
    return _type("quant.any", f"{text}:{expressed}" if expressed else text, params | {"expressedType": expressed})


@dialect.type_syntax("quant.calibrated")
def calibrated(p: Reader) -> Type:
    p.expect("<")
    expressed = _read_expressed(p)
    if not p.accept("<"):
        p.fail("expected '<': calibrated values must be present")
    start = p.position
    low = _read_number(p)
    p.expect(":")
    high = _read_number(p)
    if high <= low:
        p.fail(f"illegal min and max: ({low:e}:{high:e})", start, Code.INVALID_TYPE)
    p.expect(">", ">")
    params = {"storageType": None, "expressedType": expressed, "min": low, "max": high}
    return _type("quant.calibrated", f"{expressed}<{_number(low)}:{_number(high)}>", params)


def _quantile_fault(storage: Type, value: Type, table: list[float], bounds: tuple[int, ...]) -> str | None:
    if not isinstance(storage, IntegerType | FloatType):
        return "storage type must be an integer or float type"
    if not isinstance(value, IntegerType | FloatType):
        return "quantile type must be a float or integer type"
    if not table:
        return "quantile values must not be empty"
    if bounds and bounds[0] >= bounds[1]:
        return "storage min must be less than storage max"
    if len(table) != (count := bounds[1] - bounds[0] + 1 if bounds else 1 << min(storage.width, 63)):
        return f"quantile LUT size ({len(table)}) must equal the number of representable storage values ({count})"
    return None if all(map(math.isfinite, table)) else "quantile values must be finite (no NaN or infinity)"


@dialect.type_syntax("quant.quantile", since=TRUNK)
def quantile(p: Reader) -> Type:
    """`<storage:value, {table}>`, where `, <min:max>` may narrow the stored numbers."""
    start = p.position
    p.expect("<")
    storage, value = p.read_type(), p.colon_type()
    p.expect(",")
    table = p.enclosed("{", lambda: _read_number(p))
    text = f"{storage}:{value}, {{{','.join(map(_number, table))}}}"
    bounds: tuple[int, ...] = ()
    if p.accept(","):
        p.expect("<")
        low = p.integer()
        p.expect(":")
        bounds = low, p.integer()
        p.expect(">")
        text += f", <{low}:{bounds[1]}>"
    p.expect(">")
    if fault := _quantile_fault(storage, value, table, bounds):
        p.fail(fault, start, Code.INVALID_TYPE)
    params = {"storageType": storage, "quantileType": value, "quantiles": tuple(table), "range": bounds}
    return _type("quant.quantile", text, params)
