"""Fewer edits that give the same text: an editor takes seconds to read and apply one for each line of a large file."""

from __future__ import annotations

import re

from mlirls.analysis.diagnostics import TextEdit, applied
from mlirls.ir.problems import Span
from mlirls.support.tasks import pausing

MOST_SEPARATE_EDITS = 5000
_LONGEST_JOINED = 4000
# An editor may have shown us anything else in place of what the file holds, and would then write that back.
_is_plain = re.compile(r"[ -~\t\n]*+").fullmatch


def joined(text: str, edits: list[TextEdit]) -> list[TextEdit]:
    """`edits` are in order. A few are left as they are, which keeps the marks and cursors between them."""
    if len(edits) <= MOST_SEPARATE_EDITS:
        return edits
    runs = [[edits[0]]]
    for edit in pausing(edits[1:]):
        run = runs[-1]
        if edit.span.end - run[0].span.start <= _LONGEST_JOINED and _is_plain(text, run[-1].span.end, edit.span.start):
            run.append(edit)
        else:
            runs.append([edit])
    return [
        TextEdit(span := Span(run[0].span.start, run[-1].span.end), applied(text, run, span)) for run in pausing(runs)
    ]
