"""`// mlirls: ignore[RULE, ...]` silences rules or codes on its line or, if it stands alone, on the next with code."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mlirls.analysis.diagnostics import Diagnostic
from mlirls.syntax.complaints import code_of_line
from mlirls.text.buffer import TextBuffer

MARK = "mlirls:"
_IGNORE = re.compile(rf"{MARK}[ \t]*ignore\[([^\]\r\n]*)\]")
_MOST_COMMENTS_BETWEEN = 20


def without_ignored(found: Sequence[Diagnostic], buffer: TextBuffer) -> list[Diagnostic]:
    """An op of several lines may have the comment where it starts, or where the squiggle does."""
    ignored: dict[int, set[str]] = {}

    def is_ignored(diagnostic: Diagnostic) -> bool:
        lines = {
            buffer.line_of(offset) for offset in (diagnostic.span.start, diagnostic.op_start) if offset is not None
        }
        ignored.update({line: _ignored_on(buffer, line) for line in lines - ignored.keys()})
        return any(not ignored[line].isdisjoint((diagnostic.rule, diagnostic.code)) for line in lines)

    return [each for each in found if not is_ignored(each)]


def _ignored_on(buffer: TextBuffer, line: int) -> set[str]:
    comments = [_parts(buffer, line)[1]]
    for above in range(line - 1, max(-1, line - _MOST_COMMENTS_BETWEEN), -1):
        code, comment = _parts(buffer, above)
        if code.strip(" \t\ufeff") or not comment:
            break
        comments.append(comment)
    return {name for names in _IGNORE.findall(" ".join(comments)) for name in re.findall(r"[\w-]+", names)}


def _parts(buffer: TextBuffer, line: int) -> tuple[str, str]:
    text = buffer.text[buffer.line_start(line) : buffer.line_end(line)]
    code = code_of_line(text)
    assert code
    return code[0], text[code.end() :]
