"""What the dialect's ODS constraints ask of C++."""

from __future__ import annotations

from mlirls.catalog.predicates.kinds import is_kind
from mlirls.dialects.llvm import dialect
from mlirls.dialects.shared.llvm_types import (
    FLOATS,
    has_size,
    is_compatible_float,
    is_compatible_outside,
    is_llvm,
    struct_type,
)
from mlirls.ir.types import I1, Type, VectorType

dialect.predicate("llvm.is_outer")(is_compatible_outside)
dialect.predicate("llvm.is_float")(is_compatible_float)


@dialect.predicate("llvm.is_vector")
def is_vector(type: Type) -> bool:
    if not isinstance(type, VectorType) or type.rank != 1:
        return is_llvm(type, "vec")
    is_scalar = is_kind(type.element, "integer", "!llvm.byte", "!llvm.ptr", "!ptr.ptr")
    return is_compatible_outside(type.element) if is_scalar else is_kind(type.element, *FLOATS)


@dialect.predicate("llvm.is_loadable")
def is_loadable(type: Type) -> bool:
    return has_size(type) or (not is_compatible_outside(type) and is_kind(type, ":LLVM::PointerElementTypeInterface"))


@dialect.predicate("llvm.pair_with_flag")
def pair_with_flag(type: Type) -> Type:
    return struct_type((type, I1))
