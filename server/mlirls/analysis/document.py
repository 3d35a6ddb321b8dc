"""An open text, as the features ask about it. What they touch is read first."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.engine import Engine
from mlirls.analysis.hidden_checks import has_hidden_checks
from mlirls.analysis.sectioned_text import SectionedText
from mlirls.analysis.sections import Section
from mlirls.analysis.settling import Settling
from mlirls.analysis.splitting import is_dump
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node
from mlirls.support.tasks import checkpoint, pausing
from mlirls.syntax.postponing import Misjudged

_MOST_CHECKED_FOR_A_LOOK = 20_000
_MARGIN_OF_A_LOOK = 2000
_MOST_LOOKS_KEPT = 100


class Passage(NamedTuple):
    """A chunk's text alone."""

    start: int
    text: str
    is_dump: bool


class Document(SectionedText):
    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.looks: deque[Span] = deque(maxlen=_MOST_LOOKS_KEPT)

    def update(self, text: str, change: tuple[int, int, int] | None = None) -> None:
        """Follows the text, and checks all of it."""
        self.follow(text, change)
        while self.unsettled:
            try:
                Settling(self).run()
            except Misjudged:
                self.drop_misjudged_trees()

    @property
    def chunks(self) -> list[Chunk]:
        """All at once, which suits only a small text."""
        return [self.read(section) for section in self.sections]

    def passage_at(self, offset: int) -> Passage:
        section = self.section_at(offset)
        text = section.chunk.text if section.chunk else self.own_text(section)
        return Passage(section.start, text, bool(is_dump(text)))

    def passages(self) -> Iterator[Passage]:
        return (self.passage_at(section.start) for section in pausing(self.sections))

    def section_at(self, offset: int) -> Section:
        return self.sections[self._index_at(offset)]

    def chunk_at(self, offset: int) -> Chunk:
        chunk = self.read(section := self.section_at(offset))
        self._held.look_at(section)
        return chunk

    def each_chunk(self, within: Span | None = None) -> Iterator[Chunk]:
        """All, or those that touch a range. Each may be gone when the next comes."""
        first, last = map(self._index_at, (within.start - 1, within.end) if within else (0, len(self.text)))
        for section in self.sections[first : last + 1]:
            yield from self.borrow(section, is_looked_at=within is not None and last - first < 3)

    def borrow(self, section: Section, is_looked_at: bool = False) -> Iterator[Chunk]:
        """Gives its chunk once. If there is no room to hold it, it is gone after that."""
        checkpoint()
        if is_looked_at:
            yield self.chunk_at(section.start)
        elif section.chunk or self._held.has_room_for(section) or len(self.sections) < 3:
            yield self.read(section)
        else:
            chunk = self._new_chunk(section)
            try:
                yield chunk
            finally:
                chunk.close()

    def look_at(self, within: Span) -> None:
        """Checks what is there before all else."""
        start, end = within.start, min(within.end, within.start + _MOST_CHECKED_FOR_A_LOOK)
        self.looks.append(Span(start - _MARGIN_OF_A_LOOK, end + _MARGIN_OF_A_LOOK))
        for section in self.sections[self._index_at(start) : self._index_at(end) + 1]:
            if section in self.unsettled:
                self.read(section).check_around(max(0, start - section.start), end - section.start)

    def node_at(self, offset: int) -> tuple[Chunk, Node | None]:
        """The innermost op whose own text, not a region of it, holds an offset. It is checked."""
        chunk = self.chunk_at(offset)
        node = chunk.root.locate(offset - chunk.start)[1]
        chunk.backlog.check([node] if node else [])
        return chunk, node

    @property
    def checked_until(self) -> int:
        if (first := min(self.unsettled, key=attrgetter("start"), default=None)) is None:
            return len(self.text)
        waiting = [*first.chunk.backlog.bodies, *islice(first.chunk.backlog.ops, 1)] if first.chunk else []
        return first.start + min((node.start for node in waiting), default=0)

    def is_fully_checked(self, offset: int) -> bool:
        """Whether we ran every check that MLIR has for the op at an offset."""
        chunk, node = self.node_at(offset)
        if node is None or not node.signature.is_complete or node in chunk.checker.undecided:
            return False
        # An op's verifier may blame the ops inside it.
        is_placed = all(each.signature.is_complete for each in node.ancestors())
        return is_placed and node.signature.definition is not None and not has_hidden_checks(node, self.engine.target)
