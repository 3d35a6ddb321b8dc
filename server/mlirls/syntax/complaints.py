"""Turns a parser's errors into the problems of one op."""

from __future__ import annotations

import re

from mlirls.ir.problems import Fix, Problem, Severity, Span
from mlirls.syntax.errors import Kind, ParseError
from mlirls.syntax.placeholders import explained, placeholder_at
from mlirls.syntax.skimming import starts_line

_stray_dots = re.compile(r"\.\.?(?![\w.])").match
code_of_line = re.compile(r'(?:[^"/\r\n]++|"(?:[^"\\\r\n]++|\\.)*+"?|/(?!/))*+').match


def to_problem(error: ParseError, text: str, op: Span) -> Problem:
    """The problem lies within the op's own text, even if its parser ran on into the next op."""
    start, end = error.start, min(max(error.end, error.start + 1), op.end)
    fixes: tuple[Fix, ...] = ()
    message, meant = _as_mlir_words_it(error), error.meant
    if _stray_dots(text, start):
        message += "; or expected three consecutive dots for an ellipsis"
    if (placeholder := placeholder_at(text, start)) and placeholder.end() <= op.end:
        (start, end), message = placeholder.span(), f"{message}: {explained(placeholder[0])}"
    elif start >= op.end:
        end = end_of_previous_token(text, op.end, op.start)
        start, meant = end - 1, None
    elif error.replacement is not None:
        fixes = (Fix.replace(Span(start, error.end).shifted(-op.start), error.replacement),)
    elif start > op.start and Kind.MISSING in error.kind and starts_line(text, start):
        end = end_of_previous_token(text, start, op.start)
        start = end - 1
    at = Span(max(start, op.start), max(end, op.start + 1)).shifted(-op.start)
    return Problem(
        error.code,
        message,
        at,
        error.severity,
        fixes,
        rule=error.rule,
        meant=meant,
        is_beyond_mlir=Kind.BEYOND_MLIR in error.kind,
        is_after_a_token=Kind.NO_OP in error.kind,
    )


def _as_mlir_words_it(error: ParseError) -> str:
    """MLIR names the op in what that op's parser says, but not in what the parser that all ops share says."""
    is_shared = Kind.SHARED in error.kind or error.severity is not Severity.ERROR
    return f"custom op '{error.custom_op}' {error.message}" if error.custom_op and not is_shared else error.message


def end_of_previous_token(text: str, position: int, first: int) -> int:
    while position > first:
        line_start = max(first, text.rfind("\n", first, position - 1) + 1)
        line_start = max(line_start, text.rfind("\r", line_start, position - 1) + 1)
        code = code_of_line(text, line_start, position)
        if code and (written := code[0].rstrip(" \t\0\ufeff")):
            return line_start + len(written)
        position = line_start
    return first + 1
