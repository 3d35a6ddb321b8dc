"""What several dialects' ODS constraints ask of C++."""

from __future__ import annotations

from mlirls.catalog.predicates.functions import with_element
from mlirls.catalog.predicates.kinds import is_kind
from mlirls.dialects.shared import dialect
from mlirls.dialects.shared.llvm_types import (
    with_scalar,
)
from mlirls.ir.types import I1, Type


@dialect.predicate("booleans_like")
def booleans_like(type: Type) -> Type:
    return with_element(type, I1) if is_kind(type, ":ShapedType") else with_scalar(type, I1)
