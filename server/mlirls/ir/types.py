"""MLIR's builtin types, and the carriers of dialects' types."""

from __future__ import annotations

import math
from dataclasses import field
from typing import Literal, Self

from mlirls.ir.base import Attribute, Parametric, Params, comma
from mlirls.ir.base import Type as Type
from mlirls.ir.interning import Interned, interned

Shape = tuple[int | None, ...]
"""None is a dynamic dimension."""

FLOAT_WIDTHS = {
    "f4E2M1FN": 4,
    **dict.fromkeys(("f6E2M3FN", "f6E3M2FN"), 6),
    **dict.fromkeys(("f8E5M2", "f8E4M3", "f8E4M3FN", "f8E5M2FNUZ", "f8E4M3FNUZ", "f8E4M3B11FNUZ"), 8),
    **dict.fromkeys(("f8E3M4", "f8E8M0FNU", "f8E5M3FNU"), 8),
    **{"bf16": 16, "f16": 16, "tf32": 19, "f32": 32, "f64": 64, "f80": 80, "f128": 128},
}


@interned
class IntegerType(Type):
    width: int
    sign: Literal["", "s", "u"] = ""

    def _print(self) -> str:
        return f"{self.sign}i{self.width}"


@interned
class IndexType(Type):
    def _print(self) -> str:
        return "index"


@interned
class FloatType(Type):
    name: str

    @property
    def width(self) -> int:
        return FLOAT_WIDTHS[self.name]

    def _print(self) -> str:
        return self.name


@interned
class NoneType(Type):
    def _print(self) -> str:
        return "none"


@interned
class TokenType(Type):
    def _print(self) -> str:
        return "token"


@interned
class MicroscaledIntType(Type):
    """An element of a block of 8-bit integers that share a scale."""

    def _print(self) -> str:
        return "mxi8"


@interned
class ComplexType(Type):
    element: Type

    def _print(self) -> str:
        return f"complex<{self.element}>"


@interned
class TupleType(Type):
    types: tuple[Type, ...]

    def _print(self) -> str:
        return f"tuple<{comma(self.types)}>"


@interned
class FunctionType(Type):
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def _print(self) -> str:
        bare = len(self.results) == 1 and not isinstance(self.results[0], FunctionType)
        return f"({comma(self.inputs)}) -> " + (str(self.results[0]) if bare else f"({comma(self.results)})")


@interned
class ShapedType(Type):
    """A vector, tensor or memref. `shape` is None when it is unranked."""

    shape: Shape | None = field(metadata={"walk": False})
    element: Type

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)

    @property
    def element_count(self) -> int | None:
        """None unless the shape is static."""
        if self.shape is None or None in self.shape:
            return None
        return math.prod(size for size in self.shape if size is not None)

    def _print_as(self, keyword: str, *extras: Attribute | None) -> str:
        sizes = ["*"] if self.shape is None else ["?" if size is None else str(size) for size in self.shape]
        tail = "".join(f", {str(extra).removesuffix(' : i64')}" for extra in extras if extra is not None)
        return f"{keyword}<{'x'.join([*sizes, str(self.element)])}{tail}>"


@interned
class VectorType(ShapedType):
    shape: tuple[int, ...] = field(metadata={"walk": False})
    element: Type
    scalable: tuple[bool, ...] = field(default=(), metadata={"walk": False})
    """One flag a dimension. Left out, it becomes all False."""

    def __new__(cls, shape: tuple[int, ...], element: Type, scalable: tuple[bool, ...] = ()) -> Self:
        return Interned.__new__(cls, shape, element, scalable or (False,) * len(shape))

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def element_count(self) -> int:
        return math.prod(self.shape)

    @property
    def is_scalable(self) -> bool:
        return any(self.scalable)

    def _print(self) -> str:
        sizes = (f"[{size}]" if scales else str(size) for size, scales in zip(self.shape, self.scalable, strict=True))
        return f"vector<{'x'.join([*sizes, str(self.element)])}>"


@interned
class TensorType(ShapedType):
    encoding: Attribute | None = None

    def _print(self) -> str:
        text = self._print_as("tensor")
        return f"{text[:-1]}, {self.encoding}>" if self.encoding else text


@interned
class MemRefType(ShapedType):
    layout: Attribute | None = None
    """None is the identity layout: an identity affine map is never stored."""
    space: Attribute | None = None
    """None is the default space: an integer 0 is never stored."""

    def _print(self) -> str:
        return self._print_as("memref", self.layout, self.space)


@interned
class DialectType(Type, Parametric):
    """A type that a known dialect defines, such as `llvm.ptr`. `text` is its print, with the `!`."""

    name: str
    params: Params = ()
    text: str = field(default="", compare=False)

    def _print(self) -> str:
        return self.text or f"!{self.name}"


@interned
class ForeignType(Type):
    """A type that we have no definition of. It fails no check."""

    name: str
    body: str = ""

    def _settle(self, is_foreign: bool = False, holds_identified: bool = False) -> None:
        Interned._settle(self, is_foreign=True)

    def _print(self) -> str:
        return f"!{self.name}{self.body}"


@interned
class FoldingType(ForeignType):
    """Its dialect's C++ may make another type of it as it is read, such as a builtin one."""


@interned
class TypeReference(ForeignType):
    """Stands for an `IdentifiedType` inside its own body. What holds it is only a part of a type, and so is foreign."""

    identifier: str = ""


@interned
class IdentifiedType(DialectType):
    """A type that MLIR knows by its identifier alone, such as a named struct. It may be recursive."""

    identifier: str = ""

    def _settle(self, is_foreign: bool = False, holds_identified: bool = False) -> None:
        self.is_foreign = any(_is_open(child, {self.identifier}) for child in self.children())
        self.holds_identified = True


def _is_open(value: Interned, enclosing: set[str]) -> bool:
    """Whether it holds anything foreign other than references to the identified types around it."""
    pending, seen = [(value, enclosing)], set()
    while pending:
        value, enclosing = pending.pop()
        if value in seen or not value.is_foreign:
            continue
        seen.add(value)
        if isinstance(value, IdentifiedType):
            enclosing = enclosing | {value.identifier}
        inner = [(child, enclosing) for child in value.children() if child.is_foreign]
        if not inner and not (isinstance(value, TypeReference) and value.identifier in enclosing):
            return True
        pending += inner
    return False


I1, I8, I16, I32, I64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
F16, BF16, F32, F64 = (FloatType(name) for name in ("f16", "bf16", "f32", "f64"))
INDEX = IndexType()
NONE = NoneType()
TOKEN = TokenType()
MXI8 = MicroscaledIntType()
UNKNOWN = ForeignType("<<unknown>>")
"""The type of a value whose op we could not read, or that we cannot infer."""


def unspelt_type(cpp_class: str) -> ForeignType:
    """The one type of a class whose parser is C++: no builtin one, but we cannot tell how it is written."""
    return ForeignType(f"<<{cpp_class}>>")


def is_spelt(type: Type) -> bool:
    return not (isinstance(type, ForeignType) and type.name.startswith("<<"))


def element_or_self(type: Type) -> Type:
    return type.element if isinstance(type, ShapedType) else type


def is_dialect_type(type: Type | None, *names: str) -> bool:
    return isinstance(type, DialectType) and type.name in names
