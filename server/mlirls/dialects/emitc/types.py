"""The types of C values."""

from __future__ import annotations

from mlirls.dialects.emitc import dialect
from mlirls.dialects.emitc.predicates import is_float, is_integer_like, is_supported
from mlirls.ir.problems import Code
from mlirls.ir.types import DialectType, TensorType, Type, is_dialect_type
from mlirls.syntax.reader import Reader

SIZES = ("emitc.size_t", "emitc.ssize_t", "emitc.ptrdiff_t")
PTRDIFF = DialectType("emitc.ptrdiff_t", (), "!emitc.ptrdiff_t")
_CONTENTS = {"emitc.ptr": "pointee", "emitc.lvalue": "valueType", "emitc.array": "elementType"}


def is_pointer(type: Type) -> bool:
    return is_dialect_type(type, "emitc.ptr")


def is_array(type: Type) -> bool:
    return is_dialect_type(type, "emitc.array")


def is_lvalue(type: Type) -> bool:
    return is_dialect_type(type, "emitc.lvalue")


def is_scalar(type: Type) -> bool:
    """A number, a pointer, or an opaque type that may be one."""
    return is_integer_like(type) or is_float(type) or is_pointer(type)


def content(type: Type) -> Type:
    """What a pointer, an lvalue or an array holds. Any other type is its own content."""
    return type[_CONTENTS[type.name]] if isinstance(type, DialectType) and type.name in _CONTENTS else type


def lvalue_of(type: Type) -> DialectType:
    return DialectType("emitc.lvalue", (("valueType", type),), f"!emitc.lvalue<{type}>")


def pointer_to(type: Type) -> DialectType:
    return DialectType("emitc.ptr", (("pointee", type),), f"!emitc.ptr<{type}>")


def holding(place: Type, type: Type) -> Type:
    """The type, as an lvalue if `place` is one."""
    return lvalue_of(type) if is_lvalue(place) else type


def array_shape(type: Type) -> tuple[int, ...]:
    return type["shape"] if isinstance(type, DialectType) and is_array(type) else ()


def initializer_type(type: Type) -> Type:
    """An array starts as a tensor constant."""
    return TensorType(array_shape(type), content(type)) if is_array(type) else type


@dialect.type_syntax("emitc.array")
def read_array(p: Reader) -> Type:
    p.expect("<")
    shape = p.dimensions(allow_dynamic=False)
    start, element = p.position, p.read_type()
    if not element.is_foreign and not is_scalar(element):
        p.fail(f"invalid array element type '{element}'", start, Code.INVALID_TYPE)
    p.expect(">")
    body = f"<{'x'.join(map(str, (*shape, element)))}>"
    return p.values.make_type("emitc.array", body, shape=shape, elementType=element)


@dialect.type_rule("emitc.array")
def array_has_a_dimension(type: DialectType) -> str | None:
    """An array has at least one dimension."""
    return None if type["shape"] else "shape must not be empty"


@dialect.type_rule("emitc.lvalue")
def lvalue_holds_one_value(type: DialectType) -> str | None:
    """An lvalue holds a type that can be written in C, other than an array."""
    if not is_supported(held := content(type)):
        return f"!emitc.lvalue must wrap supported emitc type, but got '{held}'"
    return "!emitc.lvalue cannot wrap !emitc.array type" if is_array(held) else None


@dialect.type_rule("emitc.opaque")
def opaque_type_names_no_pointer(type: DialectType) -> str | None:
    """An opaque type's text is not empty and does not end in `*`: a pointer is an `!emitc.ptr`."""
    if type["value"].endswith("*"):
        return "pointer not allowed as outer type with !emitc.opaque, use !emitc.ptr instead"
    return None if type["value"] else "expected non empty string in !emitc.opaque type"


@dialect.type_rule("emitc.ptr")
def pointee_is_no_lvalue(type: DialectType) -> str | None:
    """A pointer does not point to an `!emitc.lvalue`."""
    return "pointers to lvalues are not allowed" if is_lvalue(content(type)) else None
