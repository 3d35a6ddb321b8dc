"""Where a document falls into independent chunks: at `// -----` lines and at the headers of a pass dump."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from mlirls.analysis import logs
from mlirls.ir.problems import Span
from mlirls.support.scanning import matches_in_lines
from mlirls.support.tasks import checkpoint
from mlirls.syntax.skimming import starts_line
from mlirls.text.buffer import Change

HEAD = 5_000_000
"""A longer text shows there whether it is a lit test, and how it is split."""
_DEFAULT_MARKER = "// -----"
_DUMP_HEADER = r"// (?:-----// |\*\*\* )IR Dump (?:Before|After)"
_commands = re.compile(r"RUN:[^\r\n]*")
_marker_option = re.compile(r"""-split-input-file=(?:"([^"\r\n]+)"|'([^'\r\n]+)'|([^\s"']\S*))""").search
SPLIT_FILE = "split-file "
_PART_HEADER = r"(?m:^)(?://|.)--- [ \t]*+([^\r\n]*+)"
_part_headers = re.compile(_PART_HEADER).finditer
runs_split_file = re.compile(rf"RUN:[^\r\n]*?(?<![\w-]){SPLIT_FILE}").search
"""LLVM's `split-file` cuts a test into named files."""
_dump_header = re.compile(_DUMP_HEADER)
is_dump = _dump_header.match


def named_parts(text: str) -> list[tuple[str, Span]]:
    """The files that `split-file` makes of a test, each from the start of its header. They may be in any language."""
    headers = list(_part_headers(text)) if runs_split_file(text) else []
    ends = [*(header.start() for header in headers), len(text)][1:]
    return [(header[1].strip(), Span(header.start(), end)) for header, end in zip(headers, ends, strict=True)]


def dump_starts(text: str) -> Iterator[int]:
    starts = (found.start() for found in matches_in_lines(_dump_header, text))
    return (start for start in starts if logs.starts_log_line(text, start))


class Splitter:
    def __init__(self, text: str) -> None:
        commands = "\n".join(found[0] for found in matches_in_lines(_commands, text[:HEAD]))
        named = _marker_option(commands)
        marker = (named[1] or named[2] or named[3]).strip() if named else _DEFAULT_MARKER
        boundaries = [_DUMP_HEADER, *[_PART_HEADER] * bool(runs_split_file(commands))]
        # A test that hands the whole file to a tool, and says nothing of splitting, is read whole.
        # MLIR splits wherever the marker stands, but a custom one stands on the RUN line too.
        self._splits_mid_line = "-split-input-file" in commands and not named
        if "split" in commands or "%s" not in commands:
            tail = r"(?://|(?![^\r\n]))" if "-split-input-file" in commands else r"(?![^\r\n])"
            boundaries.append(rf"{re.escape(marker)}[ \t]*+{tail}")
        self._boundary = re.compile("|".join(boundaries))
        self._marker = marker
        self.is_log = any(True for _ in dump_starts(text))

    def blanked(self, chunk_text: str) -> str:
        """With spaces in place of what is no MLIR: a log's messages, and a marker or header that is no comment."""
        if self.is_log:
            chunk_text = logs.ir_alone(chunk_text)
        if chunk_text.startswith("//"):
            return chunk_text
        found = self._boundary.match(chunk_text)
        length = found.end() if found else len(self._marker) * chunk_text.startswith(self._marker)
        return " " * length + chunk_text[length:] if length else chunk_text

    def starts(self, text: str) -> list[int]:
        found = (match.start() for match in matches_in_lines(self._boundary, text))
        starts = [0, *(start for start in found if start and self._may_split_at(text, start))]
        if not self.is_log:
            return starts
        outputs = []
        for start, end in pairwise([*starts, len(text)]):
            if is_dump(text, start) and (at := logs.output_start(text[start:end])):
                outputs.append(start + at)
            checkpoint()
        return sorted([*starts, *outputs])

    def _may_split_at(self, text: str, start: int) -> bool:
        if is_dump(text, start):
            return logs.starts_log_line(text, start)
        is_marker = text.startswith(self._marker, start)
        return starts_line(text, start) or (self._splits_mid_line and is_marker)

    def is_changed_by(self, old: str, new: str, edit: Change) -> bool:
        """Whether the lines around an edit have a say in the split, and say something else now."""
        before, after = _lines_around(old, edit.start, edit.old_end), _lines_around(new, edit.start, edit.new_end)
        if self._boundary.search(old, *before) or self._boundary.search(new, *after):
            return True
        if self.is_log and self._moves_the_output(old, new, edit):
            return True
        return _what_runs_say(old, before) != _what_runs_say(new, after)

    def _moves_the_output(self, old: str, new: str, edit: Change) -> bool:
        """Any line of a dump may decide where the tool's result starts."""
        start = edit.start
        while (start := old.rfind("// ", 0, start)) >= 0 and not (
            self._boundary.match(old, start) and self._may_split_at(old, start)
        ):
            pass
        if start < 0 or not is_dump(old, start):
            return False
        later = (found.start() for found in self._boundary.finditer(old, edit.old_end))
        end = next((each for each in later if self._may_split_at(old, each)), len(old))
        was = logs.output_start(old[start:end])
        moved = was and was + edit.growth * (start + was > edit.start)
        return moved != logs.output_start(new[start : end + edit.growth])

    def blanks_like(self, other: Splitter) -> bool:
        return (self.is_log, self._boundary) == (other.is_log, other._boundary)


def _lines_around(text: str, start: int, end: int) -> Span:
    last = text.find("\n", end)
    return Span(text.rfind("\n", 0, start) + 1, len(text) if last < 0 else last)


def _what_runs_say(text: str, lines: Span) -> object:
    commands = "\n".join(_commands.findall(text, *lines))
    named = _marker_option(commands)
    words = [word in commands for word in ("split", "%s", "-split-input-file")]
    return named and named[0], bool(runs_split_file(commands)), words
