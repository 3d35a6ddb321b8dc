"""What the dialect's ODS constraints ask of C++."""

from __future__ import annotations

from mlirls.dialects.memref import dialect
from mlirls.ir.types import MemRefType, TensorType, Type


@dialect.predicate("memref.tensor_like")
def tensor_like(memref: MemRefType) -> Type:
    return TensorType(memref.shape, memref.element)
