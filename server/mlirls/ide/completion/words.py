"""Completion from the text nearby, which is all that we know of a dialect that is not in the catalogue."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.ide.completion.names import Candidate
from mlirls.ide.site import Site
from mlirls.ir.problems import Span

_REACH = 30_000
_DETAIL = "used in this file"
_COMMENT = r"//[^\r\n]*+"
_DOTTED = r"[A-Za-z_]\w*+\.[\w$.]++"
_OPS = re.compile(rf'(?m)^[ \t]*+(?:%[^=\r\n]*+=[ \t]*+)?"?({_DOTTED})(?![ \t]*+[=,])', re.ASCII)
_VALUES = re.compile(rf"{_COMMENT}|([#!]{_DOTTED})", re.ASCII)
_WORDS = re.compile(rf'{_COMMENT}|"[^"\r\n]*+"|(?<![\w$.%^@#!?*\]-])([A-Za-z_][\w$.]{{2,}}+)', re.ASCII)
_QUOTED_WORDS = re.compile(rf'{_COMMENT}|"([A-Za-z_][\w$.]*+)"(?!\()|"[^"\r\n]*+"', re.ASCII)


def unknown_ops(site: Site, word: Span) -> Iterator[Candidate]:
    catalog = site.chunk.engine.catalog
    return (Candidate(name, "op", _DETAIL) for name in _found(site, word, _OPS) if not catalog.op(name))


def unknown_values(site: Site, word: Span, sigil: str) -> Iterator[Candidate]:
    """Types after `!`, and attributes after `#`."""
    dialects = site.chunk.engine.catalog.dialect_names
    for name in _found(site, word, _VALUES):
        if name[0] == sigil and name[1:].partition(".")[0] not in dialects:
            yield Candidate(name, "type" if sigil == "!" else "attribute", _DETAIL)


def nearby(site: Site, word: Span, is_quoted: bool) -> Iterator[Candidate]:
    """Keys, keywords and cases that start like the word."""
    prefix, catalog = site.text[word.start : site.offset], site.chunk.engine.catalog
    ops = set(_found(site, word, _OPS))
    for name in _found(site, word, _QUOTED_WORDS if is_quoted else _WORDS):
        if name.startswith(prefix) and (is_quoted or not (name in ops or catalog.op(name))):
            yield Candidate(name, "word", _DETAIL)


def _found(site: Site, word: Span, pattern: re.Pattern[str]) -> list[str]:
    """Each once: those above the word, nearest first, and then those below. The word itself is left out."""
    before, after = site.text_around(_REACH)
    before, after = before[: len(before) - (site.offset - word.start)], after[word.end - site.offset :]
    # The reach may end in the middle of a word, and the rest of this line in the middle of a string.
    before = before.partition("\n")[2] if len(before) > _REACH // 2 else before
    after = after.rpartition("\n")[0] if len(after) > _REACH // 2 else after
    names = [*reversed(pattern.findall(before)), *pattern.findall(after.removeprefix('"'))]
    return [name for name in dict.fromkeys(names) if name]
