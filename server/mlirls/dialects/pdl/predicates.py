"""What the dialect's ODS constraints ask of C++."""

from __future__ import annotations

from mlirls.catalog.predicates.functions import dialect_type
from mlirls.catalog.predicates.kinds import is_kind
from mlirls.dialects.pdl import dialect
from mlirls.ir.types import Type


@dialect.predicate("pdl.values_like")
def values_like(type: Type) -> Type:
    value = dialect_type("pdl.value")
    return dialect_type("pdl.range", ("elementType",), value) if is_kind(type, "!pdl.range") else value
