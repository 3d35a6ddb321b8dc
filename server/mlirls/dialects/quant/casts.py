"""The casts to and from quantized types."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.quant import dialect
from mlirls.dialects.shared.elements import is_quantized
from mlirls.dialects.shared.restating import with_element
from mlirls.dialects.shared.shapes import as_kind
from mlirls.ir.problems import Problem
from mlirls.ir.types import DialectType, IntegerType, ShapedType, Type, element_or_self
from mlirls.verify.view import Op


@dialect.rule("quant.qcast", "quant.dcast", "quant.scast", since=20)
def cast_fits_the_quantized_type(op: Op) -> Iterator[Problem]:
    """The plain side has the quantized type's expressed type, or for `scast` its storage type.

    Scales along an axis or in blocks need a tensor whose sizes match them.
    """
    container, other = "input", "result"
    if not is_quantized(element_or_self(op.type(container))):
        container, other = other, container
    if not is_quantized(element_or_self(op.type(container))):
        yield op.error("requires a quantized type, of which a table of quantiles is only the storage")
    quantized, plain = as_kind(element_or_self(op.type(container)), DialectType), element_or_self(op.type(other))
    at, storage, expressed = op.type_part(other), quantized["storageType"], quantized["expressedType"]
    if op.name == "quant.scast" and storage is not plain:
        yield op.error(
            "storage type in quantized type expected to match integer type",
            at,
            plain=True,
            fix=with_element(op, storage, other) if isinstance(storage, IntegerType) else None,
        )
    if op.name != "quant.scast" and expressed is not plain:
        yield op.error(
            "expressed type in quantized type expected to match float type",
            at,
            plain=True,
            fix=expressed and with_element(op, expressed, other),
        )
    if fault := _axis_fault(quantized, op.type(container)) or _block_fault(quantized, op.type(container)):
        yield op.error(fault, op.type_part(container), plain=True)


def _axis_fault(quantized: DialectType, container: Type) -> str | None:
    if (axis := quantized.get("quantizedDimension")) is None:
        return None
    if not isinstance(container, ShapedType):
        return "scalar types may not use per-axis quantization"
    if container.shape is None:
        return None
    if axis >= len(container.shape):
        return "quantized dimension must be less than tensor rank"
    if container.shape[axis] not in (None, quantized["scalesShape"][0]):
        return "quantized dimension size does not match number of scales"
    return None


def _block_fault(quantized: DialectType, container: Type) -> str | None:
    if (blocks := quantized.get("blocks")) is None:
        return None
    if not isinstance(container, ShapedType):
        return "scalar types may not use sub-channel quantization"
    if (shape := container.shape) is None:
        return "tensor containing the sub-channel quantized type must be ranked"
    counts: list[int | None] = [1] * len(shape)
    for axis, block in blocks:
        if axis >= len(shape):
            return f"quantized dimension {axis} must be less than tensor rank {len(shape)}"
        size = shape[axis]
        if size is not None and size % block:
            return (
                f"tensor dimension size {size} at axis {axis} must be divisible by the corresponding block size {block}"
            )
        counts[axis] = None if size is None else size // block
    if 0 in counts:
        return "tensor dimension size of zero is not allowed with sub-channel quantization"
    scales = quantized["scalesShape"]
    if len(scales) != len(shape):
        return f"Rank of scales {len(scales)} must match the rank of the tensor {len(shape)}"
    for axis, (found, count) in enumerate(zip(scales, counts, strict=True)):
        if count not in (None, found):
            return (
                f"dimension size {count} of scales tensor at axis {axis} should match (tensor dimension at axis / "
                f"block sizes at axis) = {found}"
            )
    return None
