"""Follows each op that passes run on through a log, in which a function is dumped now alone, now in its module."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from mlirls.dumps.log import Dump
from mlirls.dumps.program import Piece, symbol_of

_MODULE = "module"
_MOST_TWINS_COMPARED = 8
_DEEPEST_NESTING = 50
_numbers_of_names = re.compile(r"%\w++").sub
_op_name = re.compile(r'(?:%[^=\n]*+= )?"?(?:builtin\.)?([\w.]*+)').match


class Identity(NamedTuple):
    op_name: str
    symbol: str | None

    @staticmethod
    def of(line: str) -> Identity:
        name = _op_name(line)
        return Identity(name[1] if name else "", symbol_of(line))


class Version(NamedTuple):
    time: int
    """The index of the dump that shows it."""
    piece: Piece
    parts: list[tuple[Piece, Unit]]


@dataclass(eq=False)
class Unit:
    """An op that a pass may run on. It lasts until the op around it is dumped again."""

    identity: Identity
    parent: Unit | None
    versions: list[Version] = field(default_factory=list)

    @property
    def lineage(self) -> list[Unit]:
        return [*(self.parent.lineage if self.parent else ()), self]

    @property
    def path(self) -> str:
        symbols = [f"@{each.identity.symbol}" for each in self.lineage if each.identity.symbol]
        return "::".join(symbols if self.identity.symbol else [*symbols, self.identity.op_name])

    def at(self, time: int) -> Version:
        return self.versions[max(0, bisect_right(self.versions, time, key=attrgetter("time")) - 1)]

    def pieces(self, time: int) -> list[Piece]:
        """Its text after a dump, with each part as the passes on that part have left it."""
        _, (source, position, end), parts = self.at(time)
        pieces = []
        for place, part in parts:
            pieces += [Piece(source, position, place.start), *part.pieces(time)]
            position = place.end
        return [*pieces, Piece(source, position, end)]

    def walk(self, time: int) -> Iterator[Unit]:
        yield self
        for _, part in self.at(time).parts:
            yield from part.walk(time)


class Sighting(NamedTuple):
    unit: Unit
    is_first: bool
    rivals: int
    """How many other ops the dump may be of."""
    adopted: Sequence[Unit] = ()
    """Ops that were dumped alone before this, the first dump of the op around them."""


class History:
    """It reads no further than it is asked to."""

    def __init__(self, dumps: Sequence[Dump]) -> None:
        self.dumps = dumps
        self._sightings: list[Sighting | None] = []
        self._roots: list[Unit] = []
        self._live: dict[Identity, dict[Unit, None]] = {}
        self._subjects = [Identity.of(dump.source.text.partition("\n")[0]) for dump in dumps]
        names = {each.op_name for each in self._subjects} - {""}
        dumped = "|".join(map(re.escape, sorted(names | {_MODULE})))
        self._next_unit = re.compile(
            rf'\n( ++)(?="?(?:builtin\.)?(?:{dumped})(?![\w.])|[\w.]++(?: [a-z]++)?+ @[^\n]*+(?<=\{{))([^\n]*+)'
        ).search

    def subject(self, dump: Dump) -> Identity:
        return self._subjects[dump.index]

    def sighting(self, index: int) -> Sighting | None:
        """None for a dump that does not show its op in full."""
        for dump in self.dumps[len(self._sightings) : index + 1]:
            self._sightings.append(self._take(dump) if dump.source.is_whole else None)
        return self._sightings[index]

    def _take(self, dump: Dump) -> Sighting:
        source, time = dump.source, dump.index
        piece, identity = Piece(source, 0, len(source.text)), self.subject(dump)
        candidates = [each for each in self._live.get(identity, ()) if not self._is_namesake(each, dump)]
        if identity.op_name == _MODULE and (not candidates or identity.symbol is None):
            # A pass may give the outermost module a name, or take it away.
            candidates += (each for each in self._roots if each.identity.op_name == _MODULE and each not in candidates)
        unit, rivals = _likeliest(candidates, piece, time) if candidates else (Unit(identity, None), 0)
        if candidates:
            self._forget(unit, time)
        else:
            self._roots.append(unit)
        unit.identity = identity
        self._record(unit, piece, time, 0)
        inside = {each.identity for each in unit.walk(time) if each is not unit} if not candidates else set()
        adopted = [root for root in self._roots if root is not unit and root.identity in inside] if inside else []
        for root in adopted:
            self._roots.remove(root)
            self._forget(root, time)
        return Sighting(unit, not candidates, rivals, adopted)

    def _is_namesake(self, unit: Unit, dump: Dump) -> bool:
        """With no module to tell by: a function that has had this pass already, and has another signature."""
        if unit.parent or unit.identity.op_name == _MODULE:
            return False
        if _signature(unit.versions[-1].piece.source.text) == _signature(dump.source.text):
            return False
        return any(self.dumps[each.time].header.title == dump.header.title for each in unit.versions)

    def _forget(self, unit: Unit, time: int) -> None:
        for each in unit.walk(time):
            del self._live[each.identity][each]

    def _record(self, unit: Unit, piece: Piece, time: int, depth: int) -> None:
        self._live.setdefault(unit.identity, {})[unit] = None
        unit.versions.append(Version(time, piece, parts := []))
        text, position = piece.source.text, piece.start
        while depth < _DEEPEST_NESTING and (head := self._next_unit(text, position, piece.end)):
            position = _end_of_op(text, head.end(), head[1], piece.end)
            parts.append((Piece(piece.source, head.start() + 1, position), Unit(Identity.of(head[2]), unit)))
            self._record(parts[-1][1], parts[-1][0], time, depth + 1)


def _signature(op: str) -> str:
    return op.partition("\n")[0].partition(" attributes ")[0].removesuffix(" {")


def _end_of_op(text: str, end: int, indent: str, limit: int) -> int:
    while text[end - 1] == "{" and (closer := text.find(f"\n{indent}}}", end, limit)) >= 0:
        end = text.find("\n", closer + 1, limit) % (limit + 1)
    return end


def _likeliest(candidates: list[Unit], dumped: Piece, time: int) -> tuple[Unit, int]:
    """Among ops of one name, the most similar; of those, the one that has waited longest. Also how many others fit."""
    if len(candidates) == 1:
        return candidates[0], 0
    waiting = sorted(candidates, key=lambda unit: unit.versions[-1].time)
    if len(waiting) > _MOST_TWINS_COMPARED:  # a pass manager takes them in turn
        waiting = list(dict.fromkeys([*waiting[: _MOST_TWINS_COMPARED - 1], waiting[-1]]))
    shapes = _shapes([dumped])

    def likeness(unit: Unit) -> float:
        theirs = _shapes(unit.pieces(time))
        shared = sum(min(shapes[line], theirs[line]) for line in shapes.keys() & theirs.keys())
        return shared / (shapes.total() + theirs.total())

    best = max(waiting, key=likeness)
    # An op is not mistaken for one that is around it or inside it.
    return best, sum(best not in each.lineage and each not in best.lineage for each in candidates)


def _shapes(pieces: list[Piece]) -> Counter[str]:
    """Rougher than a program's lines, and many times faster."""
    text = "\n".join(source.text[start:end] for source, start, end in pieces)
    return Counter(map(str.strip, _numbers_of_names("%", text).split("\n")))
