"""What the dialect's ODS constraints ask of C++."""

from __future__ import annotations

from mlirls.catalog.predicates.functions import field
from mlirls.catalog.predicates.kinds import is_kind
from mlirls.dialects.sparse_tensor import dialect
from mlirls.ir.types import TensorType, Type


@dialect.predicate("sparse_tensor.encoding")
def sparse_encoding(type: Type) -> object:
    if is_kind(type, "!sparse_tensor.storage_specifier"):
        return field(type, "encoding")
    encoding = type.encoding if isinstance(type, TensorType) else None
    return encoding if is_kind(encoding, "#sparse_tensor.encoding") else None
