"""Reads the outline of a large text. The bodies of its functions are only measured, and are read when first used."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from mlirls.ir.attributes import Attribute
from mlirls.ir.tree import Argument, Node, PostponedRegion, Region, Signature
from mlirls.ir.types import Type
from mlirls.support.tasks import checkpoint, give_way
from mlirls.syntax.braces import Braces, may_hold_functions
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.language import Language
from mlirls.syntax.line_memo import Line
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.skimming import head_end
from mlirls.syntax.tokens import STRING
from mlirls.syntax.tree_parser import TooDeep, TreeParser

SHORTEST_BODY = 80
LONGEST_MODULE_AS_ONE_BODY = 4000
_DEEPEST_BRACES = 16
_MODULE = "builtin.module"

_PLAIN = r'[^{}"/]*+'
_OPENING = rf"\{{{_PLAIN}(?:(?:{STRING}|//[^\r\n]*+|/|"
_BRACES = _OPENING * _DEEPEST_BRACES + "(?!)" + rf"){_PLAIN})*+\}}" * _DEEPEST_BRACES


class Misjudged(BaseException):
    """A body is not where its braces said, so the outline is wrong. No `except Exception` may stop this."""


class _Row(NamedTuple):
    """Modules one after another, with the same text up to their `{`."""

    head: str
    dialect: str | None
    signature: Signature
    inner_dialect: str | None


class OutlineParser(TreeParser):
    def __init__(
        self,
        language: Language,
        text: str,
        aliases: dict[str, Type | Attribute],
        braces: Braces,
        misjudged: Collection[int],
        on_misjudged: Callable[[int], None],
    ) -> None:
        """The bodies that start at the `misjudged` places are read at once."""
        super().__init__(language, text, aliases, braces=braces)
        self.on_read: Callable[[Region], None] | None = None
        """Hears of each body that is read after all."""
        self._match_braces = re.compile(_BRACES).match  # slow to compile, and most files are small
        self._misjudged = misjudged
        self._on_misjudged = on_misjudged
        self._is_among_functions = True
        self._visible: dict[str, Type | Attribute] = {}
        self._aliases_copied = 0
        self._being_read: set[Region] = set()
        self._row: _Row | None = None

    def region(self, p: OpParser, arguments: Sequence[Argument]) -> Region:
        if not self._is_among_functions:
            return super().region(p, arguments)
        if region := self._postponed(p.name, p.start, p.position, p.region_dialect, arguments):
            p.advance(p.position + region.length)
            return region
        self._is_among_functions = self._is_module(p.name, Cursor(self.text, p.position + 1).initial)
        try:
            return super().region(p, arguments)
        finally:
            self._is_among_functions = True

    def read_afresh(self, dialect: str | None, line: Line | None = None) -> Node:
        """Modules may stand side by side in thousands, so a head that only repeats is not read again."""
        start, row = self.position, self._row
        if row and row.dialect == dialect and self._is_among_functions and (node := self._next_in(row)):
            return node
        node = super().read_afresh(dialect, line)
        if _is_a_head_and_a_body(node):
            body = node.regions[0]
            if self.text.startswith(head := self.text[start : start + body.offset + 1], self.position):
                self._row = _Row(head, dialect, node.signature, body.dialect)
        return node

    def _next_in(self, row: _Row) -> Node | None:
        """A parser peeks past its op, so the same head must follow too."""
        start = self.position
        if not self.text.startswith(row.head, start):
            return None
        origin = start + len(row.head) - 1
        if not (body := self._postponed(_MODULE, start, origin, row.inner_dialect, ())):
            return None
        self.skip_to(origin + body.length)
        if not self.text.startswith(row.head, self.position):
            self.position = start
            return None
        body.owner = Node(row.signature, start, body.offset + body.length, regions=(body,))
        return body.owner

    def _postponed(
        self, name: str, start: int, origin: int, dialect: str | None, arguments: Sequence[Argument]
    ) -> PostponedRegion | None:
        initial = Cursor(self.text, origin + 1).initial
        limit = origin + LONGEST_MODULE_AS_ONE_BODY if self._is_module(name, initial) else len(self.text)
        found = self._match_braces(self.text, origin, limit)
        if not found or not self._may_postpone(origin, found.end()) or initial == "}":
            return None
        read = partial(self._read_body, name, origin, tuple(arguments), self.depth, self._visible)
        return PostponedRegion(origin - start, found.end() - origin, dialect, read)

    def _is_module(self, name: str, initial: str) -> bool:
        """`initial` is the first character in its body."""
        return initial not in ("%", "^") and may_hold_functions(name, self.language.catalog.op(name))

    def _may_postpone(self, origin: int, end: int) -> bool:
        """A body sees the aliases above it, so they are copied for it, but no more in all than the text is long."""
        if end - origin < SHORTEST_BODY or origin in self._misjudged:
            return False
        if len(self._visible) != len(self.aliases) and self._aliases_copied <= len(self.text):
            self._visible = dict(self.aliases)
            self._aliases_copied += len(self._visible)
        return len(self._visible) == len(self.aliases)

    def _read_body(
        self,
        name: str,
        origin: int,
        arguments: Sequence[Argument],
        depth: int,
        aliases: dict[str, Type | Attribute],
        region: PostponedRegion,
    ) -> None:
        """From the text as it was. An edit inside a body reads it first."""
        checkpoint()
        while region in self._being_read and give_way():
            pass
        if not region.is_postponed:
            return
        parser = TreeParser(self.language, self.text, aliases, depth=depth, braces=self._braces)
        p = OpParser(parser, origin)
        p.name, p.region_dialect = name, region.dialect
        self._being_read.add(region)
        try:
            body = parser.region(p, arguments)
        except TooDeep:
            body = Region()
        finally:
            self._being_read.discard(region)
        end = origin + region.length
        looked_outside = parser.has_counted_braces or (parser.reach > end and parser.reach > head_end(self.text, end))
        if body.length != region.length or not body.is_closed or p.has_counted_braces or looked_outside:
            self._on_misjudged(origin)
            raise Misjudged
        if region.is_postponed:
            region.fill(body)
            if self.on_read:
                self.on_read(region)

    def _keep_for_second_reading(self, origin: int, region: Region) -> None:
        if not region.is_postponed:
            super()._keep_for_second_reading(origin, region)


def _is_a_head_and_a_body(node: Node) -> bool:
    """A sound module that ends with its body, which its parser has not looked into."""
    if node.signature.name != _MODULE or not node.signature.is_complete or node.syntax or len(node.regions) != 1:
        return False
    body = node.regions[0]
    return body.is_postponed and body.offset + body.length == node.length
