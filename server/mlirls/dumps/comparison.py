"""What differs between two programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mlirls.dumps.alignment import Pair, align, keys_of, loose, same_occurrences
from mlirls.dumps.program import Line, Variable, symbol_of

_CONTEXT = 3


class Gap(NamedTuple):
    """Old lines that gave way to new ones."""

    old: range
    new: range


@dataclass
class Comparison:
    old: Sequence[Line]
    new: Sequence[Line]
    pairs: list[Pair]
    """Lines that are the same op, though it may have moved or changed."""
    gaps: list[Gap]
    twins: dict[Variable, Variable]
    """The new variable of each old one that is still there."""

    def sides(self) -> tuple[list[str], list[str]]:
        """Both with the new program's names. A value that is gone is marked if another now has its name."""
        taken = {name for line in self.new for name in line.names}

        def name(variable: Variable) -> str:
            if variable in self.twins:
                return self.twins[variable].name
            return f"{variable.name[0]}old.{variable.name[1:]}" if variable.name in taken else variable.name

        old = [line.spelled(map(name, line.variables)) for line in self.old]
        return old, [line.spelled(line.names) for line in self.new]

    def unified(self, old_title: str, new_title: str) -> str:
        if not self.gaps:
            return ""
        old, new = self.sides()
        lines = [f"--- {old_title}", f"+++ {new_title}"]
        for hunk in self._hunks():
            first, last = hunk[0], hunk[-1]
            above, below = min(_CONTEXT, first.new.start), min(_CONTEXT, len(new) - last.new.stop)
            ours = _range(first.old.start - above, last.old.stop + below)
            theirs = _range(position := first.new.start - above, last.new.stop + below)
            lines.append(f"@@ -{ours} +{theirs} @@ {self._path(first.new.start)}".rstrip())
            for gap in hunk:
                lines += (f" {line}" for line in new[position : gap.new.start])
                lines += (f"-{old[at]}" for at in gap.old)
                lines += (f"+{new[at]}" for at in gap.new)
                position = gap.new.stop
            lines += (f" {line}" for line in new[position : position + below])
        return "".join(f"{line}\n" for line in lines)

    def _hunks(self) -> list[list[Gap]]:
        hunks: list[list[Gap]] = []
        for gap in self.gaps:
            if not hunks or gap.new.start - hunks[-1][-1].new.stop > 2 * _CONTEXT:
                hunks.append([])
            hunks[-1].append(gap)
        return hunks

    def _path(self, index: int) -> str:
        symbols, at = [], self.new[index].opener if index < len(self.new) else None
        while at is not None:
            symbols.append(symbol_of(self.new[at].shape))
            at = self.new[at].opener
        return "::".join(f"@{symbol}" for symbol in reversed(symbols) if symbol)


def compare(old: Sequence[Line], new: Sequence[Line]) -> Comparison:
    old_keys, new_keys = keys_of(old), keys_of(new)
    in_order = align(old_keys, new_keys)
    gone = sorted(set(range(len(old))).difference(i for i, _ in in_order))
    come = sorted(set(range(len(new))).difference(j for _, j in in_order))
    moved = same_occurrences([old_keys[i].computation for i in gone], [new_keys[j].computation for j in come])
    pairs = in_order + [(gone[a], come[b]) for a, b in moved]
    twins: dict[Variable, Variable] = {}
    for i, j in pairs:
        twins.update(zip(_defined_by(old, i), _defined_by(new, j), strict=False))
    same = [(i, j) for i, j in in_order if _is_same(old[i], new[j], twins)]
    return Comparison(old, new, pairs, list(_gaps([*same, (len(old), len(new))])), twins)


def _defined_by(lines: Sequence[Line], index: int) -> list[Variable]:
    return list(dict.fromkeys(each for each in lines[index].variables if each.line == index))


def _is_same(old: Line, new: Line, twins: dict[Variable, Variable]) -> bool:
    is_alike = old.shape == new.shape or (old.has_alias != new.has_alias and loose(old.shape) == loose(new.shape))
    return is_alike and [twins.get(each) for each in old.variables] == new.variables


def _gaps(same: list[Pair]) -> Iterator[Gap]:
    i = j = 0
    for next_i, next_j in same:
        if (i, j) != (next_i, next_j):
            yield Gap(range(i, next_i), range(j, next_j))
        i, j = next_i + 1, next_j + 1


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
