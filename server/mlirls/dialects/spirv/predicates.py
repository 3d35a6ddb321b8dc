"""What the dialect's ODS constraints ask of C++."""

from __future__ import annotations

from mlirls.dialects.spirv import dialect
from mlirls.ir.types import I1, Type, VectorType


@dialect.predicate("spirv.booleans_like")
def booleans_like(type: Type) -> Type:
    return VectorType((type.element_count,), I1) if isinstance(type, VectorType) else I1
