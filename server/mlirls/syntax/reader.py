"""A cursor that also reads types, attributes and enums: what the parser of a dialect's type or attribute gets."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, NoReturn, Protocol, TypeVar

from mlirls.catalog.store import Catalog
from mlirls.ir.affine import AffineExpr, AffineMap
from mlirls.ir.attributes import Attribute, DialectAttr, SymbolRefAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import AttrConstraint, EnumDef, OpDef
from mlirls.ir.problems import Code
from mlirls.ir.types import DialectType, FunctionType, Shape, TensorType, Type
from mlirls.ir.versions import Choice
from mlirls.support.spelling import nearest
from mlirls.syntax.cursor import Cursor, one_of
from mlirls.syntax.errors import Breach, ParseError
from mlirls.syntax.wrong_kinds import wrong_kind

T = TypeVar("T", bound=Type)
A = TypeVar("A", bound=Attribute)
Aliases = Mapping[str, Type | Attribute]
"""By name with its `!` or `#`."""
PlacedName = tuple[str, int, int]


class MapOfValues(NamedTuple):
    """Each value is listed once, with the offsets of its first use."""

    map: AffineMap
    dims: list[PlacedName]
    symbols: list[PlacedName]


class EditionView(Protocol):
    """What a parser may know of the version that it reads as."""

    @property
    def version(self) -> int: ...
    @property
    def catalog(self) -> Catalog: ...


class TargetView(Protocol):
    """What a parser may know of the user's MLIR. `Target` explains each."""

    @property
    def choice(self) -> Choice: ...
    @property
    def first(self) -> EditionView: ...
    @property
    def catalog(self) -> Catalog: ...
    def may_be(self, since: int = ..., until: int = ...) -> bool: ...
    def is_own(self, definition: OpDef) -> bool: ...


class ValueReader(Protocol):
    """The parser of types and attributes, which calls dialects' parsers as they call it. `Values` explains each."""

    @property
    def target(self) -> TargetView: ...
    def starts_type(self, reader: Reader) -> bool: ...
    def starts_attribute(self, reader: Cursor) -> bool: ...
    def read_type(self, reader: Reader) -> Type: ...
    def read_attribute(self, reader: Reader, type: Type | None = None) -> Attribute: ...
    def read_short_type(self, reader: Reader, definition: str) -> Type: ...
    def read_short_attribute(self, reader: Reader, definition: str, type: Type | None = None) -> Attribute: ...
    def read_location(self, reader: Reader) -> list[tuple[str, int, int]]: ...
    def read_dimensions(self, cursor: Cursor, allow_dynamic: bool = True, trailing_x: bool = True) -> Shape: ...
    def read_affine_map(self, reader: Reader) -> AffineMap: ...
    def read_affine_expression(self, reader: Reader, names: dict[str, AffineExpr]) -> AffineExpr: ...
    def read_map_of_values(self, reader: Reader, opener: str | None) -> MapOfValues: ...
    def reject_kind(self, reader: Reader, found: Type | Attribute, start: int, message: str) -> NoReturn: ...
    def make_type(self, name: str, body: str | None = None, /, **params: Any) -> DialectType: ...
    def make_attribute(self, name: str, body: str | None = None, /, **params: Any) -> DialectAttr: ...
    def enum_attribute(self, constraint: AttrConstraint, case: str | int) -> Attribute: ...
    def parse_type(self, text: str) -> Type: ...
    def parse_attribute(self, text: str, type: Type | None = None) -> Attribute: ...
    def tensor_view(self, type: Type) -> TensorType | None: ...
    def body_end(self, reader: Reader, start: int) -> int: ...
    def can_read(self, sigil: Literal["!", "#"], name: str) -> bool: ...
    def judge_encoding(self, tensor: TensorType) -> Breach | None: ...


class Reader(Cursor):
    __slots__ = (
        "aliases",
        "asks_version",
        "attribute_type",
        "depth",
        "edition",
        "reach",
        "target",
        "used_aliases",
        "values",
        "warnings",
    )

    def __init__(self, text: str, position: int, values: ValueReader, aliases: Aliases) -> None:
        Cursor.__init__(self, text, position)
        self.values = values
        self.target = values.target
        self.edition = self.target.first
        """The version of MLIR that this attempt reads the text as."""
        self.aliases = aliases
        self.used_aliases: list[str] = []
        """Every alias that was looked up, so that a memo knows what its result depends on."""
        self.warnings: list[ParseError] = []
        self.attribute_type: Type | None = None
        """For the parser of a dialect's attribute: the `: type` after it, or the type that the context supplies."""
        self.depth = 0
        """How many types and attributes enclose the position."""
        self.asks_version = False
        """Whether what was read depends on the edition, beyond the definition and the hook that were chosen."""
        self.reach = 0
        """How far a search for a closing bracket looked, if it failed."""

    @property
    def catalog(self) -> Catalog:
        self.asks_version = True
        return self.edition.catalog

    def since(self, version: int) -> bool:
        """For a parser that serves several versions. If it fails as one, it is run as the others that are read."""
        self.asks_version = True
        return self.edition.version >= version

    def until(self, version: int) -> bool:
        return not self.since(version + 1)

    def read_type(self) -> Type:
        return self.values.read_type(self)

    def optional_type(self) -> Type | None:
        return self.read_type() if self.values.starts_type(self) else None

    def type_of_kind(self, kind: type[T]) -> T:
        start = self.position
        found = self.read_type()
        if not isinstance(found, kind):
            self.values.reject_kind(self, found, start, wrong_kind(found, kind.__name__))
        return found

    def types(self) -> list[Type]:
        """One or more, between commas."""
        return self.separated(self.read_type)

    def colon_type(self) -> Type:
        if self.initial != ":":
            self.expected("':'")
        self.advance(self.position + 1)
        return self.read_type()

    def colon_types(self) -> list[Type]:
        self.expect(":")
        return self.types()

    def function_type(self) -> FunctionType:
        return self.type_of_kind(FunctionType)

    def arrow_types(self) -> list[Type]:
        """`-> type` or `-> (types)`."""
        self.expect("->")
        return self.enclosed("(", self.read_type) if self.at("(") else [self.read_type()]

    def optional_arrow_types(self) -> list[Type]:
        return self.arrow_types() if self.at("->") else []

    def short_type(self, definition: str) -> Type:
        """A dialect's type that may be written without its `!dialect.name`."""
        return self.values.read_short_type(self, definition)

    def attribute(self, type: Type | None = None) -> Attribute:
        """Given a `type`, no `: type` is read after a literal."""
        return self.values.read_attribute(self, type)

    def optional_attribute(self, type: Type | None = None) -> Attribute | None:
        return self.attribute(type) if self.values.starts_attribute(self) else None

    def attribute_of_kind(self, kind: type[A], value_type: Type | None = None) -> A:
        start = self.position
        found = self.attribute(value_type)
        if not isinstance(found, kind):
            self.values.reject_kind(self, found, start, wrong_kind(found, kind.__name__))
        return found

    def short_attribute(self, definition: str) -> Attribute:
        """A dialect's attribute that may be written without its `#dialect.name`."""
        return self.values.read_short_attribute(self, definition)

    def dimensions(self, allow_dynamic: bool = True, trailing_x: bool = True) -> Shape:
        """`4x?x`, or without `trailing_x` `4x?`. It may be empty."""
        return self.values.read_dimensions(self, allow_dynamic, trailing_x)

    def affine_map(self) -> AffineMap:
        """`(d0)[s0] -> (d0 + s0)`, with no `affine_map<>` around it."""
        return self.values.read_affine_map(self)

    def affine_expression(self, names: dict[str, AffineExpr]) -> AffineExpr:
        return self.values.read_affine_expression(self, names)

    def affine_map_of_values(self, opener: str | None = "[") -> MapOfValues:
        """`[%i + symbol(%n) * 2, 0]`, or with no `opener` one bare expression."""
        return self.values.read_map_of_values(self, opener)

    def symbol_reference(self) -> SymbolRefAttr:
        path = [self.symbol_name()]
        while self.at("::"):
            self.advance(self.position + 2)
            path.append(self.symbol_name())
        return SymbolRefAttr(tuple(path))

    def enum(self, enum: EnumDef) -> EnumValue:
        """A case as a keyword or a string. A bit enum's cases are joined by its separator."""
        number = self._enum_case(enum)
        while enum.is_bits and self.accept(enum.separator):
            number |= self._enum_case(enum)
        return enum_value(enum, number)

    def _enum_case(self, enum: EnumDef) -> int:
        start, is_string = self.position, self.at('"')
        written = self.string() if is_string else self.optional_keyword()
        if written is None:
            self.expected(one_of(enum.cases))
        number = 0
        for word in (part.strip() for part in written.split(enum.separator)) if enum.is_bits else (written,):
            if word not in enum.cases:
                suggestion = nearest(word, enum.cases)
                hint = "" if suggestion else f"; expected {one_of(enum.cases)}"
                mended = suggestion and self.text[start : self.end].replace(word, suggestion)
                raise ParseError(
                    f"invalid {enum.name} '{word}'{hint}",
                    start,
                    self.end,
                    Code.INVALID_ATTRIBUTE,
                    mended,
                    meant=suggestion,
                )
            number |= enum.cases[word]
        return number


def enum_value(enum: EnumDef, number: int) -> EnumValue:
    if enum.is_bits and number:
        flags = (name for name, bits in enum.cases.items() if bits.bit_count() == 1 and bits & number)
        return EnumValue(number, tuple(flags))
    return EnumValue(number, next(((name,) for name, case in enum.cases.items() if case == number), ()))
