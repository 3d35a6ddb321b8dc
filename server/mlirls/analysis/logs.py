"""What a log holds besides IR: a tool's messages around a pass dump, and the timestamps of a CI system."""

from __future__ import annotations

import re

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.ir.problems import Code, Span

_KINDS = ("error", "warning", "note", "remark")
_REST = r"[^\r\n]*+"
_NEXT = r"\r?\n"
_messages = re.compile(
    rf"""^\ufeff?(?:(?![ \t])(?:[^"/\r\n]|/(?!/)){{1,1000}}?:\d++:[ ]|loc\([^\r\n]{{1,1000}}?\):[ ])?
    (?:{"|".join(_KINDS)}):[ ]{_REST}
    (?:(?:(?<=operation:)|(?<=operation:[ ])){_NEXT}{_REST})?                    # the op that a note shows
    (?:(?<=\{{)(?:{_NEXT}(?:[ ^]{_REST}|\}}{_REST}(?<=\{{)))*+{_NEXT}\}}{_REST})?  # its regions
    (?:{_NEXT}{_REST}{_NEXT}[ \t~]*+\^[ ~]*+(?![^\r\n]))?                        # the quoted line and its caret""",
    re.VERBOSE | re.MULTILINE,
).sub
_printed = re.compile(r"[^\r\n]").sub
_TIME = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d++)?(?:Z|[+-]\d\d:?\d\d)?"
_timestamps = re.compile(rf"(?m)^\ufeff?+((?:{_TIME}|\[{_TIME}\]) ?)[^\r\n]*+").finditer


def without_messages(text: str) -> str:
    """With spaces in their place, so that every offset stays."""
    if not any(f"{kind}: " in text for kind in _KINDS):
        return text
    return _messages(lambda message: _printed(" ", message[0]), text)


def with_timestamps_explained(text: str, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """One error takes the place of all that the lines with a timestamp get."""
    lines = list(_timestamps(text)) if any(each.code is Code.SYNTAX for each in diagnostics) else []
    if not lines:
        return diagnostics
    first, last = lines[0].start(), lines[-1].end()
    others = [each for each in diagnostics if each.span.end < first or each.span.start > last]
    if len(others) == len(diagnostics):
        return diagnostics
    message = "expected operation name in quotes, but found a timestamp, as a log has on each line"
    fix = QuickFix("Remove the timestamps", tuple(TextEdit(Span(*line.span(1)), "") for line in lines))
    return [*others, Diagnostic(Span(*lines[0].span(1)), Code.SYNTAX, message, fixes=(fix,))]
