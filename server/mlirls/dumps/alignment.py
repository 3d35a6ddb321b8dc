"""Which line of one program is which of another. Lines are paired by what they compute, then by looser likeness."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from mlirls.dumps.program import Line, symbol_of

_MOST_PAIRS_TRIED = 40_000
_mnemonics = re.compile(r"[#!][\w.]++(?=<)").sub
Pair = tuple[int, int]


class Keys(NamedTuple):
    """What two lines may have in common, from the most to the least."""

    computation_and_use: int
    computation: int
    operands: int
    shape: str
    op: Hashable


def loose(shape: str) -> str:
    """An op may leave out the name of an attribute or type that it prints in place of an alias."""
    return _mnemonics("", shape) if "#" in shape or "!" in shape else shape


def keys_of(lines: Sequence[Line]) -> list[Keys]:
    keys: list[Keys] = []
    owners: list[int] = []  # the path of symbols around each line, hashed
    for index, line in enumerate(lines):
        shape = loose(line.shape)
        symbol = symbol_of(shape) if shape[-1] == "{" else None
        outer = 0 if line.opener is None else owners[line.opener]
        owners.append(hash((outer, symbol)) if symbol else outer)
        sources = [
            (keys[each.line], lines[each.line].variables.index(each))
            for each in line.variables
            if each.line < index and each in lines[each.line].variables
        ]
        closed = keys[line.opener] if shape[0] == "}" and line.opener is not None else None
        # What an argument stands for does not change with the rest of its function's head.
        inputs = [(key.op if key.shape[-1] == "{" else key.computation, at) for key, at in sources]
        computation = hash((owners[-1], shape, closed and closed.computation, *inputs))
        uses = [each.is_used for each in line.variables if each.line == index]
        operands = hash((owners[-1], shape, closed and closed.op, *((key.shape, at) for key, at in sources)))
        op = (owners[-1], symbol or line.op_name or shape[0])
        keys.append(Keys(hash((computation, *uses)), computation, operands, shape, op))
    return keys


def align(old: Sequence[Keys], new: Sequence[Keys]) -> list[Pair]:
    """In order on both sides."""
    pairs: list[Pair] = []
    for level in range(len(Keys._fields)):
        ours, theirs = [each[level] for each in old], [each[level] for each in new]
        found, (i, j) = [], (0, 0)
        for next_i, next_j in [*pairs, (len(old), len(new))]:
            if i < next_i and j < next_j:
                found += [(i + a, j + b) for a, b in _common(ours[i:next_i], theirs[j:next_j])]
            i, j = next_i + 1, next_j + 1
        pairs = sorted(pairs + found)
    return pairs


def _common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    ours, theirs = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(ours) * len(theirs) <= _MOST_PAIRS_TRIED:
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        middle = [(a + at, b + at) for a, b, size in blocks for at in range(size)]
    else:
        middle = _rising(same_occurrences(ours, theirs))
    return [
        *((at, at) for at in range(head)),
        *((head + a, head + b) for a, b in middle),
        *((len(old) - at, len(new) - at) for at in range(tail, 0, -1)),
    ]


def same_occurrences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The first of each key with the first, the second with the second, and so on."""

    def numbered(keys: Sequence[Hashable]) -> dict[tuple[Hashable, int], int]:
        seen: Counter[Hashable] = Counter()
        places = {}
        for at, key in enumerate(keys):
            seen[key] += 1
            places[key, seen[key]] = at
        return places

    theirs = numbered(new)
    return [(at, theirs[key]) for key, at in numbered(old).items() if key in theirs]


def _rising(pairs: list[Pair]) -> list[Pair]:
    """The longest run that is in order on the second side too. It takes n log n, where difflib takes n squared."""
    ends: list[int] = []
    lengths = []
    for _, second in pairs:
        length = bisect_left(ends, second)
        ends[length : length + 1] = [second]
        lengths.append(length)
    run: list[Pair] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(run):
            run.append(pair)
    return run[::-1]
