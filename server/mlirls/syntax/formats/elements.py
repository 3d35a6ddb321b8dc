"""A declarative format as a tree, read by grammar/format.lark."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from mlirls.syntax.cursor import Cursor
from mlirls.syntax.grammars import Builder, Grammar, Piece


class Token(NamedTuple):
    """A keyword or punctuation. Space and newlines only shape the print."""

    text: str

    @property
    def is_space(self) -> bool:
        return self.text in ("", " ", "\\n")


class Variable(NamedTuple):
    name: str


class Text(NamedTuple):
    """A string argument of a custom directive."""

    value: str


class Directive(NamedTuple):
    """Such as `attr-dict`, `operands` or `type($x)`."""

    name: str
    arguments: tuple[Element, ...] = ()


class Custom(NamedTuple):
    name: str
    arguments: tuple[Element, ...]


class Group(NamedTuple):
    """`( then ) : ( otherwise )?`. The anchor is one of the elements of either."""

    then: tuple[Element, ...]
    otherwise: tuple[Element, ...]
    anchor: Element | None

    @property
    def is_inverted(self) -> bool:
        return any(element is self.anchor for element in self.otherwise)


class Oilist(NamedTuple):
    """Clauses in any order, each of which starts with a `Token`."""

    clauses: tuple[tuple[Element, ...], ...]
    separator: str | None = None


Element = Token | Variable | Text | Directive | Custom | Group | Oilist


class FormatError(Exception):
    """A format uses something that we do not know, or that its definition lacks."""


class _FormatBuilder(Builder):
    def __init__(self) -> None:
        self.anchors: list[Element] = []

    def sequence(self, *elements: Piece[Element]) -> tuple[Element, ...]:
        return tuple([element.value for element in elements])

    format = sequence

    def literal(self, token: Piece[str]) -> Element:
        return Token(token.value[1:-1])

    def variable(self, token: Piece[str]) -> Element:
        return Variable(token.value[1:])

    def string(self, token: Piece[str]) -> Element:
        return Text(token.value[1:-1])

    def anchor(self, element: Piece[Element]) -> Element:
        self.anchors.append(element.value)
        return element.value

    def directive(self, name: Piece[str], *arguments: Piece[Element]) -> Element:
        return Directive(name.value, self.sequence(*arguments))

    def custom(self, name: Piece[str], *arguments: Piece[Element]) -> Element:
        return Custom(name.value, self.sequence(*arguments))

    def group(self, then: Piece[tuple[Element, ...]], otherwise: Piece[tuple[Element, ...]] | None = None) -> Element:
        return Group(then.value, otherwise.value if otherwise else (), self.anchors.pop() if self.anchors else None)

    def oilist(self, *clauses: Piece[tuple[Element, ...]]) -> Element:
        return Oilist(tuple(clause.value for clause in clauses))

    def separated_oilist(self, separator: Piece[str], *clauses: Piece[tuple[Element, ...]]) -> Element:
        return Oilist(tuple(clause.value for clause in clauses), separator.value[1:-1])


_GRAMMAR = Grammar("format", _FormatBuilder, "format")


@lru_cache(maxsize=4096)
def parse_format(text: str) -> tuple[Element, ...]:
    """Raises `ParseError` for a malformed format."""
    cursor = Cursor(text)
    elements: tuple[Element, ...] = _GRAMMAR.read("format", cursor, _FormatBuilder())
    if not cursor.at_end():
        cursor.fail("expected literal, variable, directive, or optional group")
    return elements


def directives_in(text: str | None) -> list[str]:
    """The names of a format's custom directives."""
    return re.findall(r"custom\s*<\s*(\w+)", text or "")


def walk(elements: Iterable[Element]) -> Iterator[Element]:
    """Every element, each before those inside it."""
    for element in elements:
        yield element
        if isinstance(element, Directive | Custom):
            yield from walk(element.arguments)
        elif isinstance(element, Group):
            yield from walk(element.then + element.otherwise)
        elif isinstance(element, Oilist):
            for clause in element.clauses:
                yield from walk(clause)


def without_space(elements: Iterable[Element]) -> list[Element]:
    return [element for element in elements if not (isinstance(element, Token) and element.is_space)]


def is_directive(element: Element, name: str) -> bool:
    return isinstance(element, Directive) and element.name == name


def unwrapped(element: Element, name: str) -> Element:
    """The argument of `name(...)`, or else the element itself."""
    return element.arguments[0] if isinstance(element, Directive) and element.name == name else element
