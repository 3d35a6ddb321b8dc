"""One lit test, kept current as it is edited.

It keeps only the lines that may say something to lit or FileCheck, and their offsets. All that is known of a line is
remembered by its text and counts from its start, so an edit reads its own lines and moves the offsets below them.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress
from typing import Generic, NamedTuple, TypeVar

from mlirls.ir.problems import Span
from mlirls.lit.calls import FileCheckCall, Prefixes
from mlirls.lit.directives import Directive, read_directive
from mlirls.lit.script import Script, find_keyword, read_script
from mlirls.text.buffer import Change

T = TypeVar("T")
_marks = re.compile(r"//|[;#] |[A-Z][0-9_}-]{0,20}:|END\.").search
_line_end = re.compile(r"[^\r\n]*+").match
_speaks_of_a_call = re.compile("FileCheck|-check-prefix").search
_SPARE_LINES = 1000


class ByLine(dict[str, T], Generic[T]):
    """A function of a line's text, remembered."""

    def __init__(self, read: Callable[[str], T]) -> None:
        self._read = read

    def __missing__(self, line: str) -> T:
        found = self[line] = self._read(line)
        return found

    def of_all(self, lines: list[str]) -> list[T]:
        if len(self) > 2 * len(lines) + _SPARE_LINES:
            kept = {line: self[line] for line in lines}
            self.clear()
            self.update(kept)
        return list(map(self.__getitem__, lines))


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
        self.script = Script()
        self._script_lines: list[tuple[int, str]] = []
        self._has_keyword = ByLine(lambda line: bool(find_keyword(line)))
        self._is_idle_call = ByLine(lambda line: bool(_speaks_of_a_call(line)) and not find_keyword(line))
        self._readers: dict[Prefixes, ByLine[Directive | None]] = {}
        self.update(text, Change(0, 0, len(text)))

    def update(self, text: str, change: Change) -> None:
        """`change` covers all edits since the last update."""
        self.text = text
        start, end = _line_start(text, 0, change.start), _end_of_line(text, change.new_end)
        first, last = bisect_left(self.starts, start), bisect_right(self.starts, end - change.growth)
        found = list(_marked_lines(text, start, end))
        growth = change.growth
        self.starts[first:] = [each for each, _ in found] + [each + growth for each in self.starts[last:]]
        old, self.lines[first:last] = self.lines[first:last], [line for _, line in found]
        is_above_the_script = bool(self._script_lines) and start <= self._script_lines[-1][0]
        if is_above_the_script or any(self._has_keyword[line] for line in (*old, *(line for _, line in found))):
            self._read_script()

    def _read_script(self) -> None:
        numbers = compress(range(len(self.lines)), self._has_keyword.of_all(self.lines))
        self._script_lines = [(self.starts[number], self.lines[number]) for number in numbers]
        self.script = read_script(self._script_lines)
        in_use = {call.prefixes for call in self.script.calls} | {Prefixes()}
        self._readers = {prefixes: reader for prefixes, reader in self._readers.items() if prefixes in in_use}

    @property
    def calls(self) -> list[FileCheckCall]:
        """Those that read their directives from this test."""
        return [call for call in self.script.calls if call.reads_the_test]

    @property
    def idle_calls(self) -> list[str]:
        """The comments that speak of FileCheck or its flags but are no RUN lines, such as one that was put aside."""
        return list(compress(self.lines, self._is_idle_call.of_all(self.lines)))

    def has_switch(self, call: FileCheckCall, name: str) -> bool:
        return name in call.switches or name in self._switches

    def reader(self, prefixes: Prefixes) -> ByLine[Directive | None]:
        if prefixes not in self._readers:
            self._readers[prefixes] = ByLine(partial(read_directive, prefixes=prefixes))
        return self._readers[prefixes]

    def checks(self, prefixes: Prefixes) -> list[Check]:
        """The directives that a call with these prefixes reads, in their order."""
        found = self.reader(prefixes).of_all(self.lines)
        return [Check(start, each) for start, each in zip(self.starts, found, strict=True) if each]

    def index_at(self, offset: int) -> int | None:
        """In `lines` and `starts`."""
        index = bisect_right(self.starts, offset) - 1
        return index if index >= 0 and offset <= self.starts[index] + len(self.lines[index]) else None


def _marked_lines(text: str, at: int, end: int) -> Iterator[tuple[int, str]]:
    while mark := _marks(text, at, end):
        start, at = _line_start(text, at, mark.start()), _end_of_line(text, mark.end())
        yield start, text[start:at]


def _line_start(text: str, lowest: int, offset: int) -> int:
    start = max(lowest, text.rfind("\n", lowest, offset) + 1)
    return max(start, text.rfind("\r", start, offset) + 1)


def _end_of_line(text: str, offset: int) -> int:
    found = _line_end(text, offset)
    assert found
    return found.end()
