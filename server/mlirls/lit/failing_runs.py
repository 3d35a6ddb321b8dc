"""`RUN: not mlir-opt %s 2>&1 | FileCheck %s` expects an error, and its checks say which."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlirls.analysis.diagnostics import Diagnostic, Related
from mlirls.ir.problems import Code, Severity
from mlirls.lit.directives import Directive, Kind
from mlirls.lit.model import Check, LitTest

_MOST_ERRORS = 200


def apply(test: LitTest, diagnostics: list[Diagnostic], chunk_starts: Sequence[int]) -> list[Diagnostic]:
    errors = [each for each in diagnostics if each.severity is Severity.ERROR and each.code is not Code.OPT_FAILURE]
    failing = [each for each in test.script.commands if each.is_negated and each.is_opt and each.reads_the_test]
    if not errors or not failing:
        return diagnostics
    checks = [each for each in _checks_of_failures(test) if each.directive.kind is not Kind.NOT]
    settled: dict[int, Diagnostic] = {}
    for error in errors[:_MOST_ERRORS]:
        chunk = bisect_right(chunk_starts, error.span.start)
        # Many tests keep all their checks at the top.
        near = [each for each in checks if bisect_right(chunk_starts, each.start) == chunk] or checks
        settled[id(error)] = _settled(error, near)
    return [settled.get(id(each), each) for each in diagnostics]


def _checks_of_failures(test: LitTest) -> Iterator[Check]:
    """The log may be piped to FileCheck, or reach it through a file."""
    passing = [
        command
        for run in test.script.runs
        if any(each.is_opt for each in run.commands) and not any(each.is_negated for each in run.commands)
        for command in run.commands
    ]
    for prefixes in {call.prefixes for call in test.calls if call.command not in passing}:
        yield from test.checks(prefixes)


def _settled(error: Diagnostic, checks: list[Check]) -> Diagnostic:
    met = next((each for each in checks if _says(error.message, each.directive)), None)
    if met or not checks:
        related = (*error.related, *([Related(met.span, "expected here")] if met else ()))
        return replace(error, severity=Severity.HINT, message=f"as expected: {error.message}", related=related)
    message = f"{error.message} (the RUN line expects an error, but no check has these words)"
    return replace(error, severity=Severity.WARNING, message=message)


def _says(message: str, directive: Directive) -> bool:
    """By the fixed text after the place and the severity, which our message lacks."""
    before, error, _ = directive.text.partition("error:")
    first = directive.pattern.span.start + len(before + error) * bool(error)
    texts = [directive.line[max(start, first) : end] for start, end in directive.pattern.texts if end > first]
    pieces, at = [" ".join(each.split()) for each in texts], 0
    if pieces == ["error"]:
        return True
    for piece in pieces:
        if (at := message.find(piece, at)) < 0:
            return False
        at += len(piece)
    return bool(error or re.search(r"\w\w", "".join(pieces)))
