"""A cursor that also reads types, attributes and enums: what the parser of a dialect's type or attribute gets."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from mlirls.catalog.store import Catalog
from mlirls.ir.affine import AffineExpr, AffineMap
from mlirls.ir.attributes import Attribute, SymbolRefAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import EnumDef
from mlirls.ir.problems import Code
from mlirls.ir.types import FunctionType, Shape, Type
from mlirls.support.spelling import nearest
from mlirls.syntax.cursor import Cursor, one_of
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats.storage import wrong_kind

if TYPE_CHECKING:
    from mlirls.syntax.values import Values
    from mlirls.syntax.values.affine import MapOfValues

T = TypeVar("T", bound=Type)
A = TypeVar("A", bound=Attribute)
Aliases = Mapping[str, Type | Attribute]
"""By name with its `!` or `#`."""


class Reader(Cursor):
    depth = 0
    """How many types and attributes enclose the position."""
    attribute_type: Type | None = None
    """For the parser of a dialect's attribute: the `: type` after it, or the type that the context supplies."""

    asks_version = False
    """Whether what was read depends on the edition, beyond the definition and the hook that were chosen."""

    def __init__(self, text: str, position: int, values: Values, aliases: Aliases) -> None:
        super().__init__(text, position)
        self.values = values
        self.target = values.target
        self.edition = values.target.first
        """The version of MLIR that this attempt reads the text as."""
        self.aliases = aliases
        self.used_aliases: list[str] = []
        """Every alias that was looked up, so that a memo knows what its result depends on."""
        self.warnings: list[ParseError] = []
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
        if not self.accept(":"):
            self.expected("':'")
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
