"""Blanks the `loc(...)` after ops and arguments, so that MLIR reports the place in the text instead."""

from __future__ import annotations

import re

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_STRING_COMMENT_OR_LOCATION = re.compile(rf"{_STRING}|//[^\r\n]*|(?<![\w.$#!@%^-])(loc)[ \t]*\(")
_STRING_OR_PARENTHESIS = re.compile(rf"{_STRING}|[()]")
_BEFORE_AN_ATTRIBUTE = "=[(<,:"


def without_locations(text: str) -> str:
    """Every offset and every line stays. A location that is the value of an attribute or of an alias stays too."""
    if "loc" not in text:
        return text
    pieces, kept, at = [], 0, 0
    while found := _STRING_COMMENT_OR_LOCATION.search(text, at):
        at = found.end()
        if not found[1]:
            continue
        if (end := _closing(text, at)) is None:
            break
        at = end
        if _character_before(text, found.start()) not in _BEFORE_AN_ATTRIBUTE:
            pieces += [text[kept : found.start()], re.sub(r"[^\r\n]", " ", text[found.start() : end])]
            kept = end
    return "".join([*pieces, text[kept:]])


def _character_before(text: str, at: int) -> str:
    while at > 0 and text[at - 1].isspace():
        at -= 1
    return text[max(0, at - 1) : at]


def _closing(text: str, at: int) -> int | None:
    depth = 1
    for found in _STRING_OR_PARENTHESIS.finditer(text, at):
        depth += (found[0] == "(") - (found[0] == ")")
        if depth == 0:
            return found.end()
    return None
