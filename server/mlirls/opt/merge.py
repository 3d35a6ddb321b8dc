"""Adds a tool's findings to ours, without saying anything twice."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from mlirls.analysis.diagnostics import Diagnostic
from mlirls.ir.problems import Code
from mlirls.text.buffer import TextBuffer

_MALFORMED = (Code.SYNTAX, Code.UNBALANCED_BRACE)


def merged(
    ours: Sequence[Diagnostic], theirs: Sequence[Diagnostic], buffer: TextBuffer, chunk_starts: Sequence[int]
) -> list[Diagnostic]:
    by_chunk: defaultdict[int, list[Diagnostic]] = defaultdict(list)
    for each in ours:
        by_chunk[bisect_right(chunk_starts, each.span.start)].append(each)
    news = [
        finding
        for finding in theirs
        if not any(_covers(each, finding, buffer) for each in by_chunk[bisect_right(chunk_starts, finding.span.start)])
    ]
    return sorted([*ours, *news], key=lambda each: each.span)


def _covers(ours: Diagnostic, theirs: Diagnostic, buffer: TextBuffer) -> bool:
    if theirs.code is Code.OPT_FAILURE or ours.severity > theirs.severity:
        return False
    if theirs.message in ours.message:
        return True
    # A parser that reads on past a slip stumbles later than we do, perhaps much later.
    if ours.code in _MALFORMED and ours.span.start <= theirs.span.start:
        return True
    first = ours.span.start if ours.op_start is None else min(ours.op_start, ours.span.start)
    return buffer.line_of(first) <= buffer.line_of(theirs.span.start) <= buffer.line_of(ours.span.end)
