"""One lit test, kept current as it is edited.

It keeps only the lines that may say something to lit or FileCheck, and their offsets. What is known of them is kept
with their pages, and has no offsets. So an edit reads one page again, and moves the offsets below it.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterator
from itertools import accumulate, chain, compress, count, repeat
from operator import attrgetter, is_
from typing import Any, NamedTuple, TypeVar

from mlirls.ir.problems import Span
from mlirls.lit.calls import FileCheckCall, Prefixes
from mlirls.lit.directives import Directive
from mlirls.lit.pages import Page, paged
from mlirls.lit.script import Script, find_keyword, read_script
from mlirls.support.memo import Memo
from mlirls.support.scanning import matches_in_lines
from mlirls.support.tasks import pausing
from mlirls.text.buffer import Change

T = TypeVar("T")
_marks = re.compile(r"(?://|[;#] |[A-Z][0-9_}-]{0,20}:|END\.|expected-)[^\r\n]*+")
_line_end = re.compile(r"[^\r\n]*+").match
_MOST_COLUMNS = 200


class Check(NamedTuple):
    """A directive in its place."""

    start: int
    """Of its line."""
    directive: Directive

    @property
    def span(self) -> Span:
        """From its prefix to the end of its pattern."""
        return Span(self.directive.head.start, self.directive.pattern.span.end).shifted(self.start)


class LitTest:
    """Any text is one. With no RUN line, its `script` is empty."""

    def __init__(self, text: str, switches: frozenset[str] = frozenset()) -> None:
        """`switches` are the flags that the project gives every FileCheck."""
        self.text = text
        self._switches = switches
        self.starts: list[int] = []
        self.lines: list[str] = []
        self.pages: list[Page] = []
        self.page_starts = [0]
        """The index of each page's first line, and then the number of lines."""
        self._columns: Memo[Hashable, list[Any]] = Memo(_MOST_COLUMNS)
        self.script = Script()
        self._script_end = -1
        self.update(text, Change(0, 0, len(text)))

    def update(self, text: str, change: Change) -> None:
        """`change` covers all edits since the last update."""
        self.text, growth = text, change.growth
        start, end = _line_start(text, 0, change.start), _end_of_line(text, change.new_end)
        first, last = bisect_left(self.starts, start), bisect_right(self.starts, end - growth)
        found = list(_marked_lines(text, start, end))
        self.starts[first:] = [each for each, _ in found] + [each + growth for each in self.starts[last:]]
        old, new = self.lines[first:last], [line for _, line in found]
        if old != new:
            self._replace(first, last, new)
        if start <= self._script_end or any(map(find_keyword, new)):
            lines = [(self.starts[index], self.lines[index]) for index in self.where(_with_keywords)]
            self.script, self._script_end = read_script(lines), lines[-1][0] if lines else -1

    def _replace(self, first: int, last: int, new: list[str]) -> None:
        first_page, last_page = self.page_of(first), self.page_of(max(first, last - 1))
        start, end = self.page_starts[first_page], self.page_starts[min(last_page + 1, len(self.pages))]
        self.lines[first:last] = new
        pages = self.pages[first_page : last_page + 1] = paged(self.lines[start : end + len(new) - (last - first)])
        for column in self._columns.values():
            column[first_page : last_page + 1] = [None] * len(pages)
        self.page_starts = [0, *accumulate(map(len, map(attrgetter("lines"), self.pages)))]

    def page_of(self, index: int) -> int:
        return max(0, min(bisect_right(self.page_starts, index), len(self.pages)) - 1)

    def facts(self, find: Callable[..., T], prefixes: Prefixes, *arguments: Hashable) -> list[T]:
        """`find(page, prefixes, *arguments)` of each page."""
        return self._of_all_pages(_under, find, prefixes, *arguments)

    def _of_all_pages(self, find: Callable[..., T], *arguments: Hashable) -> list[T]:
        """Only the pages that are new since it was last asked are visited. `find` never gives None."""
        key = find, arguments
        column = self._columns.get(key) or self._columns.keep(key, [None] * len(self.pages))
        for number in pausing(compress(count(), map(is_, column, repeat(None)))):
            column[number] = find(self.pages[number], *arguments)
        return column

    def where(self, find: Callable[..., list[int]], *arguments: Hashable) -> list[int]:
        """The indices of the lines that `find(page, *arguments)` picks from each page."""
        found = self._of_all_pages(find, *arguments)
        return [
            start + index
            for start, picked in compress(zip(self.page_starts, found, strict=False), found)
            for index in picked
        ]

    @property
    def calls(self) -> list[FileCheckCall]:
        """Those that read their directives from this test."""
        return [call for call in self.script.calls if call.reads_the_test]

    def has_switch(self, call: FileCheckCall, name: str) -> bool:
        return name in call.switches or name in self._switches

    def directives(self, prefixes: Prefixes) -> Iterator[Directive | None]:
        """One for each of `lines`."""
        return chain.from_iterable(page.directives(prefixes) for page in self.pages)

    def directive(self, prefixes: Prefixes, index: int) -> Directive | None:
        number = self.page_of(index)
        return self.pages[number].directives(prefixes)[index - self.page_starts[number]]

    def checks(self, prefixes: Prefixes) -> list[Check]:
        """The directives that a call with these prefixes reads, in their order."""
        return [Check(start, each) for start, each in zip(self.starts, self.directives(prefixes), strict=True) if each]

    def index_at(self, offset: int) -> int | None:
        """In `lines` and `starts`."""
        index = bisect_right(self.starts, offset) - 1
        return index if index >= 0 and offset <= self.starts[index] + len(self.lines[index]) else None


def _under(page: Page, find: Callable[..., T], prefixes: Prefixes, *arguments: Hashable) -> T:
    return page.fact(find, page.narrowed(prefixes), *arguments)


def _with_keywords(page: Page) -> list[int]:
    return [index for index, line in enumerate(page.lines) if find_keyword(line)]


def _marked_lines(text: str, at: int, end: int) -> Iterator[tuple[int, str]]:
    for mark in matches_in_lines(_marks, text, at, end):
        start, at = _line_start(text, at, mark.start()), mark.end()
        yield start, text[start:at]


def _line_start(text: str, lowest: int, offset: int) -> int:
    start = max(lowest, text.rfind("\n", lowest, offset) + 1)
    return max(start, text.rfind("\r", start, offset) + 1)


def _end_of_line(text: str, offset: int) -> int:
    found = _line_end(text, offset)
    assert found
    return found.end()
