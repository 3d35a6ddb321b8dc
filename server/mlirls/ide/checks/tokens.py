"""Semantic tokens of the directives that a RUN line reads, whatever their prefix."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from mlirls.analysis.engine import Engine
from mlirls.ide.checks.hover import ops_in
from mlirls.ide.checks.places import checks_in
from mlirls.ide.semantic_tokens import SemanticToken
from mlirls.ir.problems import Span
from mlirls.lit.model import LitTest


def semantic_tokens(test: LitTest, engine: Engine, within: Span) -> Iterator[SemanticToken]:
    lines = range(max(0, bisect_right(test.starts, within.start) - 1), bisect_left(test.starts, within.end))
    for start, directive in checks_in(test, lines):
        # Outside a comment, the IR's own tokens are there.
        if directive.line.find("//", 0, directive.head.start) < 0:
            continue
        pattern = directive.pattern
        found = [
            SemanticToken(directive.head, "macro"),
            *(SemanticToken(each.span, "variable", each.is_definition) for each in pattern.variables),
            *(SemanticToken(span, "regexp") for span in pattern.regexes if span.start < span.end),
            *(SemanticToken(span, "method") for span, _ in ops_in(directive, engine)),
        ]
        for token in sorted(each._replace(span=each.span.shifted(start)) for each in found):
            if within.start < token.span.end and token.span.start < within.end:
                yield token
