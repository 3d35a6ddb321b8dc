"""A test while its directives are being changed. Nothing here can change a line's IR."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mlirls.analysis.diagnostics import TextEdit
from mlirls.ir.problems import Span
from mlirls.lit.calls import Prefixes
from mlirls.lit.directives import Directive, Kind, read_directive
from mlirls.lit.script import find_keyword
from mlirls.lit.writing.printed import code_of

MARKER_PATTERN = "{{^// -+$}}"
"""A label with this keeps a chunk's checks from matching the output of the chunks before it."""
_lines = re.compile(r"([^\r\n]*+)(\r\n?|\n|\Z)").finditer
_directive = lru_cache(maxsize=1 << 14)(read_directive)
_BOM = "\ufeff"


class Unsafe(Exception):
    """Why a chunk is left as it is."""


@dataclass(frozen=True, eq=False, slots=True)
class Row:
    """A line of the test."""

    text: str
    ending: str = ""
    span: Span | None = None
    """With its ending, in the text as it was. A new row has none."""

    @property
    def indent(self) -> str:
        return self.text[: len(self.text) - len(self.text.lstrip(" \t"))]

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip().startswith("//")


class Entry(NamedTuple):
    """A directive, and the index of its row."""

    at: int
    directive: Directive

    @property
    def kind(self) -> Kind:
        return self.directive.kind


class Draft:
    """The rows of one chunk, from its marker on."""

    def __init__(self, rows: list[Row], has_a_marker: bool) -> None:
        self.rows = rows
        self.original = tuple(rows)
        self._has_a_marker = has_a_marker

    @property
    def is_changed(self) -> bool:
        return tuple(self.rows) != self.original

    def entries(self, prefixes: Prefixes) -> list[Entry]:
        """Without a label for the marker, which the chunk's own output lacks."""
        rows = (
            (at, row.text) for at, row in enumerate(self.rows) if ":" in row.text and MARKER_PATTERN not in row.text
        )
        return [Entry(at, found) for at, text in rows if (found := _directive(text, prefixes))]

    def is_anchored(self, prefixes: Prefixes) -> bool:
        return any(MARKER_PATTERN in row.text and _directive(row.text, prefixes) for row in self.rows)

    def undo(self) -> None:
        self.rows = list(self.original)

    def alone(self) -> str:
        """For FileCheck, with the chunk's own output."""
        return "".join("\n" if row.text.endswith(MARKER_PATTERN) else f"{row.text}\n" for row in self.rows)

    @property
    def top(self) -> int:
        """The first place for a directive: below the marker, or the lines for lit, and above all IR."""
        top = int(self._has_a_marker)
        for at, row in enumerate(self.rows[top:], top):
            if code_of(row.text):
                break
            if find_keyword(row.text) or row.text.endswith(MARKER_PATTERN):
                top = at + 1
        return top

    def above(self, at: int) -> int:
        """The place for checks of the op on this row. An `expected-remark @+1` must stay next to it."""
        place = at
        while at > self.top and self.rows[at - 1].is_comment:
            at -= 1
            place = at if "expected-" in self.rows[at].text else place
        return place

    def insert(self, at: int, lines: Iterable[str]) -> None:
        self.rows[at:at] = map(Row, lines)

    def replace(self, entry: Entry, lines: Sequence[str]) -> None:
        """What stands before the directive on its row is kept, unless it is only the start of a comment."""
        row = self.rows[entry.at]
        before = row.text[: entry.directive.head.start]
        if code_of(before) == before.strip():
            raise Unsafe("a directive that must change is not in a comment")
        kept = before.rstrip("/ \t")
        self.rows[entry.at : entry.at + 1] = [*[Row(kept, row.ending)] * bool(kept), *map(Row, lines)]


def drafts_of(text: str, starts: Sequence[int]) -> list[Draft]:
    """A chunk starts with the line that has one of `starts`. A byte order mark is in no row."""
    chunks: list[list[Row]] = [[]]
    for line in _lines(text, int(text.startswith(_BOM))):
        while len(chunks) <= len(starts) and starts[len(chunks) - 1] < line.end():
            chunks.append([])
        if line[0]:
            chunks[-1].append(Row(line[1], line[2], Span(*line.span())))
    return [Draft(rows, at > 0) for at, rows in enumerate(chunks)]


def edits_of(text: str, drafts: Sequence[Draft]) -> Iterator[TextEdit]:
    """One for each run of rows that has changed."""
    rows = [row for draft in drafts for row in draft.rows]
    ending = next((row.ending for row in rows if row.ending), "\n")
    position, new = int(text.startswith(_BOM)), list[str]()
    for row in rows:
        if row.span is None:
            new.append(row.text + (row.ending or ending))
            continue
        if new or row.span.start > position:
            yield TextEdit(Span(position, row.span.start), "".join(new))
        position, new, ending = row.span.end, [], row.ending or ending
    if new or position < len(text):
        tail = "".join(new)
        if not text.endswith(("\n", "\r")):  # and so it stays
            position -= len(ending) * text.endswith(ending, 0, position)
            tail = (ending + tail).removesuffix(ending)
        yield TextEdit(Span(position, len(text)), tail)
