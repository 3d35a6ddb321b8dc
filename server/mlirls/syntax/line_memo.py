"""One-line ops, remembered by their text without value names and location. Large files repeat few such lines."""

from __future__ import annotations

import re
from typing import NamedTuple

from mlirls.ir.attributes import Attribute, LocationAttr
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node, Signature, SyntaxNotes
from mlirls.ir.types import Type
from mlirls.support.memo import Memo
from mlirls.syntax import tokens
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import Aliases
from mlirls.syntax.tokens import PLAIN_LOCATION

_MOST_LINES = 30_000

# A parser may peek at the token after its op, so the kind of that token is part of the key.
_match_line = re.compile(
    rf"""(?:({tokens.VALUE})\ =\ )?([a-z"][^\r\n]{{0,500}}+)(?<!\{{)(?=[\r\n]){tokens.SPACE}
    (?=([%}}^"])|[a-z_]++\.|return\b)""",
    re.VERBOSE,
).match
_location = re.compile(rf" loc\((?:(#[\w$\-]++)|{PLAIN_LOCATION})\)\Z", re.ASCII).search
_split_at_uses = re.compile(f"({tokens.USE})").split


Line = tuple[re.Match[str], tuple[object, ...], list[str], re.Match[str] | None]
"""Where it is, its key, and what that leaves out: the uses, and a location that ends the line."""


def line_at(text: str, start: int, dialect: str | None) -> Line | None:
    """None if no op there could be remembered."""
    if not (found := _match_line(text, start)):
        return None
    result, body, following = found.groups()
    location = _location(body) if body[-1] == ")" else None
    parts = _split_at_uses(body[: location.start()] if location else body)
    return found, (result is None, location is None, following, dialect, *parts[::2]), parts[1::2], location


class _Entry(NamedTuple):
    signature: Signature
    order: tuple[int, ...] | None
    """For each operand, which use in the text it is. None if they are in order."""
    successors: tuple[str, ...]
    tail: int
    """What follows the op on its line: space, or a comment."""
    aliases: tuple[tuple[str, Type | Attribute | None], ...]
    needs_distinct_names: bool


class LineMemo:
    def __init__(self) -> None:
        self._entries: Memo[tuple[object, ...], _Entry] = Memo(_MOST_LINES)

    def recall(self, blanked: Line, aliases: Aliases) -> Node | None:
        line, key, uses, location = blanked
        entry = self._entries.get(key)
        if entry is None:
            return None
        signature, order, successors, tail, used_aliases, needs_distinct_names = entry
        for name, value in used_aliases:
            if aliases.get(name) is not value:
                return None
        if needs_distinct_names and len(set(uses)) < len(uses):
            return None
        start, notes = line.start(), None
        if location and (alias := location[1]):
            if (value := aliases.get(alias)) is None:
                first = line.start(2) + location.start(1) - start
                notes = SyntaxNotes((), 0, ((alias, Span(first, first + len(alias))),))
            elif not isinstance(value, LocationAttr):
                return None
        operands = tuple(uses if order is None else [uses[at] for at in order])
        results = ((line[1], 1),) if line[1] else ()
        return Node(signature, start, line.end(2) - tail - start, results, operands, (), successors, notes)

    def remember(self, blanked: Line, parser: OpParser, node: Node) -> None:
        line, key, uses, location = blanked
        tail = line.end(2) - parser.end
        if tail < 0 or parser.position != line.end() or node.regions:
            return
        used_aliases, notes = parser.used_aliases, node.syntax
        if location:
            if parser.marks[-1][:3] != ("location", line.start(2) + location.start() + 1, line.end(2)):
                return
            if used_aliases.count(location[1]) > 1:
                return
            used_aliases = [name for name in used_aliases if name != location[1]]
        if notes and (notes.problems or notes.reach or not location or _names_others(notes, location[1])):
            return
        starts = [use.start for use in parser.uses]
        in_text = sorted(set(starts)) if len(starts) > 1 else starts
        if len(in_text) != len(uses) or (parser.compares_names and len(set(node.operands)) < len(in_text)):
            return
        order = None if starts == in_text else tuple(map(in_text.index, starts))
        aliases = tuple([(name, parser.aliases.get(name)) for name in used_aliases]) if used_aliases else ()
        self._entries.keep(key, _Entry(node.signature, order, node.successors, tail, aliases, parser.compares_names))


def _names_others(notes: SyntaxNotes, location: str | None) -> bool:
    return any(name != location for name, _ in notes.location_aliases)
