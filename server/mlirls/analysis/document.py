"""An open text with its chunks and diagnostics."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from operator import attrgetter

from mlirls.analysis.chunk import Chunk, Progress
from mlirls.analysis.diagnostics import Diagnostic, Levels, rank
from mlirls.analysis.engine import Engine
from mlirls.analysis.hidden_checks import has_hidden_checks
from mlirls.analysis.logs import as_in_a_log
from mlirls.analysis.placing import place
from mlirls.analysis.splitting import Splitter
from mlirls.ir.problems import Severity
from mlirls.ir.tree import Node, Status
from mlirls.text.buffer import Change


class Document:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.text = ""
        self.chunks: list[Chunk] = []
        self._splitter = Splitter("")
        self._placed: dict[Chunk, tuple[object, list[Diagnostic]]] = {}

    def update(
        self, text: str, change: tuple[int, int, int] | None = None, pause: Callable[[float], None] | None = None
    ) -> None:
        """`change` covers all edits since the last update. Long work calls `pause` often, with the share done."""
        progress = pause or _ignore
        old, self.text = self.text, text
        if not self.chunks:
            return self._split(progress)
        edit = Change(*change) if change else _difference(old, text)
        if edit.start == edit.old_end == edit.new_end:
            return None
        chunk, splitter = self.chunk_at(edit.start), self._splitter
        if splitter.is_changed_by(old, text, edit):
            return self._split(progress)
        for later in self.chunks[self.chunks.index(chunk) + 1 :]:
            later.start += edit.growth
        chunk_text = self._own_text(chunk.start, chunk.start + len(chunk.text) + edit.growth)
        if splitter.is_log:
            # An edit may make or break a message, and so change more of what is read than it touches.
            is_same = chunk_text == chunk.text
            return None if is_same else chunk.edit(chunk_text, _difference(chunk.text, chunk_text), progress)
        return chunk.edit(chunk_text, Change(*(offset - chunk.start for offset in edit)), progress)

    def close(self) -> None:
        for chunk in self.chunks:
            chunk.close()
        self.chunks, self._placed = [], {}

    def chunk_at(self, offset: int) -> Chunk:
        return self.chunks[max(0, bisect_right(self.chunks, offset, key=attrgetter("start")) - 1)]

    def node_at(self, offset: int) -> tuple[Chunk, Node | None]:
        """The innermost op whose own text, not a region of it, holds an offset."""
        chunk = self.chunk_at(offset)
        return chunk, chunk.root.locate(offset - chunk.start)[1]

    def is_fully_checked(self, offset: int) -> bool:
        """Whether we ran every check that MLIR has for the op at an offset."""
        chunk, node = self.node_at(offset)
        if node is None or node.signature.status is not Status.COMPLETE or node in chunk.checker.undecided:
            return False
        # An op's verifier may blame the ops inside it.
        is_placed = all(each.signature.status is Status.COMPLETE for each in node.ancestors())
        return is_placed and node.signature.definition is not None and not has_hidden_checks(node, self.engine.target)

    def diagnostics(self, most: int | None = None, levels: Levels | None = None) -> list[Diagnostic]:
        """All, or at least the `most` that are gravest under `levels`: placing one takes time."""
        found: list[Diagnostic] = []
        errors, levels = 0, levels or {}
        for chunk in self.chunks:
            if not chunk.checker.problems and not chunk.checker.identities.has_clash:
                continue
            if self._placed.get(chunk, (None,))[0] != (key := (chunk.revision, most, levels)):
                self._placed[chunk] = key, place(chunk, most, levels)
            placed = self._placed[chunk][1]
            if self._splitter.is_log:
                written = self.text[chunk.start : chunk.start + len(chunk.text)]
                placed = as_in_a_log(chunk.text, written, placed, is_last=chunk is self.chunks[-1])
            found += (diagnostic.shifted(chunk.start) for diagnostic in placed)
            errors += sum(rank(diagnostic, levels) == Severity.ERROR for diagnostic in placed)
            if most is not None and errors >= most:
                break
        return found

    def _own_text(self, start: int, end: int) -> str:
        return self._splitter.blanked(self.text[start:end])

    def _split(self, progress: Progress) -> None:
        """Chunks whose text is unchanged are kept."""
        self._splitter = Splitter(self.text)
        starts = self._splitter.starts(self.text)
        spare: dict[str, list[Chunk]] = {}
        for chunk in self.chunks:
            spare.setdefault(chunk.text, []).append(chunk)
        self.chunks, fresh = [], []
        for start, end in zip(starts, [*starts[1:], len(self.text)], strict=True):
            text = self._own_text(start, end)
            if spare.get(text):
                chunk = spare[text].pop()
                chunk.start = start
            else:
                fresh.append(chunk := Chunk(self.engine, start, text))
            self.chunks.append(chunk)
        for chunk in (chunk for unused in spare.values() for chunk in unused):
            chunk.close()
            self._placed.pop(chunk, None)
        for chunk in fresh:
            report = _scaled(progress, chunk.start / (len(self.text) or 1), len(chunk.text) / (len(self.text) or 1))
            chunk.analyse(report)
            if chunk is not fresh[-1]:
                report(1)


def _ignore(_: float) -> None:
    """For a caller that wants no progress."""


def _scaled(progress: Progress, before: float, share: float) -> Progress:
    return lambda done: progress(before + share * done)


def _difference(old: str, new: str) -> Change:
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
