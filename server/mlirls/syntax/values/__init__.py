"""Reading types and attributes, through a memo of their texts."""

from __future__ import annotations

import re
from typing import NamedTuple, NoReturn, TypeVar

from mlirls.ir.attributes import Attribute, ForeignAttr, LocationAttr
from mlirls.ir.problems import Code
from mlirls.ir.types import DialectType, ForeignType, TensorType, Type
from mlirls.support.memo import Memo
from mlirls.syntax import tokens
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import Kind, ParseError, Unreadable
from mlirls.syntax.grammars import DEEPEST_VALUE, too_deep
from mlirls.syntax.reader import Reader
from mlirls.syntax.target import Target
from mlirls.syntax.values import affine, builtin_attributes, builtin_types
from mlirls.syntax.values.builtin_attributes import AttributeBuilder
from mlirls.syntax.values.builtin_types import TypeBuilder
from mlirls.syntax.values.dialects import DialectValues
from mlirls.syntax.values.extents import attribute_extent, body_end, type_extent
from mlirls.syntax.values.parametrics import Parametrics

LONGEST_MEMOISED = 2000
MOST_MEMOISED = 8000
_DEEPEST_MEMOISED = DEEPEST_VALUE // 2
"""Further in, a hit might hide that the limit on nesting is passed."""

_TYPE_START = rf"[!(]|(?:[su]?i[0-9]+|{'|'.join(sorted(builtin_types.KEYWORDS))})(?![\w$.])"
_type_start = re.compile(_TYPE_START, re.ASCII).match
_attribute_start = re.compile(
    rf'[0-9"@#\[]|\{{(?!-#)|-(?!>)|{_TYPE_START}|(?:{"|".join(sorted(builtin_attributes.KEYWORDS))})(?![\w$.])',
    re.ASCII,
).match
_location_alias = re.compile(rf"loc{tokens.SPACE}\({tokens.SPACE}(#[\w$\-]++){tokens.SPACE}\)", re.ASCII).match
_plain_location = re.compile(rf"loc\(({tokens.PLAIN_LOCATION})\)").match


class _Effects(NamedTuple):
    """What reading a text depended on and reported, besides its value."""

    aliases: dict[str, Type | Attribute | None]
    warnings: tuple[ParseError, ...]


V = TypeVar("V")
_Memo = Memo[object, tuple[V, _Effects | None]]


class Values:
    """One for each target. Its results depend neither on what the memo holds nor on the reader's edition."""

    body_end = staticmethod(body_end)
    read_dimensions = staticmethod(builtin_types.read_dimensions)
    read_affine_map = staticmethod(affine.read_map)
    read_integer_set = staticmethod(affine.read_set)
    read_affine_expression = staticmethod(affine.read_expression)
    read_map_of_values = staticmethod(affine.read_map_of_values)

    def __init__(self, target: Target) -> None:
        self.target = target
        self.catalog = target.catalog
        self.parametrics = Parametrics(self, target)
        self.dialects = DialectValues(self, self.parametrics)
        self.can_read = self.parametrics.can_read
        self.make_type = self.parametrics.make_type
        self.make_attribute = self.parametrics.make_attribute
        self.enum_attribute = self.parametrics.enum_attribute
        self.judge_encoding = self.parametrics.judge_encoding
        self.parse_type = self.dialects.parse_type
        self.parse_attribute = self.dialects.parse_attribute
        self._types: _Memo[Type] = Memo(MOST_MEMOISED)
        self._attributes: _Memo[Attribute] = Memo(MOST_MEMOISED)

    def tensor_view(self, type: Type) -> TensorType | None:
        """The tensor with the elements of a dialect's type, if the dialect says how they are laid out."""
        if not isinstance(type, DialectType):
            return None
        views = self.target.registry.hooks(type.name.partition(".")[0]).tensor_views
        view = views.get(type.name, self.target.first.version)
        return view(type) if view else None

    def starts_type(self, reader: Reader) -> bool:
        return _type_start(reader.text, reader.position) is not None

    def starts_attribute(self, reader: Cursor) -> bool:
        return _attribute_start(reader.text, reader.position) is not None

    def read_type(self, reader: Reader) -> Type:
        start = reader.position
        extent = type_extent(reader.text, start, start + LONGEST_MEMOISED)
        if extent and (known := self._types.get(extent[0])) and reader.depth < _DEEPEST_MEMOISED:
            value, effects = known
            if effects is None or _replay(effects, reader):
                reader.advance(extent.end())
                return value
        marks = _enter(reader)
        try:
            if reader.initial == "!":
                value = self.dialects.read_type(reader)
            else:
                value = builtin_types.GRAMMAR.read("type", reader, TypeBuilder(reader))
        except ParseError as error:
            error.kind |= Kind.SHARED
            raise
        finally:
            reader.depth -= 1
        if extent and extent.end() == reader.end:
            _remember(self._types, extent[0], value, reader, start, marks)
        return value

    def read_attribute(self, reader: Reader, type: Type | None = None) -> Attribute:
        start = reader.position
        extent = attribute_extent(reader.text, start, start + LONGEST_MEMOISED)
        key = extent and (extent[0] if type is None else (extent[0], type))
        if extent and (known := self._attributes.get(key)) and reader.depth < _DEEPEST_MEMOISED:
            value, effects = known
            if effects is None or _replay(effects, reader):
                reader.advance(extent.end())
                return value
        marks = _enter(reader)
        try:
            if reader.initial == "#":
                value = self.dialects.read_attribute(reader, type)
            elif reader.initial == "l" and (location := reader.match(_plain_location)):
                return LocationAttr(location[1])
            else:
                value = builtin_attributes.GRAMMAR.read("attribute", reader, AttributeBuilder(reader, type))
        except ParseError as error:
            error.kind |= Kind.SHARED
            raise
        finally:
            reader.depth -= 1
        if extent and extent.end() == reader.end:
            _remember(self._attributes, key, value, reader, start, marks)
        return value

    def read_short_type(self, reader: Reader, definition: str) -> Type:
        _enter(reader)
        try:
            return self.dialects.read_short_type(reader, definition)
        finally:
            reader.depth -= 1

    def read_short_attribute(self, reader: Reader, definition: str, type: Type | None = None) -> Attribute:
        _enter(reader)
        try:
            return self.dialects.read_short_attribute(reader, definition, type)
        finally:
            reader.depth -= 1

    def reject_kind(self, reader: Reader, found: Type | Attribute, start: int, message: str) -> NoReturn:
        """Fail on a value of the wrong class. A foreign one may be of any class, so that is no error."""
        if isinstance(found, ForeignType | ForeignAttr):
            raise Unreadable
        reader.fail(message, start, Code.INVALID_TYPE if isinstance(found, Type) else Code.INVALID_ATTRIBUTE)

    def read_location(self, reader: Reader) -> list[tuple[str, int, int]]:
        """Read a trailing `loc(...)`, if there is one. Returns its alias, if that is yet to be defined."""
        if found := reader.match(_location_alias):
            reader.used_aliases.append(found[1])
            value = reader.aliases.get(found[1])
            if value is None:
                return [(found[1], *found.span(1))]
            if not isinstance(value, LocationAttr) and not value.is_foreign:
                raise ParseError(f"expected location, but found '{value}'", *found.span(1), Code.INVALID_ATTRIBUTE)
        elif reader.sees("loc"):
            self.read_attribute(reader)
        return []

    def read_file_metadata(self, reader: Reader) -> None:
        """`{-# ... #-}`."""
        builtin_attributes.GRAMMAR.read("metadata", reader, AttributeBuilder(reader))


def _enter(reader: Reader) -> tuple[int, int]:
    if reader.depth >= DEEPEST_VALUE:
        raise too_deep(reader.position)
    reader.depth += 1
    return len(reader.used_aliases), len(reader.warnings)


def _remember(memo: _Memo[V], key: object, value: V, reader: Reader, start: int, marks: tuple[int, int]) -> None:
    aliases, warnings = reader.used_aliases[marks[0] :], reader.warnings[marks[1] :]
    effects = None
    if aliases or warnings:
        meanings = {name: reader.aliases.get(name) for name in aliases}
        effects = _Effects(meanings, tuple(warning.shifted(-start) for warning in warnings))
    memo.keep(key, (value, effects))


def _replay(effects: _Effects, reader: Reader) -> bool:
    """Repeat the effects of an earlier reading, unless an alias now means something else."""
    for name, meaning in effects.aliases.items():
        if reader.aliases.get(name) is not meaning:
            return False
    reader.used_aliases += effects.aliases
    for warning in effects.warnings:
        reader.warnings.append(warning.shifted(reader.position))
    return True
