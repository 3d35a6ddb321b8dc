"""Where a document falls into independent chunks: at `// -----` lines and at the headers of a pass dump."""

from __future__ import annotations

import re

from mlirls.syntax.skimming import starts_line

_DEFAULT_MARKER = "// -----"
_DUMP_HEADER = r"// (?:-----// |\*\*\* )IR Dump (?:Before|After)"
_OPTION = "-split-input-file="
_marker_option = re.compile(rf"""{_OPTION}(?:"([^"\r\n]+)"|'([^'\r\n]+)'|([^\s"']\S*))""").search
SPLIT_FILE = "split-file "
PART_HEADER = "//--- "
runs_split_file = re.compile(rf"RUN:[ \t]*(?:rm -rf %t[^ \r\n]* && )?{SPLIT_FILE}").search
"""LLVM's `split-file` cuts a test into named files."""
is_dump = re.compile(_DUMP_HEADER).match


class Splitter:
    def __init__(self, text: str) -> None:
        marker = _marker_on_run_line(text) or _DEFAULT_MARKER
        parts = f"|{PART_HEADER}" if runs_split_file(text) else ""
        self._boundary = re.compile(rf"{re.escape(marker)}[ \t]*+(?![^\r\n])|{_DUMP_HEADER}{parts}")
        self.marker = marker
        """A chunk starts with its marker, which need not be a comment."""

    def starts(self, text: str) -> list[int]:
        found = (match.start() for match in self._boundary.finditer(text))
        return [0, *(start for start in found if start and starts_line(text, start))]

    def may_change(self, text: str, start: int, end: int) -> bool:
        """Whether the lines around a range have a say in the split."""
        first = text.rfind("\n", 0, start) + 1
        last = text.find("\n", end)
        last = len(text) if last < 0 else last
        names_a_split = any(text.find(word, first, last) >= 0 for word in (_OPTION, SPLIT_FILE))
        return names_a_split or bool(self._boundary.search(text, first, last))


def _marker_on_run_line(text: str) -> str | None:
    position = 0
    while found := _marker_option(text, position):
        if "RUN:" in text[text.rfind("\n", 0, found.start()) + 1 : found.start()]:
            return (found[1] or found[2] or found[3]).strip()
        position = found.end()
    return None
