"""A text that is followed through its edits by sections, with what is known of each."""

from __future__ import annotations

from bisect import bisect_right
from collections import OrderedDict
from operator import attrgetter

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.clearances import Clearances
from mlirls.analysis.diagnostics import Diagnostic, Levels, rank
from mlirls.analysis.engine import Engine
from mlirls.analysis.logs import as_in_a_log
from mlirls.analysis.placing import place
from mlirls.analysis.sections import HeldTrees, Section
from mlirls.analysis.splitting import Splitter
from mlirls.ir.problems import Severity
from mlirls.support.tasks import give_way
from mlirls.syntax.postponing import Misjudged
from mlirls.text.buffer import Change, difference

LARGE = 200_000
"""From so many characters on, bodies are postponed."""
_LONGEST_EDIT_READ_AT_ONCE = 100_000


class SectionedText:
    """`follow` does only what keeps its trees true, and leaves the checking to a `Settling`."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.text = ""
        self.sections: list[Section] = []
        self.unsettled: OrderedDict[Section, None] = OrderedDict()
        """Those whose diagnostics are not all known, the most urgent first."""
        self.clearances = Clearances()
        self.readers = 0
        """How many suspended tasks may have a tree in their hands."""
        self._splitter = Splitter("")
        self._held = HeldTrees()
        self._wanted: tuple[int | None, Levels] = None, {}

    @property
    def is_large(self) -> bool:
        return len(self.text) >= LARGE

    @property
    def share_done(self) -> float:
        left = sum(each.chunk.backlog.size if each.chunk else each.length for each in self.unsettled)
        return max(0, 1 - left / (len(self.text) or 1))

    # Changing it. No other task may be at work on it.

    def follow(self, text: str, change: tuple[int, int, int] | None = None) -> None:
        """`change` covers all edits since the last call."""
        old, self.text = self.text, text
        if not self.sections:
            return self._split(Change(0, 0, len(text)))
        edit = Change(*change) if change else difference(old, text)
        if edit.start == edit.old_end == edit.new_end:
            return None
        if self._splitter.is_changed_by(old, text, edit):
            return self._split(edit)
        index = self._index_at(edit.start)
        section = self.sections[index]
        for later in self.sections[index + 1 :] if edit.growth else ():
            later.move(edit.growth)
        section.note_edit(edit.growth)
        self.unsettled[section] = None
        self.unsettled.move_to_end(section, last=False)
        try:
            is_followed = self._edit(section, edit)
        except Misjudged:
            is_followed = False
        if is_followed:
            section.misjudged = None  # once it is settled, reading it again must not fail
        else:
            self._held.release(section)
        return None

    def _edit(self, section: Section, edit: Change) -> bool:
        if section.chunk is None or (self.is_large and edit.new_end - edit.start > _LONGEST_EDIT_READ_AT_ONCE):
            return False
        chunk, text = section.chunk, self.own_text(section)
        if self._splitter.is_log:
            # An edit may make or break a message, and so change more of what is read than it touches.
            section.placed = None
            return text == chunk.text or chunk.edit(text, difference(chunk.text, text))
        return chunk.edit(text, Change(*(offset - chunk.start for offset in edit)))

    def _split(self, edit: Change) -> None:
        """The sections that the edit has left as they were are kept."""
        old, self._splitter = self._splitter, Splitter(self.text)
        spare: dict[tuple[int, int], Section] = {}
        for section in self.sections if old.blanks_like(self._splitter) else ():
            if section.end <= edit.start and section is not self.sections[-1]:
                spare[section.start, section.end] = section
            elif section.start >= edit.old_end:
                section.move(edit.growth)
                spare[section.start, section.end] = section
        starts, before = self._splitter.starts(self.text), self.sections
        spans = zip(starts, [*starts[1:], len(self.text)], strict=True)
        self.sections = [spare.get((start, end)) or Section(start, end - start) for start, end in spans]
        settled = {section for section in before if section not in self.unsettled}
        if self._splitter.is_log:  # a dump may be cut off only if it is the last
            settled.discard(self.sections[-1])
            self.sections[-1].verdict = self.sections[-1].placed = None
        self.unsettled = OrderedDict.fromkeys(each for each in self.sections if each not in settled)
        for section in set(before).difference(self.sections):
            self._held.release(section)

    def want(self, most: int | None, levels: Levels) -> None:
        """From now on, `diagnostics` may give only the `most` that are gravest under `levels`: placing takes time."""
        if (most, levels) != self._wanted:
            self._wanted = most, levels
            for section in self.sections:
                if section.verdict:
                    section.verdict = self.unsettled[section] = None

    def drop_misjudged_trees(self) -> None:
        for section in self.sections:
            if section.chunk and section.chunk.is_misjudged:
                self._held.release(section)
                self.unsettled[section] = None

    def close(self) -> None:
        for section in self.sections:
            self._held.release(section)
        self.sections, self.unsettled = [], OrderedDict()

    # Its trees

    def own_text(self, section: Section) -> str:
        return self._splitter.blanked(self.text[section.start : section.end])

    def read(self, section: Section) -> Chunk:
        while section.is_being_read and give_way():
            pass
        if section.chunk:
            return section.chunk
        section.is_being_read = True
        try:
            chunk = self._new_chunk(section)
        finally:
            section.is_being_read = False
        if section.chunk:
            return section.chunk
        self._held.hold(section, chunk)
        return chunk

    def _new_chunk(self, section: Section) -> Chunk:
        return Chunk(self.engine, section.start, self.own_text(section), section.misjudged if self.is_large else None)

    def release(self, section: Section) -> list[Diagnostic]:
        """Of a settled section, only the diagnostics stay."""
        verdict = section.verdict = self._diagnostics_of(section)
        if not self.readers:  # one may have come meanwhile
            self._held.release(section)
        return verdict

    def release_spare_trees(self) -> None:
        while not self.readers and (section := self._held.next_to_go(self.unsettled)):
            self.release(section)

    def take_verdict(self, section: Section, verdict: list[Diagnostic]) -> None:
        section.verdict = verdict
        self.unsettled.pop(section, None)

    def _index_at(self, offset: int) -> int:
        return max(0, bisect_right(self.sections, offset, key=attrgetter("start")) - 1)

    # Its verdicts

    def diagnostics(self) -> list[Diagnostic]:
        """Those found so far."""
        found: list[Diagnostic] = []
        errors, (most, levels) = 0, self._wanted
        for section in self.sections:
            if (section.verdict or section.chunk) and (placed := self._diagnostics_of(section)):
                found += (diagnostic.shifted(section.start) for diagnostic in placed)
                errors += sum(rank(diagnostic, levels) == Severity.ERROR for diagnostic in placed)
                if most is not None and errors >= most:
                    break
        return found

    def _diagnostics_of(self, section: Section) -> list[Diagnostic]:
        if section.verdict is not None or (chunk := section.chunk) is None:
            return section.verdict or []
        if not chunk.checker.problems and not chunk.checker.identities.has_clash:
            return []
        key = chunk.revision, self._wanted
        if section.placed and section.placed[0] == key:
            return section.placed[1]
        placed = place(chunk, *self._wanted)
        if self._splitter.is_log:
            written = self.text[section.start : section.end]
            placed = as_in_a_log(chunk.text, written, placed, is_last=section is self.sections[-1])
        section.placed = key, placed
        return placed
