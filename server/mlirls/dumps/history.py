"""Follows each op that passes run on through a log, in which a function is dumped now alone, now in its module."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from mlirls.dumps.log import Dump, first_line
from mlirls.dumps.program import Piece, symbol_of

_MODULE = "module"
_MOST_TWINS_COMPARED = 8
_DEEPEST_NESTING = 50
_CLEARLY, _AKIN = 0.1, 0.5
_without_spelling = re.compile(r"%\w++| loc\([^\n]*+").sub
_op_name = re.compile(r'(?:%[^=\n]*+= )?"?(?:builtin\.)?([\w.]*+)').match


class Identity(NamedTuple):
    op_name: str
    symbol: str | None

    @staticmethod
    def of(line: str) -> Identity:
        name = _op_name(line)
        return Identity(name[1] if name else "", symbol_of(line))

    @property
    def name(self) -> str:
        """What lasts when a function is converted to another dialect."""
        return f"@{self.symbol}" if self.symbol else self.op_name


class _Part(NamedTuple):
    """An op inside a dump that a pass may run on."""

    identity: Identity
    start: int
    end: int
    parts: list[_Part]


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
    is_contested: bool = False
    """Whether a pass may have made one of its rivals into what the dump shows."""


class History:
    """It reads no further than it is asked to."""

    def __init__(self, dumps: Sequence[Dump]) -> None:
        self.dumps = dumps
        self._sightings: list[Sighting | None] = []
        self._roots: list[Unit] = []
        self._live: dict[Identity, dict[Unit, None]] = {}
        self._first_dumps: dict[Identity, Dump] = {}
        self._scanned: tuple[str, list[_Part]] = "", []
        self._subjects = [Identity.of(first_line(dump.source.text)) for dump in dumps]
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
        piece, identity = dump.piece, self.subject(dump)
        if self._scanned[0] != source.text:
            self._scanned = source.text, self._scan(source.text, 0, len(source.text), 0)
        parts = self._scanned[1]
        candidates = self._candidates(dump, parts)
        unit, is_contested = self._likeliest(candidates, dump) if candidates else (Unit(identity, None), False)
        # An op is not mistaken for one that is around it or inside it.
        rivals = sum(unit not in each.lineage and each not in unit.lineage for each in candidates)
        if candidates:
            self._forget(unit, time)
        else:
            self._roots.append(unit)
            self._first_dumps.setdefault(identity, dump)
        unit.identity = identity
        self._record(unit, piece, time, parts)
        inside = {each.identity.name for each in unit.walk(time) if each is not unit} if not candidates else set()
        adopted = [root for root in self._roots if root is not unit and root.identity.name in inside] if inside else []
        for root in adopted:
            self._roots.remove(root)
            self._forget(root, time)
        return Sighting(unit, not candidates, rivals, adopted, is_contested)

    def _candidates(self, dump: Dump, parts: list[_Part]) -> list[Unit]:
        """The ops that the dump may be of."""
        identity, outline = self.subject(dump), [part.identity for part in parts]
        candidates = [each for each in self._live.get(identity, ()) if not self._is_namesake(each, dump)]
        if identity.op_name == _MODULE and (not candidates or identity.symbol is None):
            # A pass may give the outermost module a name, or take it away.
            candidates += (
                root
                for root in self._roots
                if root.identity.op_name == _MODULE
                and (root.identity.symbol is None) != (identity.symbol is None)
                and (root.identity.symbol is None or root.identity not in outline)
            )
        if len(candidates) < 2:
            return candidates
        names = {each.name for each in outline}
        shared = [len(names & {part.identity.name for _, part in each.versions[-1].parts}) for each in candidates]
        return [each for each, count in zip(candidates, shared, strict=True) if count == max(shared)]

    def _likeliest(self, candidates: list[Unit], dump: Dump) -> tuple[Unit, bool]:
        """Among ops of one name, the most similar; and whether the pass may have made another one into this.

        A pass manager runs its whole pipeline on one op, and then takes the one that has waited longest.
        """
        if len(candidates) == 1:
            return candidates[0], False
        waiting = sorted(candidates, key=lambda unit: unit.versions[-1].time)
        latest, shapes = waiting[-1], _shapes([dump.piece])
        likeness = {
            unit: _likeness(shapes, _shapes(unit.pieces(dump.index)))
            for unit in (*waiting[: _MOST_TWINS_COMPARED - 1], latest)
        }
        best = max(likeness, key=likeness.__getitem__)
        titles = (self.dumps[each.time].header.title for each in latest.versions[bool(latest.parent) :])
        goes_on = latest.versions[-1].time == dump.index - 1 > waiting[-2].versions[-1].time
        if goes_on and dump.header.title not in titles and likeness[latest] + _CLEARLY >= likeness[best]:
            return latest, False
        return best, bool(best.identity.symbol) and any(likeness[each] > _AKIN for each in likeness if each is not best)

    def _is_namesake(self, unit: Unit, dump: Dump) -> bool:
        """Whether the dump is the first of another function of that name, in a module that has not been dumped."""
        if unit.identity.op_name == _MODULE:
            return False
        latest = unit.versions[-1].piece
        has_other_signature = _signature(first_line(latest.text).lstrip()) != _signature(dump.source.text)
        if not unit.parent:
            titles = (self.dumps[each.time].header.title for each in unit.versions)
            return has_other_signature and dump.header.title in titles
        # A pipeline on a named module may start again on its sibling.
        first = self._first_dumps.get(unit.identity)
        if not (first and first.header.title == dump.header.title and unit.lineage[0].identity.symbol):
            return False
        dumped, then = (_shapes([each.piece]) for each in (dump, first))
        return _likeness(dumped, then) > _likeness(dumped, _shapes([latest])) + _CLEARLY

    def _forget(self, unit: Unit, time: int) -> None:
        for each in unit.walk(time):
            del self._live[each.identity][each]

    def _record(self, unit: Unit, piece: Piece, time: int, parts: list[_Part]) -> None:
        self._live.setdefault(unit.identity, {})[unit] = None
        unit.versions.append(Version(time, piece, units := []))
        for part in parts:
            units.append((Piece(piece.source, part.start, part.end), Unit(part.identity, unit)))
            self._record(units[-1][1], units[-1][0], time, part.parts)

    def _scan(self, text: str, position: int, end: int, depth: int) -> list[_Part]:
        parts = []
        while depth < _DEEPEST_NESTING and (head := self._next_unit(text, position, end)):
            start, position = head.start() + 1, _end_of_op(text, head.end(), head[1], end)
            parts.append(_Part(Identity.of(head[2]), start, position, self._scan(text, start, position, depth + 1)))
        return parts


def _signature(op: str) -> str:
    return first_line(op).partition(" attributes ")[0].removesuffix(" {")


def _end_of_op(text: str, end: int, indent: str, limit: int) -> int:
    while text[end - 1] == "{" and (closer := text.find(f"\n{indent}}}", end, limit)) >= 0:
        end = text.find("\n", closer + 1, limit) % (limit + 1)
    return end


def _likeness(ours: Counter[str], theirs: Counter[str]) -> float:
    """From 0 to 1."""
    shared = sum(min(ours[line], theirs[line]) for line in ours.keys() & theirs.keys())
    return 2 * shared / (ours.total() + theirs.total())


def _shapes(pieces: list[Piece]) -> Counter[str]:
    """Rougher than a program's lines, and many times faster."""
    text = "\n".join(piece.text for piece in pieces)
    return Counter(map(str.strip, _without_spelling("", text).split("\n")))
