"""Runs of a test's lines that an edit replaces whole, so that what is known of the others stays."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

from mlirls.lit.calls import Prefixes
from mlirls.lit.directives import Directive, read_directive
from mlirls.support.memo import Memo

T = TypeVar("T")
_SIZE = 24
_MOST_FACTS = 200
_directive = lru_cache(maxsize=1 << 10)(read_directive)
"""For the lines around an edit, whose page is made anew at each keystroke."""


class Page:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.text = "\n".join(lines)
        self._facts: Memo[Hashable, Any] = Memo(_MOST_FACTS)

    def fact(self, find: Callable[..., T], *arguments: Hashable) -> T:
        """`find(self, *arguments)`, remembered."""
        key = find, arguments
        found: T = self._facts[key] if key in self._facts else self._facts.keep(key, find(self, *arguments))
        return found

    def having(self, word: str) -> list[int]:
        return [at for at, line in enumerate(self.lines) if word in line] if word in self.text else []

    def narrowed(self, prefixes: Prefixes) -> Prefixes:
        """Without those that it lacks, so that its facts outlive a change of them."""
        lacking = [each for each in prefixes.checks if each not in self.text]
        return Prefixes(prefixes.checks.difference(lacking), prefixes.comments) if lacking else prefixes

    def directives(self, prefixes: Prefixes) -> list[Directive | None]:
        return self.fact(_directives, self.narrowed(prefixes))


def _directives(page: Page, prefixes: Prefixes) -> list[Directive | None]:
    return [_directive(line, prefixes) if prefixes.checks else None for line in page.lines]


def paged(lines: list[str]) -> list[Page]:
    count = max(1, len(lines) // _SIZE)
    cuts = [len(lines) * at // count for at in range(count + 1)]
    return [Page(lines[start:end]) for start, end in zip(cuts, cuts[1:], strict=False) if start < end]
