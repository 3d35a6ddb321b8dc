"""Element types that an instruction must know the width of."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.shapes import bit_width
from mlirls.ir.problems import Problem
from mlirls.ir.types import Type, is_dialect_type
from mlirls.verify.view import Op


def width_fault(element: Type) -> str | None:
    """MLIR 22 crashes when it asks any other type for its width."""
    return f"unsupported element type '{element}': expected integer or float" if bit_width(element) is None else None


def check_has_width(op: Op, element: Type, at: str) -> Iterator[Problem]:
    if fault := width_fault(element):
        yield op.error(fault, at)


def is_quantized(type: Type) -> bool:
    return is_dialect_type(type, "quant.any", "quant.calibrated", "quant.uniform")
