"""The dumps in a log."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from mlirls.analysis import logs
from mlirls.analysis.splitting import dump_starts
from mlirls.dumps.program import Source

_header = re.compile(r"// \S+ IR Dump ((Before|After)[^\r\n]*?)\s*(?://-+ //|\*\*\*)?[ \t]*(?![^\r\n])").match
_title = re.compile(r"(?:Before|After) ?(.*?)( Failed)?(?:: | \(|$)([\w.-]*+)").match


class Header(NamedTuple):
    title: str
    title_start: int
    is_before: bool
    pass_name: str
    argument: str
    """The pass's name on a command line."""
    has_failed: bool


def header_at(text: str) -> Header | None:
    if not (found := _header(text)) or not (parts := _title(found[1])):
        return None
    return Header(found[1], found.start(1), found[2] == "Before", parts[1], parts[3], " Failed" in found[1])


@dataclass(eq=False)
class Dump:
    index: int
    start: int
    """In the log."""
    header: Header
    written: str

    @cached_property
    def source(self) -> Source:
        """The dumped op. Its text is empty if the log ends before it."""
        text = logs.without_messages(logs.undecorated(self.written)).replace("\r\n", "\n")
        op, is_whole, aliases = "", True, []
        for span, is_closed in logs.outer_items(text):
            if text.startswith(("#", "!"), span.start):
                aliases.append(text[span.start : span.end])
            elif not op and logs.is_op_at(text, span.start):
                op, is_whole = text[span.start : span.end].rstrip(), is_closed
        return Source(op, "".join(aliases), is_whole and bool(op) and not ("{...}" in op and op.count("\n") == 0))


def read_dumps(text: str) -> list[Dump]:
    dumps: list[Dump] = []
    for start, end in pairwise([*dump_starts(text), len(text)]):
        written = text[start:end]
        if header := header_at(logs.undecorated(written.partition("\n")[0])):
            dumps.append(Dump(len(dumps), start, header, written))
    return dumps
