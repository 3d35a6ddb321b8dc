"""The folds of regions and blocks, from braces and labels alone. Editors ask for them as soon as a file is open."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.ide.site import line_start
from mlirls.ir.problems import Span
from mlirls.support.scanning import matches_in_lines
from mlirls.syntax.tokens import BLOCK, STRING

# It starts with a set, so that the search can skip all else. A label that starts a line is no successor.
_marks = re.compile(rf'[{{}}"/\n](?:(?<=[{{}}])|(?<="){STRING[1:]}|(?<=/)/[^\r\n]*+|(?<=\n)[ \t]*+(?={BLOCK}))')


def brace_folds(text: str) -> list[Span]:
    """Each ends on the last line that is hidden. The outer ones come first, since a client may take only so many."""
    found: list[Span] = []
    opened: list[tuple[int, list[int]]] = []
    for mark in matches_in_lines(_marks, text):
        if mark[0] == "{":
            opened.append((mark.start(), []))
        elif opened and mark[0] == "}":
            found += _folds_of(text, *opened.pop(), mark.start())
        elif opened and mark[0][0] == "\n":
            opened[-1][1].append(mark.end())
    return sorted(found)


def _folds_of(text: str, opener: int, labels: list[int], closer: int) -> Iterator[Span]:
    if text.find("\n", opener, closer) < 0:
        return
    yield Span(opener, line_start(text, closer) - 1)
    if len(labels) > 1 or (labels and text[opener + 1 : labels[0]].strip()):
        for label, end in zip(labels, [*labels[1:], closer], strict=True):
            yield Span(label, label + len(text[label:end].rstrip()))
