"""An op's way through a log, as the few steps that a user wants to read."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import accumulate
from operator import and_
from typing import Literal, NamedTuple

from mlirls.dumps.following import End, Tracer, Way
from mlirls.dumps.log import Dump
from mlirls.dumps.program import Piece

_MOST_STAND_INS = 5
Kind = Literal[
    "source", "introduced", "first", "changed", "before", "here", "after", "last", "removed", "rewritten", "result"
]


class Event(NamedTuple):
    kind: Kind
    title: str
    dump: Dump
    """That of the pass that it speaks of."""
    place: Piece | None
    """The op's first line. None once it is gone."""
    is_guess: bool


def story(tracer: Tracer, place: Piece, name_of: Callable[[Dump], str]) -> Iterator[Event]:
    """In the order of the log. What lies beyond a guess is a guess too."""
    back, forth = tracer.way(place, is_forward=False), tracer.way(place, is_forward=True)
    # By their distance from the op that was asked about.
    earlier, later = ([place, *(hop.place for hop in way.hops)] for way in (back, forth))
    sure_back, sure_forth = _sureness(back), _sureness(forth)

    def seen(kind: Kind, words: str, place: Piece, is_sure: bool) -> Event:
        dump = tracer.dump_of(place)
        side = "before" if dump.header.is_before else "after"
        return Event(kind, f"{words}, {side} {name_of(dump)}", dump, place, not is_sure)

    def stand_ins(kind: Kind, words: str, end: End, is_sure: bool) -> Iterator[Event]:
        is_guess = not (is_sure and end.is_sure and end.are_stand_ins_sure)
        for name, there in end.stand_ins[:_MOST_STAND_INS]:
            yield Event(kind, f"{words} {name}", tracer.dump_of(there), there, is_guess)

    if end := back.end:
        yield from stand_ins("source", "Made from", end, sure_back[-1])
        is_sure = sure_back[-1] and end.is_sure
        yield Event("introduced", f"Introduced by {name_of(end.by)}", end.by, earlier[-1], not is_sure)
    else:
        yield seen("first", "Already in the first dump that could show it", earlier[-1], sure_back[-1])
    for at, hop in reversed(list(enumerate(back.hops))):
        if at == 0:
            yield seen("before", "In the previous dump", hop.place, sure_back[1])
        if hop.has_changed:
            yield Event("changed", f"Changed by {name_of(hop.by)}", hop.by, earlier[at], not sure_back[at + 1])
    yield seen("here", "Here", place, True)
    for at, hop in enumerate(forth.hops):
        if hop.has_changed:
            yield Event("changed", f"Changed by {name_of(hop.by)}", hop.by, hop.place, not sure_forth[at + 1])
        if at == 0:
            yield seen("after", "In the next dump", hop.place, sure_forth[1])
    if end := forth.end:
        is_guess, count = not (sure_forth[-1] and end.is_sure), len(end.stand_ins)
        fate = "Rewritten" if count else "Removed" if end.are_stand_ins_sure else "Removed or rewritten"
        title = f"{fate} by {name_of(end.by)}" + f", into {count} ops" * (count > 1)
        yield Event("rewritten" if count else "removed", title, end.by, None, is_guess)
        yield from stand_ins("result", "Became", end, sure_forth[-1])
    else:
        yield seen("last", "Still in the last dump that could show it", later[-1], sure_forth[-1])


def _sureness(way: Way) -> list[bool]:
    return list(accumulate((hop.is_sure for hop in way.hops), and_, initial=True))
