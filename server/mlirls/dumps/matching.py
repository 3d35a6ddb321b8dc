"""Which op of one program is which of the next, wherever it has moved. Locations decide it, and else structure."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from mlirls.dumps.alignment import align, keys_of, loose, same_occurrences
from mlirls.dumps.program import Line, Piece, location_of, op_names, read_program, symbol_of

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

    def op_at(self, place: Piece) -> Op | None:
        return self._by_place.get(place[:2])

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
        """From each pair to the ops that give it its operands, that use it, and that are around it."""
        waiting = [op for op in self.old if op.twin]
        while waiting:
            old = waiting.pop()
            assert old.twin
            for ours, theirs in zip(_neighbours(old), _neighbours(old.twin), strict=True):
                left = [_unique((op for op in side if not op.twin), lambda op: op.name) for side in (ours, theirs)]
                for name in left[0].keys() & left[1].keys():
                    if _may_change_into(left[0][name], left[1][name]):
                        self._pair([(left[0][name], left[1][name])])
                        waiting += [left[0][name]] * bool(left[0][name].twin)

    def _judge(self) -> None:
        """An op is surely gone, or new, if the other side has none left that could be it."""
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
            return [supplier] * (not supplier.twin), False
        side = 0 if is_old else 1
        anchors = [(pair[side].index, pair[1 - side].index) for pair in self._aligned if pair[0].twin is pair[1]]
        start = max((there for here, there in anchors if here < op.index), default=-1)
        end = min((there for here, there in anchors if here > op.index), default=math.inf)
        in_its_place = [each for each in others if start < each.index < end]
        namesakes = [each for each in in_its_place if each.name.rpartition(".")[2] == op.name.rpartition(".")[2]]
        return namesakes or in_its_place, not others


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


def _neighbours(op: Op) -> tuple[Iterable[Op], ...]:
    return dict.fromkeys(op.operands), dict.fromkeys(op.users), [op.parent] if op.parent else []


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
