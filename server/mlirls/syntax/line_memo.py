"""One-line ops, remembered by their text with the names of values blanked. Large files repeat few such lines."""

from __future__ import annotations

import re
from typing import NamedTuple

from mlirls.ir.attributes import Attribute
from mlirls.ir.tree import Node, Signature
from mlirls.ir.types import Type
from mlirls.support.memo import Memo
from mlirls.syntax import tokens
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import Aliases

_MOST_LINES = 30_000

# A parser may peek at the token after its op, so the kind of that token is part of the key.
match_line = re.compile(
    rf"""(?:({tokens.VALUE})\ =\ )?([a-z"][^\r\n]{{0,500}}+)(?<!\{{)(?=[\r\n]){tokens.SPACE}
    (?=([%}}^"])|[a-z_]++\.|return\b)""",
    re.VERBOSE,
).match
_split_at_uses = re.compile(f"({tokens.USE})").split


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

    def recall(self, line: re.Match[str], dialect: str | None, aliases: Aliases) -> Node | None:
        result, body, following = line.groups()
        parts = _split_at_uses(body)
        entry = self._entries.get((result is None, following, dialect, *parts[::2]))
        if entry is None:
            return None
        signature, order, successors, tail, used_aliases, needs_distinct_names = entry
        for name, value in used_aliases:
            if aliases.get(name) is not value:
                return None
        uses = parts[1::2]
        if needs_distinct_names and len(set(uses)) < len(uses):
            return None
        start = line.start()
        operands = tuple(uses if order is None else [uses[at] for at in order])
        results = ((result, 1),) if result else ()
        return Node(signature, start, line.end(2) - tail - start, results, operands, (), successors)

    def remember(self, line: re.Match[str], dialect: str | None, parser: OpParser, node: Node) -> None:
        tail = line.end(2) - parser.end
        if tail < 0 or parser.position != line.end() or node.regions or node.syntax:
            return
        result, body, following = line.groups()
        parts = _split_at_uses(body)
        starts = [use.start for use in parser.uses]
        in_text = sorted(set(starts)) if len(starts) > 1 else starts
        if len(in_text) != len(parts) // 2 or (parser.compares_names and len(set(node.operands)) < len(in_text)):
            return
        order = None if starts == in_text else tuple(map(in_text.index, starts))
        aliases = tuple([(name, parser.aliases.get(name)) for name in parser.used_aliases])
        key = (result is None, following, dialect, *parts[::2])
        self._entries.keep(key, _Entry(node.signature, order, node.successors, tail, aliases, parser.compares_names))
