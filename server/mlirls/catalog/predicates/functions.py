"""The predicate language's functions on builtin types, attributes and lists."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from mlirls.catalog.predicates.kinds import is_kind, scalar_type
from mlirls.ir import attributes as attrs
from mlirls.ir import types
from mlirls.ir.affine import AffineMap, Binary, Constant, Dim
from mlirls.ir.base import EnumValue, Parametric, comma
from mlirls.ir.problems import Undecided
from mlirls.ir.types import DialectType, ShapedType, Type, VectorType

LONGEST_LIST = 1 << 20
_DOUBLED_FLOATS = {"f16": types.F32, "bf16": types.F32, "f32": types.F64}


def field(owner: object, name: str) -> Any:
    """A parameter of a dialect's type or attribute. Accessors differ from its name in case and underscores."""
    if isinstance(owner, Parametric):
        wanted = name.replace("_", "").lower()
        for key, value in owner.params:
            if key.replace("_", "").lower() == wanted:
                return value.number if isinstance(value, EnumValue) else value
    raise Undecided


def type_of(value: object) -> Type | tuple[Type, ...]:
    """An op's values are held as their types."""
    if isinstance(value, Type | tuple):
        return value
    if isinstance(value, attrs.StringAttr):
        return value.type or types.NONE
    return (attrs.type_of(value) if isinstance(value, attrs.Attribute) else None) or field(value, "type")


def class_of(value: object) -> str:
    """Equal for types of one C++ class."""
    if isinstance(value, DialectType):
        return value.name
    if isinstance(value, types.FloatType):
        return value.name
    is_unranked = isinstance(value, ShapedType) and value.shape is None
    return f"{'Unranked' if is_unranked else ''}{type(value).__name__}"


def value_of(attribute: object) -> Any:
    match attribute:
        case attrs.IntegerAttr(held) | attrs.FloatAttr(held) | attrs.StringAttr(held) | attrs.TypeAttr(held):
            return held
        case attrs.ArrayAttr(items) | attrs.DenseArrayAttr(_, items):
            return items
        case attrs.UnitAttr():
            return True
        case None | AffineMap():
            return attribute
    return field(attribute, "value")


def _unsigned(attribute: attrs.IntegerAttr) -> int:
    return attribute.value % (1 << width(attribute.type))


def _items(value: Any) -> Sequence[Any]:
    if isinstance(value, attrs.DenseElementsAttr):
        if value.values is None or len(value.values) != value.type.element_count:
            raise Undecided
        return value.values
    items = value if isinstance(value, tuple | range | str) else value_of(value)
    if not isinstance(items, tuple | range | str):
        raise Undecided
    return items


def _size(value: object) -> int:
    if isinstance(value, attrs.ElementsAttr):
        return element_count(value.type)
    return len(value.entries) if isinstance(value, attrs.DictionaryAttr) else len(_items(value))


def element(container: object) -> Type:
    match container:
        case ShapedType(_, inner) | types.ComplexType(inner) | attrs.DenseArrayAttr(inner):
            return inner
        case attrs.ElementsAttr(type):
            return type.element
        case DialectType("spirv.matrix"):
            return element(field(container, "columnType"))
    inner = field(container, "elementType")
    if not isinstance(inner, Type):
        raise Undecided
    return inner


def element_or_self(value: object) -> Any:
    type = type_of(value)
    if isinstance(type, tuple):
        raise Undecided
    return element(type) if is_kind(type, ":ShapedType") else type


def shape(shaped: object) -> tuple[int, ...]:
    """A dynamic size is `DYNAMIC`, as in MLIR's comparisons."""
    if isinstance(shaped, DialectType) and shaped.name == "spirv.coopmatrix":
        return field(shaped, "rows"), field(shaped, "columns")
    sizes = shaped.shape if isinstance(shaped, ShapedType) else field(shaped, "shape")
    if sizes is None:
        raise Undecided
    return tuple(attrs.DYNAMIC if size is None else size for size in sizes)


def has_rank(shaped: object) -> bool:
    if isinstance(shaped, ShapedType):
        return shaped.shape is not None
    if not shape(shaped):
        raise Undecided  # A dialect may hold an unranked shape as an empty one.
    return True


def _rank(shaped: object) -> Any:
    if isinstance(shaped, DialectType) and shaped.get("rank") is not None:
        return shaped["rank"]
    return len(shape(shaped))


def element_count(shaped: object) -> int:
    sizes = shape(shaped.type if isinstance(shaped, attrs.ElementsAttr) else shaped)
    if attrs.DYNAMIC in sizes:
        raise Undecided
    return math.prod(sizes)


def width(type: object) -> int:
    if isinstance(type, types.IntegerType | types.FloatType):
        return type.width
    if type is types.INDEX:
        return 64
    return int(field(type, "width"))


def _is_strided(memref: types.MemRefType) -> bool:
    layout = memref.layout
    if layout is None or isinstance(layout, attrs.StridedLayoutAttr):
        return True
    if not isinstance(layout, AffineMap):
        raise Undecided
    if len(layout.results) != 1:
        return False
    divisions = [part for part in layout.results[0].walk() if isinstance(part, Binary) and part.operator not in "+*"]
    if divisions and not any(isinstance(part.left, Dim) and part.right is not Constant(1) for part in divisions):
        raise Undecided  # They may simplify away.
    return not divisions


def _at(items: Any, position: int) -> Any:
    if position < 0:
        raise Undecided
    return _items(items)[position]


def _equal(left: object, right: object) -> bool:
    if _sort_of(left) is not _sort_of(right) and None not in (left, right):
        raise Undecided  # C++ converts one side in a way that we do not know.
    return left == right


def _sort_of(value: object) -> type:
    return next((base for base in (Type, attrs.Attribute, tuple, str) if isinstance(value, base)), int)


def _sizes(sizes: Sequence[int]) -> types.Shape:
    return tuple(None if size == attrs.DYNAMIC else size for size in sizes)


def _vector(sizes: tuple[int, ...], element: Type, scalable: tuple[bool, ...] = ()) -> VectorType:
    if any(size <= 0 for size in sizes) or len(scalable) not in (0, len(sizes)):
        raise Undecided
    return VectorType(sizes, element, scalable)


def with_element(shaped: object, element: Type) -> Type:
    if not isinstance(shaped, ShapedType):
        raise Undecided
    return replace(shaped, element=element)


def _with_size(vector: VectorType, position: int, size: int) -> VectorType:
    _at(vector.shape, position)
    return _vector((*vector.shape[:position], size, *vector.shape[position + 1 :]), vector.element, vector.scalable)


def _without_dimension(vector: VectorType, position: int) -> VectorType:
    _at(vector.shape, position)
    sizes, scalable = (items[:position] + items[position + 1 :] for items in (vector.shape, vector.scalable))
    return VectorType(sizes, vector.element, tuple(map(bool, scalable)))


def _widened(vector: VectorType, factor: int) -> Type:
    if isinstance(vector.element, types.IntegerType):
        return with_element(vector, replace(vector.element, width=vector.element.width * factor))
    if factor != 2 or str(vector.element) not in _DOUBLED_FLOATS:
        raise Undecided
    return with_element(vector, _DOUBLED_FLOATS[str(vector.element)])


def _repeat(count: int, item: object) -> tuple[object, ...]:
    if count > LONGEST_LIST:
        raise Undecided
    return (item,) * count


def dialect_type(name: str, keys: tuple[str, ...] = (), *values: object) -> DialectType:
    """A type whose syntax is its parameters between angle brackets."""
    body = comma(values).removeprefix("!pdl.") if name == "pdl.range" else comma(values)
    return DialectType(name, tuple(zip(keys, values, strict=True)), f"!{name}<{body}>" if values else f"!{name}")


def _members(owner: object) -> tuple[Type, ...]:
    if not isinstance(owner, types.TupleType):
        raise Undecided
    return owner.types


def _leaves(owner: object) -> tuple[Type, ...]:
    groups = (_leaves(type) if isinstance(type, types.TupleType) else (type,) for type in _members(owner))
    return tuple(type for group in groups for type in group)


def _builtin_or_field(owner: type, name: str, accessor: str = "") -> Callable[[object], Any]:
    return lambda value: getattr(value, name) if isinstance(value, owner) else field(value, accessor or name)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "not": operator.not_,
    "==": _equal,
    "<": operator.lt,
    "<=": operator.le,
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: int(left) * int(right),
    "/": lambda left, right: left // right if left >= 0 else -(-left // right),
    "%": lambda left, right: left % right if left >= 0 else -(-left % right),
    "&": operator.and_,
    "|": operator.or_,
    "complement": operator.invert,
    "power_of_two": lambda number: number > 0 and number & (number - 1) == 0,
    "list": lambda *items: items,
    "items": _items,
    "size": _size,
    "at": _at,
    "slice": lambda items, first, dropped: _items(items)[first : max(0, _size(items) - dropped)],
    "in": lambda item, items: any(_equal(item, other) for other in _items(items)),
    "repeat": _repeat,
    "sorted": lambda items: all(left <= right for left, right in pairwise(_items(items))),
    "repeats_neighbour": lambda items: any(left == right for left, right in pairwise(_items(items))),
    "is": is_kind,
    "class": class_of,
    "field": field,
    "type": type_of,
    "value": value_of,
    "unsigned": _unsigned,
    "element": element,
    "element_or_self": element_or_self,
    "shape": shape,
    "rank": _rank,
    "has_rank": has_rank,
    "is_static": lambda shaped: has_rank(shaped) and attrs.DYNAMIC not in shape(shaped),
    "element_count": element_count,
    "scalable": _builtin_or_field(VectorType, "scalable"),
    "encoding": _builtin_or_field(types.TensorType, "encoding"),
    "memory_space": _builtin_or_field(types.MemRefType, "space", "memorySpace"),
    "inputs": _builtin_or_field(types.FunctionType, "inputs"),
    "results": _builtin_or_field(types.FunctionType, "results"),
    "members": _members,
    "leaves": _leaves,
    "width": width,
    "is_signed": lambda type: type.sign == "s" if isinstance(type, types.IntegerType) else field(type, "isSigned"),
    "is_strided": _is_strided,
    "scalar": scalar_type,
    "integer": lambda bits: types.IntegerType(int(bits)),
    "complex": types.ComplexType,
    "vector": _vector,
    "tensor": lambda sizes, element: types.TensorType(_sizes(sizes), element),
    "with_element": with_element,
    "with_size": _with_size,
    "without_dimension": _without_dimension,
    "widened": _widened,
    "dialect_type": dialect_type,
}
