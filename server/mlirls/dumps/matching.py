"""Which op of one program is which of the next, wherever it has moved. Locations decide it, and else structure."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from mlirls.dumps.alignment import align, keys_of, loose, same_occurrences
from mlirls.dumps.program import Line, Piece, location_of, op_names, read_program, symbol_of

_MOST_RIVALS = 2
_CAST = "builtin.unrealized_conversion_cast"
_places = re.compile(r'"[^"]*+":\d++:\d++|"[^"]*+"(?![(:])|#long_\w++').findall


@dataclass(eq=False)
class Op:
    index: int
    """Of its first line."""
    line: Line
    name: str
    shape: str
    computation: int = 0
    """Its shape and those of all that it depends on, hashed."""
    location: frozenset[str] = frozenset()
    """The places in the source that it names."""
    parent: Op | None = None
    operands: list[Op] = field(default_factory=list)
    """For a region's argument, the op that has the region."""
    users: list[Op] = field(default_factory=list)
    twin: Op | None = None
    is_sure: bool = False
    """Whether its twin, or that it has none, is more than a guess."""


class Matching:
    def __init__(self, old: Sequence[Piece], new: Sequence[Piece]) -> None:
        old_lines, new_lines = read_program(old), read_program(new)
        self.old, self.new = _ops(old_lines), _ops(new_lines)
        self._by_place = {op.line.place[:2]: op for op in (*self.old, *self.new)}
        ours, theirs = ({op.index: op for op in side} for side in (self.old, self.new))
        pairs = align(keys_of(old_lines), keys_of(new_lines))
        self._aligned = [(ours[i], theirs[j]) for i, j in pairs if i in ours and j in theirs]
        self._match()
        self._in_order = {op for pair in self._aligned if pair[0].twin is pair[1] for op in pair}

    def op_at(self, place: Piece) -> Op | None:
        return self._by_place.get(place[:2])

    @property
    def is_poor(self) -> bool:
        return 2 * sum(bool(op.twin) for op in self.old) <= len(self.old)

    def _match(self) -> None:
        self._pair_unique(lambda op: op.location and (op.name, op.location), is_sure=True)
        self._pair_unique(lambda op: (symbol := symbol_of(op.shape)) and (op.name, symbol), is_sure=True)
        self._pair_unique(lambda op: op.computation, is_sure=True)
        self._pair((a, b) for a, b in self._aligned if a.computation == b.computation)
        self._pair_in_turn(lambda op: (op.computation, op.location))
        self._pair_in_turn(lambda op: op.computation)
        self._pair((a, b) for a, b in self._aligned if a.shape == b.shape and _shares_neighbours(a, b))
        self._spread()
        self._pair((a, b) for a, b in self._aligned if a.shape == b.shape)
        self._pair_in_turn(lambda op: op.shape)
        self._spread()
        self._pair((a, b) for a, b in self._aligned if _may_change_into(a, b))
        self._pair_unique(lambda op: bool(op.operands) and op.name, is_sure=False)
        self._spread()
        # A pass may give every op a new location.
        self._pair(((a, b) for a, b in self._aligned if a.computation == b.computation), across_locations=True)
        self._judge()

    def _pair(self, pairs: Iterable[tuple[Op, Op]], *, is_sure: bool = False, across_locations: bool = False) -> None:
        for old, new in pairs:
            if not (old.twin or new.twin) and old.name == new.name and (across_locations or _may_be_at(old, new)):
                old.twin, new.twin = new, old
                old.is_sure = new.is_sure = is_sure

    def _left(self) -> tuple[list[Op], list[Op]]:
        return [op for op in self.old if not op.twin], [op for op in self.new if not op.twin]

    def _pair_unique(self, key: Callable[[Op], Hashable], *, is_sure: bool) -> None:
        """An op whose key is false is left out."""
        ours, theirs = (_unique(side, key) for side in ((self.old, self.new) if is_sure else self._left()))
        self._pair(((op, theirs[each]) for each, op in ours.items() if each and each in theirs), is_sure=is_sure)

    def _pair_in_turn(self, key: Callable[[Op], Hashable]) -> None:
        ours, theirs = self._left()
        self._pair((ours[i], theirs[j]) for i, j in same_occurrences([*map(key, ours)], [*map(key, theirs)]))

    def _spread(self) -> None:
        """From each pair to its neighbours. A rewrite keeps an op's users more often than its operands."""
        for kinds in (1, 3):
            waiting = [op for op in self.old if op.twin]
            while waiting:
                old = waiting.pop()
                for sides in zip(_neighbours(old)[:kinds], _neighbours(old.twin or old), strict=False):
                    ours, theirs = map(_by_name, sides)
                    pairs = [(op, theirs[name]) for name, op in ours.items() if name in theirs]
                    self._pair(pair for pair in pairs if _may_change_into(*pair))
                    waiting += (op for op, _ in pairs if op.twin)

    def _judge(self) -> None:
        """A pair is sure if no other op looks the same; that an op has no twin, if none could be it."""
        old, new = (_unique(side, attrgetter("shape")) for side in (self.old, self.new))
        for shape, op in old.items():
            if op.twin and op.twin is new.get(shape):
                op.is_sure = op.twin.is_sure = True
        ours, theirs = self._left()
        for left, others in ((ours, self.new), (theirs, self.old)):
            rivals: dict[str, dict[frozenset[str], Op]] = {}
            for op in others:
                if not (op.twin and op.is_sure):
                    rivals.setdefault(op.name, {})[op.location] = op
            for op in left:
                op.is_sure = not any(_may_be_at(op, rival) for rival in rivals.get(op.name, {}).values())
        is_unchanged = [op.computation for op in self.old] == [op.computation for op in self.new]
        for op in (*self.old, *self.new) if is_unchanged else ():
            op.is_sure = bool(op.twin)

    def stand_ins(self, op: Op, *, is_old: bool) -> tuple[list[Op], bool]:
        """For an op without a twin: the ops that it was rewritten to, or from, and whether that is sure."""
        ours, theirs = (self.old, self.new) if is_old else (self.new, self.old)
        others = sorted((each for each in theirs if not each.twin and _may_be_at(op, each)), key=_is_constant)
        located = [each for each in others if op.location and each.location]
        if located and sum(each.location == op.location for each in (ours if is_old else located)) == 1:
            return located, True
        if supplier := _supplier(op):
            return [supplier] * (not supplier.twin), bool(supplier.twin)
        anchors = [(each.index, each.twin.index) for each in ours if each.twin and each in self._in_order]
        above = max((each for each in anchors if each[0] < op.index), default=(-1, -1))
        below = min((each for each in anchors if each[0] > op.index), default=(math.inf, math.inf))
        rivals = [each for each in ours if not each.twin and above[0] < each.index < below[0]]
        in_its_place = [each for each in others if above[1] < each.index < below[1]]
        like_it, like_them = ([each for each in side if _stem(each) == _stem(op)] for side in (rivals, in_its_place))
        if len(like_it) == len(like_them):
            return [like_them[like_it.index(op)]], False
        is_clear = min(len(rivals), len(in_its_place)) <= _MOST_RIVALS
        return in_its_place if is_clear else [], not in_its_place


def _stem(op: Op) -> str:
    """What `affine.for` and `scf.for` share."""
    return op.name.rpartition(".")[2]


def _supplier(op: Op) -> Op | None:
    """The op whose result the twins of its users take in place of its own."""
    for user in op.users:
        if user.twin and len(user.twin.operands) == len(user.operands) and not _is_inside(user, op):
            supplier = user.twin.operands[user.operands.index(op)]
            if supplier.name == _CAST and supplier.operands and not supplier.twin:
                supplier = supplier.operands[0]
            if not (op.shape[-1] == "{" and _is_inside(user.twin, supplier)):  # a region may have become blocks
                return supplier
    return None


def _is_inside(op: Op, outer: Op) -> bool:
    while op.parent and op.parent is not outer:
        op = op.parent
    return op.parent is outer


def _is_constant(op: Op) -> bool:
    return "constant" in op.name


def _unique(ops: Iterable[Op], key: Callable[[Op], Hashable]) -> dict[Hashable, Op]:
    keyed = [(key(op), op) for op in ops]
    counts = Counter(each for each, _ in keyed)
    return {each: op for each, op in keyed if counts[each] == 1}


def _by_name(ops: Iterable[Op]) -> dict[Hashable, Op]:
    """Those without a twin that are the only ones of their name."""
    left = [op for op in ops if not op.twin]
    return _unique(dict.fromkeys(left), attrgetter("name")) if left else {}


def _neighbours(op: Op) -> list[list[Op]]:
    return [op.operands, op.users, [op.parent] if op.parent else []]


def _shares_neighbours(old: Op, new: Op) -> bool:
    return any(each.twin in new.operands for each in old.operands) or any(each.twin in new.users for each in old.users)


def _may_be_at(old: Op, new: Op) -> bool:
    """Inlining and fusing add to a location, and folding may drop it."""
    return old.location <= new.location or new.location <= old.location


def _may_change_into(old: Op, new: Op) -> bool:
    """A constant with another value is another constant."""
    return old.shape == new.shape or not _is_constant(old)


def _ops(lines: Sequence[Line]) -> list[Op]:
    ops = {at: Op(at, lines[at], name, loose(lines[at].shape)) for at, name in op_names(lines).items()}
    owners: list[Op | None] = []  # the op that each line is a part of
    for at, line in enumerate(lines):
        outer = None if line.opener is None else owners[line.opener]
        owners.append(op := ops.get(at) or (outer if line.shape[0] in "}^" or not owners else owners[-1]))
        if op and op.index == at:
            op.parent = outer
        if op and line.shape[0] != "^" and (location := location_of(line)):
            op.location = frozenset(_places(location))
    for line, op in zip(lines, owners, strict=True):
        for variable in line.variables if op and line.shape[0] != "^" else ():
            if op and (source := owners[variable.line]) and source is not op and variable.name[0] == "%":
                op.operands.append(source)
                source.users.append(op)
    for op in ops.values():
        # What an argument stands for does not change with the rest of its function's head.
        inputs = (
            lines[each.line].variables.index(each) if each in lines[each.line].variables else 0
            for each in op.line.variables
            if each.name[0] == "%" and each.line != op.index
        )
        sources = (each.name if each.shape[-1] == "{" else each.computation for each in op.operands)
        op.computation = hash((op.shape, *inputs, *sources))
    return list(ops.values())
