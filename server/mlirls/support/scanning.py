"""Searching a text without holding up a start or another task."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from mlirls.support.tasks import checkpoint

_CHARACTERS_BETWEEN_CHECKPOINTS = 100_000


def compiled_later(pattern: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """For a long pattern that many texts never need. Each takes up to a millisecond to compile."""
    return cache(partial(re.compile, pattern, flags))


def matches_in_lines(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> Iterator[re.Match[str]]:
    """As `finditer`, for a pattern that is never empty, and has no line break unless it starts with one."""
    end = len(text) if end is None else end
    while start < end:
        pause = text.find("\n", start + _CHARACTERS_BETWEEN_CHECKPOINTS, end)
        pause = end if pause < 0 else pause
        yield from pattern.finditer(text, start, pause)
        start = pause
        checkpoint()


def has_mark(mark: str, text: str, start: int, end: int) -> bool:
    """Whether it is written in a stretch of the text, or touches that."""
    for first in range(start, end + 1, _CHARACTERS_BETWEEN_CHECKPOINTS):
        last = min(end, first + _CHARACTERS_BETWEEN_CHECKPOINTS)
        if text.find(mark, max(0, first - len(mark)), last + len(mark)) >= 0:
            return True
        checkpoint()
    return False
