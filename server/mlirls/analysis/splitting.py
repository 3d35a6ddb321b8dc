"""Where a document falls into independent chunks: at `// -----` lines and at the headers of a pass dump."""

from __future__ import annotations

import re

from mlirls.syntax.skimming import starts_line

_DEFAULT_MARKER = "// -----"
_DUMP_HEADER = r"// (?:-----// |\*\*\* )IR Dump (?:Before|After)"
_commands = re.compile(r"RUN:[^\r\n]*").findall
_marker_option = re.compile(r"""-split-input-file=(?:"([^"\r\n]+)"|'([^'\r\n]+)'|([^\s"']\S*))""").search
SPLIT_FILE = "split-file "
PART_HEADER = "//--- "
runs_split_file = re.compile(rf"RUN:[ \t]*(?:rm -rf %t[^ \r\n]* && )?{SPLIT_FILE}").search
"""LLVM's `split-file` cuts a test into named files."""
is_dump = re.compile(_DUMP_HEADER).match


class Splitter:
    def __init__(self, text: str) -> None:
        commands = "\n".join(_commands(text))
        named = _marker_option(commands)
        marker = (named[1] or named[2] or named[3]).strip() if named else _DEFAULT_MARKER
        boundaries = [_DUMP_HEADER, *[PART_HEADER] * bool(runs_split_file(commands))]
        # A test that hands the whole file to a tool, and says nothing of splitting, is read whole.
        if "split" in commands or "%s" not in commands:
            boundaries.append(rf"{re.escape(marker)}[ \t]*+(?![^\r\n])")
        self._boundary = re.compile("|".join(boundaries))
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
        return text.find("RUN:", first, last) >= 0 or bool(self._boundary.search(text, first, last))
