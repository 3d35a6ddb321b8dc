"""Tries the likely syntaxes of a project's op whose own we lack. A guess that fails leaves the op opaque."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from mlirls.ir.tree import Argument, Region
from mlirls.ir.types import UNKNOWN, Type
from mlirls.syntax import skimming
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.op_syntaxes import Way
from mlirls.syntax.readings import Reading

T = TypeVar("T")
ANY_OP = "*"
"""The name under which the likely syntax is registered."""
_MOST_ATTEMPTS = 48


class Guesser(OpParser):
    """Where a syntax has options, each attempt takes others than the one before."""

    def __init__(self, unread: Reading, is_top_level: bool, picks: list[int]) -> None:
        super().__init__(unread.parser.tree, unread.parser.start)
        assert unread.way
        self.way = unread.way
        self._outer_dialect = unread.dialect
        self._is_top_level = is_top_level
        self._picks = picks
        self._counts: list[int] = []

    def choose(self, options: Sequence[T]) -> T:
        """The likeliest comes first."""
        if not options:
            raise Unreadable
        if len(self._counts) == len(self._picks):
            self._picks.append(0)
        self._counts.append(len(options))
        return options[self._picks[len(self._counts) - 1]]

    def next_picks(self) -> list[int] | None:
        for at in reversed(range(len(self._counts))):
            if self._picks[at] + 1 < self._counts[at]:
                return [*self._picks[:at], self._picks[at] + 1]
        return None

    def at_region(self) -> bool:
        return self.at("{") and skimming.may_open_region(self)

    def at_next_op(self) -> bool:
        """Whether skimming would end the op here too, so that a guess leaves nothing over to complain of."""
        return self.at_end() or self.at("}") or skimming.at_next_op(self, self._outer_dialect, self._is_top_level)

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        if not self.at_region() or (arguments and Cursor(self.text, self.position + 1).at("^")):
            raise Unreadable
        return super().region(arguments)


def guessed(
    unread: Reading, is_top_level: bool, read_again: Callable[[Reading, Way, OpParser], Reading]
) -> tuple[Reading, Reading]:
    """The guess that reads the whole op and passes its ODS checks, or else `unread`; and the latest attempt.

    The parts of a format that we lack can often be shared out in several ways. These must agree on every type.
    """
    assert unread.way
    first, latest, target = unread.parser, unread, unread.language.target
    way = unread.way._replace(syntax=target.registry.likely.op_parsers.get(ANY_OP, unread.way.edition.version))
    standing: list[tuple[Reading, list[int]]] = []
    picks: list[int] | None = []
    for _ in range(_MOST_ATTEMPTS):
        if picks is None or (standing and way.definition.format is None):
            break
        latest = read_again(latest, way, p := Guesser(unread, is_top_level, picks))
        if latest.signature and p.at_next_op() and target.objection(latest.signature) is None:
            standing.append((latest, picks))
        first.reach = max(first.reach, p.reach, p.position, latest.error.end if latest.error else 0)
        first.depend_on(p, 0)
        picks = p.next_picks()
    if not standing:
        return unread, latest
    best, picks = max(standing, key=lambda each: len(_known_types(each[0].parser)))
    if not all(_agree(best.parser, other.parser) for other, _ in standing):
        return unread, latest
    if best is not latest and best.parser.regions:
        best = latest = read_again(latest, way, Guesser(unread, is_top_level, picks))
    best.parser.reach = 0
    best.parser.depend_on(first, 0)
    return best, latest


def _known_types(p: OpParser) -> dict[object, Type]:
    typed = (*zip(p.uses, p.operand_types, strict=True), *enumerate(p.result_types))
    return {key: type for key, type in typed if type is not UNKNOWN}


def _agree(best: OpParser, other: OpParser) -> bool:
    return best.end == other.end and _known_types(other).items() <= _known_types(best).items()
