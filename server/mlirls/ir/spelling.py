"""Near misses of names, for "did you mean"."""

from __future__ import annotations

from collections.abc import Iterable

_LONGEST_NAME = 200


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


def nearest(name: str, candidates: Iterable[str], most: int | None = None) -> str | None:
    """The candidate that `name` most likely misspells. By default, a longer name may be further off."""
    if most is None:
        most = 1 if len(name) < 8 else 2
    lowered, letters = name.lower(), set(name.lower())
    best: tuple[int, str] | None = None
    for candidate in candidates:
        if abs(len(candidate) - len(name)) > most or candidate == name or len(letters - set(candidate.lower())) > most:
            continue
        found = (distance(lowered, candidate.lower(), most), candidate)
        if found[0] <= most and (best is None or found < best):
            best = found
    return best[1] if best else None


def did_you_mean(suggestion: str | None) -> str:
    return f"; did you mean '{suggestion}'?" if suggestion else ""
