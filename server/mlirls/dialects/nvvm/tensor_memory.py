"""The `tcgen05` ops."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.nvvm import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.llvm_types import is_llvm
from mlirls.dialects.shared.restating import with_type
from mlirls.ir.problems import Problem
from mlirls.ir.types import F32, VectorType, element_or_self
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_MULTICASTS = {"shape_64x128b": ("warpx2_01_23", "warpx2_02_13"), "shape_32x128b": ("warpx4",)}
_LEAST_LENGTHS = {"shape_16x128b": 2, "shape_16x256b": 4}
_GROUPS = {4: "cta_1", 8: "cta_2"}
"""By the length of the mask."""
_BLOCK_SCALED = ("nvvm.tcgen05.mma.block_scale", "nvvm.tcgen05.mma.sp.block_scale")
_IN_GROUPS = ("alloc", "dealloc", "commit", "cp", "relinquish_alloc_permit", "shift")

dialect.carries_over(*_BLOCK_SCALED, *(f"nvvm.tcgen05.{name}" for name in _IN_GROUPS))


@dialect.rule("nvvm.tcgen05.cp")
def multicast_suits_the_shape(op: Op) -> Iterator[Problem]:
    """The shape `64x128b` has a `warpx2` multicast, `32x128b` has `warpx4`, and any other has none."""
    shape = op.enum("shape") or ""
    if op.enum("multicast") not in (allowed := _MULTICASTS.get(shape, ("none",))):
        needed = " or ".join(_MULTICASTS.get(shape, ()))
        fault = (
            f"Shape {shape.removeprefix('shape_')} requires multicast {needed}" if needed else "Invalid multicast type"
        )
        fix = None if allowed[1:] else case_fix(op, "multicast", allowed[0])
        yield op.error(f"{fault} for tcgen05.cp Op", "multicast", plain=True, fix=fix)


@dialect.rule("nvvm.tcgen05.ld", "nvvm.tcgen05.st")
def transfer_suits_the_shape(op: Op) -> Iterator[Problem]:
    """An offset goes with the shape `16x32bx2`, and the data are at least 2 long for `16x128b` and 4 for `16x256b`."""
    shape, is_load = op.enum("shape") or "", bool(op.result_types)
    if shape == "shape_16x32bx2" and not op.has("offset"):
        yield op.error("shape 16x32bx2 requires offset argument", "shape", plain=True)
    if shape != "shape_16x32bx2" and op.has("offset") and is_load and op.since(BASE):
        yield op.error("offset argument is only supported for shape 16x32bx2", "offset", plain=True)
    role, group = ("result type", "res") if is_load else ("input", "val")
    length = data.element_count if isinstance(data := op.type(group), VectorType) else 1
    if length < _LEAST_LENGTHS.get(shape, 1):
        message = f"invalid {role} length {length} for shape {shape} in {op.name.removeprefix('nvvm.')} Op"
        yield op.error(message, group, plain=True)


@dialect.rule("nvvm.tcgen05.ld.red", since=TRUNK)
def load_reduces_to_an_extreme(op: Op) -> Iterator[Problem]:
    """It gives the least or the greatest of the elements that it loads, and only floats have `abs` or `nan`."""
    if element_or_self(op.type("data")) != op.type("redVal"):
        fix = with_type(op, element_or_self(op.type("data")), "redVal")
        yield op.error(
            "type of reduction value and element type of vector data should match", "redVal", plain=True, fix=fix
        )
    if op.enum("op") not in ("min", "max"):
        yield op.error("only min and max reduction kinds are supported", "op", plain=True)
    if (op.has("abs") or op.has("nan")) and op.type("redVal") != F32:
        yield op.error("abs or nan is only applicable for f32 type", "redVal", plain=True)


@dialect.rule("nvvm.tcgen05.mma.decompress_b", since=TRUNK)
@dialect.rule("nvvm.tcgen05.mma", "nvvm.tcgen05.mma.sp")
def mask_and_shift_suit_the_product(op: Op) -> Iterator[Problem]:
    """The mask of output lanes has 4 words for each block of the group. A shifted A is in tensor memory, and the
    collector neither fills nor uses it."""
    mask = op.optional_type("disableOutputLane")
    if isinstance(mask, VectorType) and op.enum("ctaGroup") != _GROUPS.get(mask.element_count, ""):
        message = f"Disable Output Lane of length {mask.element_count} is incompatible with CtaGroupAttr"
        fix = case_fix(op, "ctaGroup", group) if (group := _GROUPS.get(mask.element_count)) else None
        yield op.error(message, "disableOutputLane", plain=not op.name.endswith("decompress_b"), fix=fix)
    if op.has("aShift") and not is_llvm(op.type("matrixA"), "ptr"):
        yield op.error("A-shift can be applied only when matrix A is in tensor memory", "aShift", plain=True)
    if op.has("aShift") and op.enum("collectorOp") in ("fill", "use"):
        yield op.error("Cannot use collector buffer operation fill or use with ashift", "collectorOp", plain=True)


@dialect.rule(*_BLOCK_SCALED)
def block_scale_suits_the_kind(op: Op) -> Iterator[Problem]:
    """The kind `mxf4nvf4` names its block scale, and no other kind has `block16`."""
    kind, scale = op.enum("kind"), op.enum("blockScale")
    if kind == "mxf4nvf4" and scale == "default":
        fix = case_fix(op, "blockScale", "block16")
        yield op.error("mxf4nvf4 requires block scale attribute", "kind", plain=True, fix=fix)
    if kind != "mxf4nvf4" and scale == "block16":
        fix = case_fix(op, "blockScale", "default")
        yield op.error(f"{kind} kind does not support block16 attribute", "blockScale", plain=True, fix=fix)
