"""The stretches that a document falls into. Each is a chunk, whose tree is there only while it is wanted."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Container

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import Diagnostic

MOST_CHARACTERS_HELD = 5_000_000
"""A tree takes about 25 bytes a character."""
_FEWEST_HELD = 2


class Section:
    __slots__ = ("chunk", "is_being_read", "length", "misjudged", "outline", "placed", "start", "verdict")

    def __init__(self, start: int, length: int) -> None:
        self.start = start
        self.length = length
        self.chunk: Chunk | None = None
        self.is_being_read = False
        self.misjudged: set[int] | None = set()
        """Where bodies start that must not be postponed. None if that may be any."""
        self.verdict: list[Diagnostic] | None = None
        """Its diagnostics, from a tree that is gone or was in another process. Offsets are from its start."""
        self.placed: tuple[object, list[Diagnostic]] | None = None
        """Those of its present tree, and what they were placed for."""
        self.outline: object = None

    @property
    def end(self) -> int:
        return self.start + self.length

    def move(self, by: int) -> None:
        self.start += by
        if self.chunk:
            self.chunk.start = self.start

    def note_edit(self, growth: int) -> None:
        self.length += growth
        self.verdict = self.outline = None
        self.misjudged = set()


class HeldTrees:
    """The sections that have a tree, those that were looked at last at the end."""

    def __init__(self) -> None:
        self._sizes: OrderedDict[Section, int] = OrderedDict()
        self._size = 0

    def has_room_for(self, section: Section) -> bool:
        return self._size + section.length <= MOST_CHARACTERS_HELD

    def hold(self, section: Section, chunk: Chunk) -> None:
        section.chunk = chunk
        self._sizes[section] = section.length
        self._sizes.move_to_end(section, last=False)
        self._size += section.length

    def look_at(self, section: Section) -> None:
        self._sizes.move_to_end(section)

    def release(self, section: Section) -> None:
        if section.chunk:
            self._size -= self._sizes.pop(section)
            section.chunk.close()
            section.chunk = section.placed = None

    def next_to_go(self, needed: Container[Section]) -> Section | None:
        if self._size <= MOST_CHARACTERS_HELD or len(self._sizes) <= _FEWEST_HELD:
            return None
        newest = next(reversed(self._sizes))
        return next((each for each in self._sizes if each not in needed and each is not newest), None)
