"""A chunk's aliases: which are visible where, and what an edit to their definitions affects."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from operator import attrgetter

from mlirls.ir.attributes import Attribute, TypeAttr
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node, Region
from mlirls.ir.types import Type
from mlirls.syntax.tree_parser import is_alias

Value = Type | Attribute


def alias_value(node: Node) -> Value:
    value = node.signature.attributes["value"]
    return value.value if isinstance(value, TypeAttr) and node.signature.name[0] == "!" else value


class AliasTable:
    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        """Always the same dict, which the first parse fills and the checker holds."""
        self.definitions: dict[str, Node] = {}
        """The first of each name, in the order of the text."""
        self.in_order: list[Node] = []

    def index(self, root: Region, changed: Iterable[str] = ()) -> None:
        """After a parse, or after definitions were replaced."""
        self.definitions = {}
        for node in filter(is_alias, root.nodes()):
            self.definitions.setdefault(node.signature.name, node)
        self.in_order = list(self.definitions.values())
        for name in changed:
            self.values.pop(name, None)
            if name in self.definitions:
                self.values[name] = alias_value(self.definitions[name])


class Visible(MutableMapping[str, Value]):
    """The aliases above a position, under those that a parser adds. A copy would cost as much as there are aliases."""

    def __init__(self, table: AliasTable, position: int) -> None:
        self._table = table
        self._position = position
        self._added: dict[str, Value] = {}

    def __getitem__(self, name: str) -> Value:
        node = self._table.definitions.get(name)
        return self._table.values[name] if node and node.offset < self._position else self._added[name]

    def __setitem__(self, name: str, value: Value) -> None:
        self._added[name] = value

    def __delitem__(self, name: str) -> None:
        del self._added[name]

    def __iter__(self) -> Iterator[str]:
        yield from (node.signature.name for node in self._table.in_order[: self._count_above()])
        yield from self._added

    def __len__(self) -> int:
        return self._count_above() + len(self._added)

    def _count_above(self) -> int:
        return bisect_left(self._table.in_order, self._position, key=attrgetter("offset"))


def changed_names(old: Sequence[Node], new: Sequence[Node]) -> set[str]:
    """The aliases that two runs of ops define differently. Any that moves past an op counts, since it is seen below."""
    before, after = _definitions(old), _definitions(new)
    return set() if before == after else {name for _, name, _ in set(before) ^ set(after)}


def _definitions(nodes: Sequence[Node]) -> list[tuple[int, str, Value]]:
    """Each with the number of ops before it."""
    aliases = [(at, node) for at, node in enumerate(nodes) if is_alias(node)]
    return [(at - count, node.signature.name, alias_value(node)) for count, (at, node) in enumerate(aliases)]


def mentions(text: str, names: Iterable[str]) -> Iterator[Span]:
    for name in names:
        pattern = re.escape(name) + ("(?![0-9])" if name[1:].isdigit() else r"(?![A-Za-z0-9_])")
        yield from (Span(*found.span()) for found in re.finditer(pattern, text))
