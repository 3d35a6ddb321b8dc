"""The indexing maps that named ops imply."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from mlirls.ir.affine import AffineExpr, AffineMap, Constant, Dim, add, multiply

UNARY = ("exp", "log", "abs", "ceil", "floor", "negf", "reciprocal", "round", "sqrt", "rsqrt", "square", "tanh", "erf")
NEWER_UNARY = ("sin", "cos", "tan", "acos", "acosh", "asin", "asinh", "atan", "atanh", "log10", "log1p", "log2")
"""Kinds of `elementwise` that never were ops of their own."""
BINARY = ("add", "sub", "mul", "div", "div_unsigned", "max", "min", "powf")
ELEMENTWISE_INPUTS = {
    **dict.fromkeys((*UNARY, "copy", "fill", "elemwise_unary"), 1),
    **dict.fromkeys((*BINARY, "elemwise_binary"), 2),
    "select": 3,
}
"""How many inputs each op has that works at any rank."""

_CONVOLUTIONS = {
    "conv_1d": "W,w,W",
    "conv_2d": "HW,hw,HW",
    "conv_3d": "DHW,dhw,DHW",
    "conv_1d_ncw_fcw": "ncW,fcw,nfW",
    "conv_1d_nwc_wcf": "nWc,wcf,nWf",
    "conv_2d_nchw_fchw": "ncHW,fchw,nfHW",
    "conv_2d_ngchw_fgchw": "ngcHW,fgchw,ngfHW",
    "conv_2d_ngchw_gfchw": "ngcHW,gfchw,ngfHW",
    "conv_2d_nhwc_fhwc": "nHWc,fhwc,nHWf",
    "conv_2d_nhwc_hwcf": "nHWc,hwcf,nHWf",
    "conv_2d_nhwgc_gfhwc": "nHWgc,gfhwc,nHWgf",
    "conv_3d_ncdhw_fcdhw": "ncDHW,fcdhw,nfDHW",
    "conv_3d_ndhwc_dhwcf": "nDHWc,dhwcf,nDHWf",
    "depthwise_conv_1d_ncw_cw": "ncW,cw,ncW",
    "depthwise_conv_1d_nwc_wc": "nWc,wc,nWc",
    "depthwise_conv_1d_nwc_wcm": "nWc,wcm,nWcm",
    "depthwise_conv_2d_nchw_chw": "ncHW,chw,ncHW",
    "depthwise_conv_2d_nhwc_hwc": "nHWc,hwc,nHWc",
    "depthwise_conv_2d_nhwc_hwcm": "nHWc,hwcm,nHWcm",
    "depthwise_conv_3d_ncdhw_cdhw": "ncDHW,cdhw,ncDHW",
    "depthwise_conv_3d_ndhwc_dhwc": "nDHWc,dhwc,nDHWc",
    "depthwise_conv_3d_ndhwc_dhwcm": "nDHWc,dhwcm,nDHWcm",
}
_POOLS = {
    "ncw": "ncW,w,ncW",
    "nwc": "nWc,w,nWc",
    "nchw": "ncHW,hw,ncHW",
    "nhwc": "nHWc,hw,nHWc",
    "ndhwc": "nDHWc,dhw,nDHWc",
}
_OTHERS = {
    "dot": "k,k,",
    "matvec": "mk,k,m",
    "vecmat": "k,kn,n",
    "matmul": "mk,kn,mn",
    "matmul_transpose_a": "km,kn,mn",
    "matmul_transpose_b": "mk,nk,mn",
    "mmt4d": "mkac,nkbc,mnab",
    "batch_matvec": "zmk,zk,zm",
    "batch_vecmat": "zk,zkn,zn",
    "batch_matmul": "zmk,zkn,zmn",
    "batch_matmul_transpose_a": "zkm,zkn,zmn",
    "batch_matmul_transpose_b": "zmk,znk,zmn",
    "batch_reduce_matmul": "zmk,zkn,mn",
    "batch_mmt4d": "zmkac,znkbc,zmnab",
    "quantized_matmul": "mk,kn,,,mn",
    "quantized_batch_matmul": "zmk,zkn,,,zmn",
    "fill_rng_2d": ",,,mn",
}
_LAYOUTS = _CONVOLUTIONS | _OTHERS
_BATCH = "z"


def layout_of(name: str) -> list[str] | None:
    """A word for each operand of an op such as `matmul`, with a letter for each dimension; empty for a scalar.

    A capital in the first word slides: it is that dimension of the output times a stride, plus the window's
    dimension of the same small letter times a dilation.
    """
    plain = name.removesuffix("_q")
    layout = _POOLS.get(name.split("_")[1]) if name.startswith("pooling_") else _LAYOUTS.get(plain)
    if layout is None:
        return None
    *inputs, output = layout.split(",")
    zero_points = [] if plain == name else ["", ""]
    return [*inputs, *zero_points, output]


def sliding_dims(layout: Sequence[str]) -> list[str]:
    return [letter for letter in layout[0] if letter.isupper()]


@lru_cache(maxsize=256)
def implied_maps(name: str, strides: tuple[int, ...] = (), dilations: tuple[int, ...] = ()) -> tuple[AffineMap, ...]:
    """The batch loop comes first, then those of the output, then the reduced ones."""
    layout = layout_of(name)
    assert layout
    letters = dict.fromkeys("".join((layout[-1], *layout[1:], layout[0])))
    loops = {letter: Dim(at) for at, letter in enumerate(sorted(letters, key=lambda letter: letter != _BATCH))}
    first: dict[str, AffineExpr] = dict(loops)
    for at, letter in enumerate(sliding_dims(layout)):
        stride, dilation = (Constant(factors[at] if factors else 1) for factors in (strides, dilations))
        first[letter] = add(multiply(loops[letter], stride), multiply(loops[letter.lower()], dilation))
    return tuple(
        AffineMap(len(loops), 0, tuple((loops if at else first)[letter] for letter in word))
        for at, word in enumerate(layout)
    )
