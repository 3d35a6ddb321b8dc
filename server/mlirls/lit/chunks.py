"""The parts of a test that can be run alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from mlirls.analysis.splitting import Splitter, runs_split_file
from mlirls.ir.problems import Span
from mlirls.lit.script import Script

_rest_of_marker = re.compile(r"[^\r\n]*+(?:\r\n?|\n)?").match
find_code = re.compile(r"(?m)^[ \t\ufeff]*+(?!//)\S").search


def runnable_chunks(text: str, script: Script) -> list[Span]:
    """Each without the line of its marker. A test that is not split by `-split-input-file` has none."""
    if runs_split_file(text) or not any("-split-input-file" in run.text for run in script.runs):
        return []
    starts = Splitter(text).starts(text)
    if len(starts) == 1:
        return []
    return [Span(start and _after_line(text, start), end) for start, end in pairwise([*starts, len(text)])]


def first_lines(text: str, script: Script) -> Iterator[int]:
    """Where each chunk that has any code begins, below the RUN lines at its top."""
    for start, end in runnable_chunks(text, script):
        if code := find_code(text, start, end):
            start = max([start, *(run.span.end for run in script.runs if run.span.end < code.start())])
            yield end - len(text[start:end].lstrip())


def chunk_around(chunks: list[Span], offset: int) -> Span | None:
    """A marker belongs to the chunk after it."""
    return next((each for each in chunks if offset < each.end), chunks[-1] if chunks else None)


def _after_line(text: str, offset: int) -> int:
    found = _rest_of_marker(text, offset)
    assert found
    return found.end()
