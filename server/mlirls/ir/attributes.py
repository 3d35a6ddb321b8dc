"""MLIR's builtin attributes, and the carriers of dialects' attributes."""

from __future__ import annotations

import re
from dataclasses import field

from mlirls.ir.base import Attribute as Attribute
from mlirls.ir.base import Parametric, Params, Type, comma
from mlirls.ir.interning import Interned, interned
from mlirls.ir.types import F64, I1, I64, ShapedType

Scalar = int | float | str | tuple[int | float, int | float]
_BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_ESCAPED = re.compile(rb'[^ -~]|["\\]')


def quoted(text: str) -> str:
    """`text` as an MLIR string literal."""
    data = text.encode(errors="surrogateescape")
    return '"' + _ESCAPED.sub(lambda byte: b"\\\\" if byte[0] == b"\\" else b"\\%02X" % byte[0][0], data).decode() + '"'


def bare_or_quoted(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else quoted(name)


def _scalar(value: Scalar, type: Type) -> str:
    if isinstance(value, tuple):
        return f"({_scalar(value[0], type)},{_scalar(value[1], type)})"
    if isinstance(value, str):
        return quoted(value)
    if type is I1:
        return "true" if value else "false"
    return f"{value:e}" if isinstance(value, float) else str(value) if value.bit_length() < 4096 else hex(value)


@interned
class UnitAttr(Attribute):
    def _print(self) -> str:
        return "unit"


@interned
class IntegerAttr(Attribute):
    """A signless value is held signed, as MLIR prints it. A bool is 0 or 1, of type `i1`."""

    value: int
    type: Type = I64

    def _print(self) -> str:
        return _scalar(self.value, self.type) + ("" if self.type is I1 else f" : {self.type}")


@interned
class FloatAttr(Attribute):
    value: float
    type: Type = F64

    def _print(self) -> str:
        return f"{self.value:e} : {self.type}"


@interned
class StringAttr(Attribute):
    """Bytes that are not UTF-8 are held as surrogate escapes."""

    value: str
    type: Type | None = None

    @property
    def byte_count(self) -> int:
        return len(self.value.encode(errors="surrogateescape"))

    def _print(self) -> str:
        return quoted(self.value) + (f" : {self.type}" if self.type else "")


@interned
class TypeAttr(Attribute):
    value: Type

    def _print(self) -> str:
        return str(self.value)


@interned
class ArrayAttr(Attribute):
    items: tuple[Attribute, ...]

    def _print(self) -> str:
        return f"[{', '.join(str(item).removesuffix(' : i64') for item in self.items)}]"


@interned
class DictionaryAttr(Attribute):
    """`entries` is sorted by name."""

    entries: tuple[tuple[str, Attribute], ...]

    @staticmethod
    def of(entries: dict[str, Attribute]) -> DictionaryAttr:
        return DictionaryAttr(tuple(sorted(entries.items())))

    def get(self, name: str) -> Attribute | None:
        return next((value for key, value in self.entries if key == name), None)

    def _print(self) -> str:
        entries = (bare_or_quoted(key) + ("" if value is UNIT else f" = {value}") for key, value in self.entries)
        return f"{{{comma(entries)}}}"


@interned
class SymbolRefAttr(Attribute):
    """`@a::@b` is `("a", "b")`."""

    path: tuple[str, ...]

    @property
    def is_flat(self) -> bool:
        return len(self.path) == 1

    @property
    def leaf(self) -> str:
        return self.path[-1]

    def _print(self) -> str:
        return "::".join(f"@{bare_or_quoted(name)}" for name in self.path)


@interned
class DenseArrayAttr(Attribute):
    """`array<i32: 1, 2>`."""

    element: Type
    values: tuple[int | float, ...] = field(metadata={"walk": False})

    def _print(self) -> str:
        values = comma(_scalar(value, self.element) for value in self.values)
        return f"array<{self.element}: {values}>" if values else f"array<{self.element}>"


@interned
class ElementsAttr(Attribute):
    """A dense, sparse or resource constant."""

    type: ShapedType


@interned
class DenseElementsAttr(ElementsAttr):
    """`values` is flat, and has one item for a splat. It is None for a constant too large to keep."""

    values: tuple[Scalar, ...] | None = field(metadata={"walk": False})
    digest: int = 0
    """Tells apart constants whose values are not kept."""

    @property
    def is_splat(self) -> bool:
        return self.values is not None and len(self.values) == 1

    def _print(self) -> str:
        if self.values is None:
            return f"dense<...> : {self.type}"
        items = [_scalar(value, self.type.element) for value in self.values]
        if len(items) > 1:
            for size in reversed(self.type.shape or ()):
                step = size or 1
                items = [f"[{comma(items[at : at + step])}]" for at in range(0, len(items), step)]
        return f"dense<{comma(items)}> : {self.type}"


@interned
class SparseElementsAttr(ElementsAttr):
    indices: DenseElementsAttr
    values: DenseElementsAttr

    def _print(self) -> str:
        return f"sparse<...> : {self.type}"


@interned
class DenseResourceAttr(ElementsAttr):
    key: str

    def _print(self) -> str:
        return f"dense_resource<{bare_or_quoted(self.key)}> : {self.type}"


@interned
class StridedLayoutAttr(Attribute):
    """None is dynamic."""

    strides: tuple[int | None, ...]
    offset: int | None = 0

    def _print(self) -> str:
        offset = "" if self.offset == 0 else f", offset: {'?' if self.offset is None else self.offset}"
        return f"strided<[{comma('?' if stride is None else stride for stride in self.strides)}]{offset}>"


@interned
class LocationAttr(Attribute):
    """No rule looks inside a location, so only its text is kept."""

    body: str

    def _print(self) -> str:
        return f"loc({self.body})"


@interned
class DistinctAttr(Attribute):
    number: int
    value: Attribute

    def _settle(self, is_foreign: bool = False, holds_identified: bool = False) -> None:
        Interned._settle(self, holds_identified=True)

    def _print(self) -> str:
        return f"distinct[{self.number}]<{'' if self.value is UNIT else self.value}>"


@interned
class DialectAttr(Attribute, Parametric):
    """An attribute that a known dialect defines, such as `arith.fastmath`. `text` is its print, with the `#`."""

    name: str
    params: Params = ()
    type: Type | None = None
    text: str = field(default="", compare=False)

    def _print(self) -> str:
        return self.text or f"#{self.name}"


@interned
class ForeignAttr(Attribute):
    """An attribute that we have no definition of. It fails no check."""

    name: str
    body: str = ""
    type: Type | None = None
    elements: DenseElementsAttr | None = None
    """Of a dense constant whose type is a dialect's: the same constant as a tensor, if we know the shape."""

    def _settle(self, is_foreign: bool = False, holds_identified: bool = False) -> None:
        Interned._settle(self, is_foreign=True)

    def _print(self) -> str:
        if self.elements:
            return f"{str(self.elements).removesuffix(str(self.elements.type))}{self.type}"
        return f"#{self.name}{self.body}" + (f" : {self.type}" if self.type else "")


UNIT = UnitAttr()
UNREAD = ForeignAttr("<<unknown>>")
"""The value of an attribute whose text we could not read."""
TRUE, FALSE = IntegerAttr(1, I1), IntegerAttr(0, I1)
DYNAMIC = -(2**63)
"""What stands for a dynamic size in an array of static ones."""


def type_of(attribute: Attribute | None) -> Type | None:
    """The type of a typed attribute."""
    type = getattr(attribute, "type", None)
    return type if isinstance(type, Type) else None
