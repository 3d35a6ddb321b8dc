"""What a parser would take at a place. It is run on the text up to there, and asked what it looked for.

So an op, type or attribute with hand-written syntax completes with no description of that syntax.
"""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NoReturn

from mlirls.ide.site import Site, Token, open_brackets
from mlirls.ir.attributes import Attribute
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import EnumDef
from mlirls.ir.problems import Undecided
from mlirls.ir.tree import Node
from mlirls.ir.types import Type
from mlirls.syntax.errors import NO_KIND, Kind, ParseError, Unreadable
from mlirls.syntax.op_forms import read_results
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.own_text import OwnTextParser
from mlirls.syntax.reader import Reader
from mlirls.syntax.tree_parser import TooDeep
from mlirls.syntax.values.parametrics import Sigil

_ENDINGS = ";z"
"""The text is read with each at its end: some parsers say what they want if no word comes, others if a wrong one."""
_FAILURES = (ParseError, Unreadable, Undecided, TooDeep)


@dataclass
class Wanted:
    keywords: list[str] = field(default_factory=list)
    enums: list[EnumDef] = field(default_factory=list)
    takes_type: bool = False
    takes_attribute: bool = False


def expected_at(site: Site, node: Node, before: list[Token], offset: int) -> Wanted:
    """`before` are the op's tokens up to the offset."""
    expected = Wanted()
    inner = _open_value(before)
    for ending in _ENDINGS:
        with suppress(*_FAILURES):
            if inner:
                sigil, name, start = inner
                _read_value(site, sigil, name, site.text[start:offset] + ending, expected)
            else:
                _read_op(site, node, site.text[:offset] + ending, expected)
    return expected


def _read_value(site: Site, sigil: Sigil, name: str, body: str, expected: Wanted) -> None:
    values = site.chunk.engine.language.values
    if values.can_read(sigil, name):
        reader = _Listener(body, 0, values, site.chunk.aliases)
        reader.heard = expected
        (reader.short_type if sigil == "!" else reader.short_attribute)(name)


def _read_op(site: Site, node: Node, text: str, expected: Wanted) -> None:
    language, definition = site.chunk.engine.language, node.signature.definition
    if definition and (syntax := language.syntax(definition)):
        p = _OpListener(OwnTextParser(language, text, site.chunk.aliases_before(node.start), node), node.start)
        p.heard, p.definition, p.name = expected, definition, definition.name
        read_results(p)
        p.keyword()
        syntax(p)


def _open_value(before: list[Token]) -> tuple[Sigil, str, int] | None:
    """The innermost type or attribute of a dialect that is not closed: its sigil, its name, and where that ends."""
    for at in reversed(open_brackets([token.text for token in before])):
        head = before[at - 1]
        if at and before[at].text == "<" and head.text[0] in "#!":
            sigil: Sigil = "!" if head.text[0] == "!" else "#"
            if "." in head.text:
                return sigil, head.text[1:], head.span.end
            if at + 1 < len(before):
                return sigil, f"{head.text[1:]}.{before[at + 1].text}", before[at + 1].span.end
    return None


class _Listener(Reader):
    heard: Wanted

    def _is_there(self) -> bool:
        return self.position == len(self.text) - 1

    def _hear(self, keywords: Collection[str]) -> None:
        if self._is_there():
            self.heard.keywords += sorted(keyword for keyword in keywords if keyword[:1].isalpha())

    def sees(self, literal: str) -> bool:
        self._hear((literal,))
        return super().sees(literal)

    def accept(self, literal: str) -> bool:
        self._hear((literal,))
        return super().accept(literal)

    def optional_keyword(self, choices: Collection[str] | None = None) -> str | None:
        self._hear(choices or ())
        return super().optional_keyword(choices)

    def expected(self, what: str, candidates: Collection[str] = (), kind: Kind = NO_KIND) -> NoReturn:
        self._hear(candidates)
        super().expected(what, candidates, kind)

    def enum(self, enum: EnumDef) -> EnumValue:
        try:
            return super().enum(enum)
        except ParseError:
            if self._is_there():
                self.heard.enums.append(enum)
            raise

    def read_type(self) -> Type:
        self.heard.takes_type |= self._is_there()
        return super().read_type()

    def optional_type(self) -> Type | None:
        self.heard.takes_type |= self._is_there()
        return super().optional_type()

    def attribute(self, type: Type | None = None) -> Attribute:
        self.heard.takes_attribute |= self._is_there()
        return super().attribute(type)

    def optional_attribute(self, type: Type | None = None) -> Attribute | None:
        self.heard.takes_attribute |= self._is_there()
        return super().optional_attribute(type)


class _OpListener(_Listener, OpParser):
    pass
