"""The types and attributes in an op's text, found by brackets alone."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.syntax.tokens import STRING

_marks = re.compile(rf"{STRING}|->|[<>]=|[()\[\]{{}}<>,:]| to | into | loc(?=\()").finditer
_CLOSING = (")", "]", "}", ">")


def outer_marks(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Punctuation that is in no brackets, with the outermost brackets themselves."""
    depth = 0
    for mark in _marks(text, start):
        depth = max(0, depth - (mark[0] in _CLOSING))
        if not depth:
            yield mark
        depth += mark[0] in ("(", "[", "{", "<")


def bracket_end(text: str, start: int) -> int:
    """Past the bracket that closes the one at `start`."""
    return next((mark.end() for mark in outer_marks(text, start) if mark[0] in _CLOSING), len(text))


def items(text: str) -> list[str]:
    """Of a list with commas."""
    commas = [mark.start() for mark in outer_marks(text) if mark[0] == ","]
    pieces = (text[start + 1 : end].strip() for start, end in zip([-1, *commas], [*commas, len(text)], strict=True))
    return list(filter(None, pieces))


def without_location(text: str) -> str:
    return text[: next((mark.start() for mark in outer_marks(text) if mark[0] == " loc"), None)].strip()


def written_types(row: str) -> tuple[list[str], list[str]]:
    """The types of operands and results at the end of a row. Of an op in custom form, they are a guess."""
    row = without_location(row.removesuffix("{"))
    marks = [mark for mark in outer_marks(row) if mark[0] in (":", "->", " to ", " into ")]
    if not marks:
        return [], []
    results = _types(row[marks[-1].end() :])
    return _types(row[marks[-2].end() : marks[-1].start()]) if marks[1:] and marks[-1][0] == "->" else [], results


def _types(text: str) -> list[str]:
    text = text.strip()
    return items(text[1:-1] if text.startswith("(") and bracket_end(text, 0) == len(text) else text)


def dictionary_in(row: str) -> range | None:
    """Where a generic op's last row has its discardable attributes, with their braces."""
    start = next((mark.start() for mark in outer_marks(row) if mark[0] == "{"), None)
    return None if start is None else range(start, bracket_end(row, start))
