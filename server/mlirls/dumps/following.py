"""An op's way through a log: from dump to dump of the function that it is in, back to its start and on to its end."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mlirls.dumps.folding import folded
from mlirls.dumps.history import Sighting, Unit
from mlirls.dumps.log import Dump, first_line
from mlirls.dumps.matching import Matching, Op
from mlirls.dumps.passes import INLINER, Passes
from mlirls.dumps.program import Piece, is_same_text, op_names, read_program

_called = re.compile(r"call\b[^@\n]*+(@[^\s(,}]++)").findall
_callee = re.compile(r'@"?([^\s"(,}]++)').search


class Hop(NamedTuple):
    """From one dump of an op to the next, or the previous."""

    place: Piece
    """The op's first line in the dump that the hop leads to."""
    by: Dump
    """The dump of the pass that lies between the two."""
    has_changed: bool
    is_sure: bool


class End(NamedTuple):
    """Where an op comes into being, or ceases to be."""

    by: Dump
    stand_ins: list[tuple[str, Piece]]
    """The ops that it was made from or rewritten to, by name and place."""
    is_sure: bool
    are_stand_ins_sure: bool


@dataclass
class Way:
    """In one direction, with the nearest hop first. It has no end if the log does not reach that far."""

    hops: list[Hop] = field(default_factory=list)
    end: End | None = None


class Tracer:
    def __init__(self, passes: Passes, is_cancelled: Callable[[], bool] = bool) -> None:
        self._passes, self._history, self._is_cancelled = passes, passes.history, is_cancelled
        self._dumps = {dump.source: dump for dump in passes.dumps}

    def dump_of(self, place: Piece) -> Dump:
        return self._dumps[place.source]

    def op_around(self, dump: Dump, line: int) -> Piece | None:
        """The first line of the op that a line of a dump belongs to. Lines count from the header."""
        source, line = dump.source, line - dump.source.first_line
        if not self._history.sighting(dump.index) or not 0 <= line <= source.text.count("\n"):
            return None
        offset = len(source.text) - len(source.text.split("\n", line)[-1])
        lines = read_program(self._home(Piece(source, offset, offset)).pieces(dump.index))
        names, at = op_names(lines), max(at for at, each in enumerate(lines) if each.place.start <= offset or not at)
        while at and at not in names:
            at = (lines[at].opener or 0) if lines[at].shape[0] in "}^" else at - 1
        return lines[at].place if at in names else None

    def first(self, name: str) -> Piece | None:
        """The first op of that name in the log."""
        for dump in self._passes.dumps:
            text = dump.source.text
            if not dump.twin and name.rpartition(".")[2] in text and self._history.sighting(dump.index):
                if name in text or name.partition(".")[0] + "." in text or name.startswith("builtin."):
                    lines = read_program([dump.piece])
                    if place := next((lines[at].place for at, each in op_names(lines).items() if each == name), None):
                        return place
        return None

    def way(self, place: Piece, *, is_forward: bool) -> Way:
        way = Way()
        while not self._is_cancelled():
            step = self._forward(place) if is_forward else self._backward(place)
            if not isinstance(step, Hop):
                way.end = step
                break
            way.hops.append(step)
            place = step.place
        return way

    def _home(self, place: Piece) -> Unit:
        """The innermost op around it that a pass may run on."""
        time = self.dump_of(place).index
        seen = self._history.sighting(time)
        assert seen
        unit = seen.unit
        while part := next((part for at, part in unit.at(time).parts if at.start <= place.start < at.end), None):
            unit = part
        return unit

    def _backward(self, place: Piece) -> Hop | End | None:
        dump, home = self.dump_of(place), self._home(place)
        seen = self._history.sighting(dump.index)
        assert seen
        earlier = seen.adopted if seen.is_first else [seen.unit]
        twin = _twin_of(home, seen, [each for unit in earlier for each in unit.walk(dump.index - 1)])
        if not twin and seen.is_first:
            return None
        return self._step(place, dump, seen, (twin, home), is_forward=False)

    def _forward(self, place: Piece) -> Hop | End | None:
        home = self._home(place)
        lineage = home.lineage
        for dump, seen in self._sightings_after(self.dump_of(place)):
            if seen.unit in lineage or lineage[0] in seen.adopted:
                twin = _twin_of(home, seen, list(seen.unit.walk(dump.index)))
                return self._step(place, dump, seen, (home, twin), is_forward=True)
        return None

    def _sightings_after(self, dump: Dump) -> Iterator[tuple[Dump, Sighting]]:
        for index in range(dump.index + 1, len(self._passes.dumps)):
            if seen := self._history.sighting(index):
                yield self._passes.dumps[index], seen

    def _step(
        self, place: Piece, dump: Dump, seen: Sighting, homes: tuple[Unit | None, Unit | None], *, is_forward: bool
    ) -> Hop | End | None:
        """Between a dump and what came before it. The op is looked for in its own function first, which is quicker."""
        now, (old_home, new_home) = dump.index, homes
        earlier = seen.adopted if seen.is_first else [seen.unit]
        old = [piece for unit in ([old_home] if old_home else earlier) for piece in unit.pieces(now - 1)]
        new = (new_home or seen.unit).pieces(now)
        by = self._pass_between(max((self.dump_of(piece) for piece in old), key=lambda each: each.index), dump)
        if len(old) == len(new) == 1 and is_same_text(old, new):
            there = _same_line(place, *((old[0], new[0]) if is_forward else (new[0], old[0])))
            return Hop(there, by, has_changed=False, is_sure=not seen.rivals)
        matching = Matching(*folded(old, new, spared=place)) if old_home and new_home else None
        op = matching and matching.op_at(place)
        # A pass may give a function's name to another, such as a wrapper.
        is_doubtful = bool(matching and matching.is_poor and _symbols(earlier, now - 1) != _symbols([seen.unit], now))
        if new_home is not seen.unit and (is_doubtful or not (op and op.twin)):
            all_old = [piece for unit in earlier for piece in unit.pieces(now - 1)]
            wide = Matching(*folded(all_old, seen.unit.pieces(now), spared=place))
            moved = wide.op_at(place)
            if not matching or is_doubtful or (moved and moved.twin and not matching.op_at(moved.twin.line.place)):
                matching, op = wide, moved
        if not (matching and op):
            return None
        is_sure = op.is_sure and not seen.rivals
        if op.twin:
            return Hop(op.twin.line.place, by, _has_changed(op, op.twin), is_sure)
        if by is dump and (inliner := self._inliner_of(dump, matching)):
            by, is_sure = inliner, False
        stand_ins, are_sure = matching.stand_ins(op, is_old=is_forward)
        if by.header.argument == INLINER:
            if is_forward:
                copies = _copies(place, old, _callers(old_home, seen, now) if old_home and not new_home else [])
            else:
                copies = _copies(place, new, self._callees(matching, now))
            stand_ins, are_sure = (copies, False) if copies else (stand_ins, are_sure)
        return End(by, [(each.name, each.line.place) for each in stand_ins], is_sure, are_sure)

    def _callees(self, matching: Matching, now: int) -> Iterator[list[Piece]]:
        """The functions whose calls are gone, as they were last dumped."""
        wanted = {found[1] for op in _lost_calls(matching) if (found := _callee(op.shape))}
        for time in reversed(range(now)):
            seen = self._history.sighting(time) if wanted else None
            for unit in seen.unit.walk(time) if seen else ():
                if unit.identity.symbol in wanted:
                    wanted.remove(unit.identity.symbol)
                    yield unit.pieces(time)

    def _pass_between(self, earlier: Dump, later: Dump) -> Dump:
        """What shows first in a dump before a pass was done by one that was running then, or else by the last one."""
        passes = self._passes
        if not later.header.is_before:
            return later
        if earlier.header.is_before and passes.partner_of(earlier) is earlier:
            return earlier
        ends = (passes.partner_of(passes.dumps[index]) for index in reversed(range(later.index)))
        return next((end for end in ends if end.index > later.index), earlier)

    def _inliner_of(self, dump: Dump, matching: Matching) -> Dump | None:
        """An inlined call shows first in the dump of a pass that the inliner runs."""
        if self._passes.partner_of(dump) is dump and _lost_calls(matching):
            return self._passes.inliner_of(dump)
        return None


def _lost_calls(matching: Matching) -> list[Op]:
    return [op for op in matching.old if op.name.endswith("call") and not op.twin]


def _callers(function: Unit, seen: Sighting, now: int) -> Iterator[list[Piece]]:
    """The functions that called this one before the inliner's dump, or its callers, as they are after it."""
    earlier = (each for unit in (seen.adopted if seen.is_first else [seen.unit]) for each in unit.walk(now - 1))
    callers: dict[str, list[str]] = {}
    for unit in earlier:
        for version in (each for each in unit.versions if each.time < now and not each.parts):
            for callee in _called(version.piece.text):
                callers.setdefault(callee, []).append(unit.identity.name)
    names, waiting = set[str](), [function.identity.name]
    while waiting:
        found = set(callers.get(waiting.pop(), ())) - names
        names |= found
        waiting += found
    return (unit.pieces(now) for unit in seen.unit.walk(now) if unit.identity.name in names)


def _copies(place: Piece, home: list[Piece], functions: Iterable[list[Piece]]) -> list[Op]:
    """Of an op, in other functions."""
    ops = (Matching(home, function).op_at(place) for function in functions)
    return [op.twin for op in ops if op and op.twin and op.twin.shape == op.shape]


def _twin_of(home: Unit, seen: Sighting, units: Sequence[Unit]) -> Unit | None:
    if home in units:
        return home
    namesakes = [each for each in units if each.identity.name == home.identity.name]
    if len(namesakes) > 1 or not home.identity.symbol:
        path = _path_in(seen.unit, home)
        namesakes = [each for each in namesakes if _path_in(seen.unit, each) == path]
    return namesakes[0] if len(namesakes) == 1 else None


def _symbols(units: Sequence[Unit], time: int) -> set[str | None]:
    return {each.identity.symbol for unit in units for each in unit.walk(time)}


def _path_in(outer: Unit, unit: Unit) -> list[str]:
    return [each.identity.name for each in unit.lineage if each is not outer]


def _same_line(place: Piece, here: Piece, there: Piece) -> Piece:
    """In a text that differs only in its indentation."""
    below = there.text.split("\n", here.source.text.count("\n", here.start, place.start))[-1]
    start = there.end - len(below)
    return Piece(there.source, start, start + len(first_line(below)))


def _has_changed(old: Op, new: Op) -> bool:
    return old.shape != new.shape
