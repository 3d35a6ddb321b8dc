"""The dumps in a log."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from mlirls.analysis import logs
from mlirls.analysis.splitting import dump_starts
from mlirls.dumps.program import Piece, Source

_header = re.compile(r"// \S+ IR Dump ((Before|After)[^\r\n]*?)\s*(?://-+ //|\*\*\*)?[ \t]*(?![^\r\n])").match
_title = re.compile(r"(?:Before|After) ?(.*?)( Failed)?(?:: | \(|$)([\w.-]*+)").match
_subject = re.compile(r"\('[\w.]++' operation: @(.+)\)$").search


class Header(NamedTuple):
    title: str
    title_start: int
    is_before: bool
    pass_name: str
    argument: str
    """The pass's name on a command line."""
    has_failed: bool

    @property
    def symbol(self) -> str | None:
        """Of the op that the pass ran on. Only a dump of the whole module around that op says it."""
        found = _subject(self.title)
        return found[1] if found else None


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
    twin: Dump | None = None
    """An earlier one that has the same text below its header."""

    @cached_property
    def source(self) -> Source:
        """The dumped op. Its text is empty if the log ends before it."""
        if self.twin:
            return replace(self.twin.source)
        text = logs.without_messages(logs.undecorated(self.written))
        text = text.replace("\r\n", "\n") if "\r" in text else text
        op, line, is_whole, aliases = "", 0, True, []
        for span, is_closed in logs.outer_items(text):
            if text.startswith(("#", "!"), span.start):
                aliases.append(text[span.start : span.end])
            elif not op and logs.is_op_at(text, span.start):
                op, is_whole = text[span.start : span.end].rstrip(), is_closed
                line = text.count("\n", 0, span.start)
        is_whole = is_whole and bool(op) and not ("\n" not in op and "{...}" in op)
        return Source(op, "".join(aliases), is_whole, line)

    @property
    def piece(self) -> Piece:
        return Piece(self.source, 0, len(self.source.text))


def first_line(text: str) -> str:
    """Unlike `partition`, it does not copy the rest."""
    return text[: text.find("\n") % (len(text) + 1)]


def read_dumps(text: str) -> list[Dump]:
    dumps: list[Dump] = []
    last_body, read_header = None, cache(lambda line: header_at(logs.undecorated(line)))
    for start, end in pairwise([*dump_starts(text), len(text)]):
        written = text[start:end]
        if header := read_header(head := first_line(written)):
            body = written[len(head) :]
            twin = dumps[-1].twin or dumps[-1] if body == last_body else None
            dumps.append(Dump(len(dumps), start, header, written, twin))
            last_body = body
    return dumps
