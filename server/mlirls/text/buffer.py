"""A text that takes edits, and the one place where offsets and positions are converted.

An offset counts code points. A position is a line and a column, both from 0; the column counts the units of the
buffer's encoding. Only `\\n`, `\\r\\n` and `\\r` end a line, and a byte order mark is a character like any other.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

# Blocks are cut by size and not at line ends, so that a line of any length costs no more than short ones.
BLOCK_SIZE = 8192
_LINE_BREAK = re.compile(r"\r\n?|\n")


class Encoding(StrEnum):
    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"

    def width(self, text: str) -> int:
        if self is Encoding.UTF32 or text.isascii():
            return len(text)
        if self is Encoding.UTF8:
            return len(text.encode("utf-8", "surrogatepass"))
        return len(text.encode("utf-16-le", "surrogatepass")) // 2

    def length_within(self, text: str, width: int) -> int:
        """How many characters of `text` fit in `width` units."""
        if text.isascii():
            return min(width, len(text))
        return bisect_right(range(min(width, len(text)) + 1), width, key=lambda count: self.width(text[:count])) - 1


class Change(NamedTuple):
    """What stood from `start` to `old_end` now stands from `start` to `new_end`."""

    start: int
    old_end: int
    new_end: int

    @property
    def growth(self) -> int:
        return self.new_end - self.old_end

    def then(self, later: Change) -> Change:
        """The one change that covers both."""
        end = max(self.new_end, later.old_end)
        return Change(
            min(self.start, later.start), end - self.new_end + self.old_end, end - later.old_end + later.new_end
        )


def difference(old: str, new: str) -> Change:
    """All that lies between their common start and their common end."""

    def common(length: int, same: Callable[[int, int], bool]) -> int:
        known = 0
        while known < length:
            middle = (known + length + 1) // 2
            known, length = (middle, length) if same(known, middle) else (known, middle - 1)
        return known

    shorter = min(len(old), len(new))
    prefix = common(shorter, lambda a, b: old[a:b] == new[a:b])
    suffix = common(shorter - prefix, lambda a, b: old[len(old) - b : len(old) - a] == new[len(new) - b : len(new) - a])
    return Change(prefix, len(old) - suffix, len(new) - suffix)


class _Block:
    __slots__ = ("_line_starts", "breaks", "text", "width")

    def __init__(self, text: str, encoding: Encoding) -> None:
        self.text = text
        self.width = encoding.width(text)
        self.breaks = text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)
        self._line_starts: list[int] | None = None

    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            self._line_starts = [found.end() for found in _LINE_BREAK.finditer(self.text)]
        return self._line_starts


class TextBuffer:
    def __init__(self, text: str, encoding: Encoding = Encoding.UTF32, block_size: int = BLOCK_SIZE) -> None:
        self.encoding = encoding
        self._block_size = block_size
        self._text: str | None = text
        self._blocks = self._cut(text) or [_Block("", encoding)]
        self._index()

    def __len__(self) -> int:
        return self._offsets[-1]

    @property
    def text(self) -> str:
        """Joined on demand, so that a burst of edits copies the text once."""
        if self._text is None:
            self._text = "".join([block.text for block in self._blocks])
        return self._text

    @property
    def line_count(self) -> int:
        return self._lines[-1] + 1

    def replace(self, start: int, end: int, new: str) -> Change:
        # The character on each side is cut anew as well, so that no `\r\n` is parted.
        first, last = self._block_at(max(0, start - 1)), self._block_at(end)
        before = self._blocks[first].text[: start - self._offsets[first]]
        after = self._blocks[last].text[end - self._offsets[last] :]
        self._blocks[first : last + 1] = self._cut(before + new + after)
        self._blocks = self._blocks or [_Block("", self.encoding)]
        self._text = None
        self._index()
        return Change(start, end, start + len(new))

    def line_of(self, offset: int) -> int:
        at = self._block_at(offset)
        return self._lines[at] + bisect_right(self._blocks[at].line_starts(), offset - self._offsets[at])

    def line_start(self, line: int) -> int:
        if line <= 0:
            return 0
        if line >= self.line_count:
            return len(self)
        at = bisect_left(self._lines, line) - 1
        return self._offsets[at] + self._blocks[at].line_starts()[line - self._lines[at] - 1]

    def line_end(self, line: int) -> int:
        """Where the line's text ends, before its line break."""
        if line + 1 >= self.line_count:
            return len(self)
        following = self.line_start(line + 1)
        at = self._block_at(following - 1)
        return following - (2 if self._blocks[at].text.endswith("\r\n", 0, following - self._offsets[at]) else 1)

    def line(self, line: int) -> str:
        return self.text[self.line_start(line) : self.line_end(line)]

    def position(self, offset: int) -> tuple[int, int]:
        offset = max(0, min(offset, len(self)))
        line = self.line_of(offset)
        start = self.line_start(line)
        return line, offset - start if self._is_narrow else self._units(offset) - self._units(start)

    def offset(self, line: int, column: int) -> int:
        """A position past the end of its line, or of the text, means that end; one inside a character, its start."""
        start, end = self.line_start(line), self.line_end(line)
        if self._is_narrow:
            return min(start + column, end)
        units = self._units(start) + column
        at = min(bisect_right(self._widths, units), len(self._blocks)) - 1
        inside = self.encoding.length_within(self._blocks[at].text, units - self._widths[at])
        return min(self._offsets[at] + inside, end)

    def _units(self, offset: int) -> int:
        at = self._block_at(offset)
        block, inside = self._blocks[at], offset - self._offsets[at]
        return self._widths[at] + (
            inside if block.width == len(block.text) else self.encoding.width(block.text[:inside])
        )

    def _block_at(self, offset: int) -> int:
        return min(bisect_right(self._offsets, offset), len(self._blocks)) - 1

    def _cut(self, text: str) -> list[_Block]:
        blocks, start = [], 0
        while start < len(text):
            end = len(text) if len(text) - start < 2 * self._block_size else start + self._block_size
            end += text.startswith("\r\n", end - 1)
            blocks.append(_Block(text[start:end], self.encoding))
            start = end
        return blocks

    def _index(self) -> None:
        """How many code points, line breaks and units come before each block."""
        self._offsets = [0, *accumulate([len(block.text) for block in self._blocks])]
        self._lines = [0, *accumulate([block.breaks for block in self._blocks])]
        self._widths = [0, *accumulate([block.width for block in self._blocks])]
        self._is_narrow = self._widths[-1] == self._offsets[-1]
