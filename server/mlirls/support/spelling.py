"""Near misses of names, for "did you mean"."""

from __future__ import annotations

import string
from collections.abc import Container, Iterable, Iterator, Mapping, Set

_LONGEST_NAME = 200
_MOST_COMPARED = 350
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_."


def distance(left: str, right: str, most: int) -> int:
    """Insertions, deletions, replacements and swaps between two names; anything above `most` is `most + 1`."""
    if left == right:
        return 0
    if most == 0 or abs(len(left) - len(right)) > most or len(left) > _LONGEST_NAME:
        return most + 1
    same = next((at for at, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), min(len(left), len(right)))
    left, right = left[same:], right[same:]
    if not left or not right:
        return len(left) + len(right)
    rests = [(left[1:], right[1:]), (left[1:], right), (left, right[1:])]
    if left[:2] == right[1::-1]:
        rests.append((left[2:], right[2:]))
    return 1 + min(distance(a, b, most - 1) for a, b in rests)


def nearest(name: str, candidates: Iterable[str], most: int | None = None, unless: Container[str] = ()) -> str | None:
    """The candidate that `name` most likely misspells. By default, a longer name may be further off."""
    if most is None:
        most = 1 if len(name) < 8 else 2
    if isinstance(candidates, Mapping | Set) and len(candidates) > _MOST_COMPARED:
        # Many mistakes among many names would take quadratic time.
        near = _one_keystroke_from(name) if len(name) <= _LONGEST_NAME else ()
        return min((each for each in near if each in candidates and each != name and each not in unless), default=None)
    lowered, letters = name.lower(), set(name.lower())
    best: tuple[int, str] | None = None
    for candidate in candidates:
        if abs(len(candidate) - len(name)) > most or candidate == name or len(letters - set(candidate.lower())) > most:
            continue
        found = (distance(lowered, candidate.lower(), most), candidate)
        if found[0] <= most and candidate not in unless and (best is None or found < best):
            best = found
    return best[1] if best else None


def _one_keystroke_from(name: str) -> Iterator[str]:
    for at in range(len(name) + 1):
        before, after = name[:at], name[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for character in _NAME_CHARACTERS:
            yield before + character + after
            yield before + character + after[1:]


def did_you_mean(suggestion: str | None) -> str:
    return f"; did you mean '{suggestion}'?" if suggestion else ""
