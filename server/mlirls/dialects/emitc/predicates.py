"""What the dialect's ODS constraints ask of C++."""

from __future__ import annotations

from mlirls.catalog.predicates.functions import element, field, shape
from mlirls.catalog.predicates.kinds import is_kind
from mlirls.dialects.emitc import dialect
from mlirls.ir.attributes import DYNAMIC
from mlirls.ir.types import DialectType, TensorType, TupleType, Type

_INTEGERS = ("int1", "int8", "int16", "int32", "int64")
_SIZES = ("index", "!emitc.size_t", "!emitc.ssize_t", "!emitc.ptrdiff_t")


@dialect.predicate("emitc.is_integer")
def is_integer(type: Type) -> bool:
    return is_kind(type, *_INTEGERS)


@dialect.predicate("emitc.is_float")
def is_float(type: Type) -> bool:
    return is_kind(type, "f16", "bf16", "f32", "f64")


@dialect.predicate("emitc.is_integer_like")
def is_integer_like(type: Type) -> bool:
    return is_kind(type, "!emitc.opaque", *_INTEGERS, *_SIZES)


@dialect.predicate("emitc.is_supported")
def is_supported(type: Type) -> bool:
    def are_members(*members: Type) -> bool:
        return all(not is_kind(member, "!emitc.array") and is_supported(member) for member in members)

    match type:
        case DialectType("emitc.ptr"):
            return is_supported(field(type, "pointee"))
        case DialectType("emitc.array"):
            return are_members(element(type))
        case TensorType():
            return type.shape is not None and DYNAMIC not in shape(type) and are_members(type.element)
        case TupleType(members):
            return are_members(*members)
    return is_integer_like(type) or is_float(type)
