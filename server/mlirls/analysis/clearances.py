"""The functions that were found sound, so that an equal one in the next dump need not even be read."""

from __future__ import annotations

import re
from operator import attrgetter
from typing import NamedTuple

from mlirls.analysis.backlog import Symbols
from mlirls.analysis.chunk import Chunk
from mlirls.ir.tree import Node, Region
from mlirls.support.memo import Memo
from mlirls.support.tasks import pausing
from mlirls.syntax.tokens import SUFFIX_ID
from mlirls.verify import scopes

_MOST_BODIES = 50_000
_values = attrgetter("values")
_alias_names = re.compile(rf"[#!]{SUFFIX_ID}").findall


class _Clearance(NamedTuple):
    symbols: Symbols
    aliases: frozenset[str]
    meanings: list[object]
    """What those names stood for."""


class Clearances:
    def __init__(self) -> None:
        self._by_text: Memo[object, _Clearance] = Memo(_MOST_BODIES)

    def check(self, chunk: Chunk, body: Node) -> Symbols | None:
        """As `Backlog.check_body`."""
        known = self._by_text.get(key := key_of(chunk, body))
        if known and _stands_alone(body) and known.meanings == _meanings(chunk, body, known.symbols, known.aliases):
            chunk.backlog.clear(body, known.symbols)
            if body not in chunk.backlog.bodies:
                return known.symbols
        if (symbols := chunk.backlog.check_body(body)) is not None:
            self.note(key, chunk, body, symbols)
        return symbols

    def note(self, key: object, chunk: Chunk, body: Node, symbols: Symbols) -> None:
        if _stands_alone(body):
            aliases = frozenset(_alias_names(_text_of(chunk, body)) if chunk.aliases else ())
            self._by_text.keep(key, _Clearance(symbols, aliases, _meanings(chunk, body, symbols, aliases)))


def key_of(chunk: Chunk, body: Node) -> object:
    surroundings = chunk.is_dump, bool(chunk.aliases), *map(_essence, body.ancestors())
    return hash(_text_of(chunk, body)), body.length, surroundings


def _text_of(chunk: Chunk, node: Node) -> str:
    start = node.start
    return chunk.text[start : start + node.length]


def _regions_around(node: Node) -> list[Region]:
    regions = [node.block.region]
    while owner := regions[-1].owner:
        regions.append(owner.block.region)
    return regions


def _stands_alone(body: Node) -> bool:
    """Whether it can have to do with its neighbours only through symbols."""
    is_placed = body.successors or scopes.has_trait(body, "IsTerminator")
    return not is_placed and not any(map(_values, _regions_around(body)))


def _essence(node: Node) -> object:
    """Only equal ops that are complete share a signature."""
    signature = node.signature
    if signature.is_complete:
        return signature, *(bool(region.length) for region in node.regions)
    return signature.name, signature.status, len(node.regions), *signature.attributes.items()


def _meanings(chunk: Chunk, body: Node, symbols: Symbols, aliases: frozenset[str]) -> list[object]:
    meanings: list[object] = []
    if aliases:
        visible = chunk.aliases_before(body.start)
        meanings += ((chunk.aliases.get(name), name in visible) for name in pausing(aliases))
    for region in _regions_around(body) if symbols else ():
        table = scopes.symbols(region)
        for name in symbols:
            found = table.get(name[1:])
            if found is None or found is body:
                meanings.append(found is body)
            else:
                meanings.append((_essence(found), _contents(chunk, found)))
    return meanings


def _contents(chunk: Chunk, node: Node) -> int | None:
    """A name such as `@a::@b` leads inside a symbol table."""
    if not scopes.has_trait(node, "SymbolTable"):
        return None
    text = _text_of(chunk, node)
    return hash((text, *map(chunk.aliases.get, _alias_names(text))))
