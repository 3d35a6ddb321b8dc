"""The directive that FileCheck finds on a line, under the prefixes of one call. Places count from the line's start."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from mlirls.analysis.diagnostics import QuickFix, TextEdit
from mlirls.ir.problems import Span
from mlirls.lit.calls import Prefixes
from mlirls.lit.patterns import Flaw, Pattern, read_pattern


class Kind(StrEnum):
    """By its suffix."""

    PLAIN = ""
    NEXT = "NEXT"
    SAME = "SAME"
    EMPTY = "EMPTY"
    NOT = "NOT"
    DAG = "DAG"
    LABEL = "LABEL"
    COUNT = "COUNT"


_COLON = r"(?:\{\s*LITERAL\s*(?:,\s*LITERAL\s*)*\})?:"
_suffix = re.compile(
    rf"""(?:(?P<dash>[-_])(?:(?P<kind>NEXT|SAME|EMPTY|NOT|DAG|LABEL)|COUNT-(?P<count>0*[1-9][0-9]{{0,8}})))?{_COLON}
    |[-_](?P<bad_not>(?:DAG|NEXT|SAME|EMPTY)-NOT|NOT-(?:DAG|NEXT|SAME|EMPTY)):
    |[-_](?P<bad_count>COUNT-)(?![1-9][0-9]*\{{)[\w-]*:?""",
    re.VERBOSE,
).match
_op_name = re.compile(r"""(?:(?:%|\[\[|\{\{)[^=]*+= *+)?"?([a-z_]\w*+\.[\w.]*\w)(?![\w.]| *=)""", re.ASCII).match


@dataclass(frozen=True, eq=False, slots=True)
class Directive:
    line: str
    prefix: str
    kind: Kind
    head: Span
    """From the prefix to the colon, with it."""
    pattern: Pattern
    count: int = 1
    is_literal: bool = False
    flaw: Flaw | None = None
    """Why FileCheck refuses it, wherever it stands."""

    @property
    def name(self) -> str:
        return self.line[slice(*self.head)].removesuffix(":")

    @property
    def text(self) -> str:
        """Of its pattern."""
        return self.line[slice(*self.pattern.span)]

    @property
    def op_name(self) -> Span | None:
        """Where its pattern has a dotted name in the place of an op's: first, or after the results."""
        found = _op_name(self.line, *self.pattern.span)
        span = found and Span(*found.span(1))
        return (
            span
            if span and any(each.start <= span.start and span.end <= each.end for each in self.pattern.texts)
            else None
        )


def read_directive(line: str, prefixes: Prefixes) -> Directive | None:
    for found in _finder(prefixes).finditer(line):
        if found[0] in prefixes.comments:
            if line.startswith(":", found.end()):
                break
        elif _suffix(line, found.end()):
            return _directive(line, *found.span())
    return None


@lru_cache(maxsize=64)
def _finder(prefixes: Prefixes) -> re.Pattern[str]:
    longest_first = sorted(prefixes.checks | prefixes.comments, key=len, reverse=True)
    return re.compile(rf"(?<![A-Za-z0-9_-])(?:{'|'.join(map(re.escape, longest_first))})")


@lru_cache(maxsize=1 << 14)
def _directive(line: str, start: int, end: int) -> Directive:
    suffix, prefix = _suffix(line, end), line[start:end]
    assert suffix
    head, rest = Span(start, suffix.end()), line[suffix.end() :]
    first = len(line) - len(rest.lstrip(" \t"))
    is_literal = "LITERAL" in suffix[0]
    pattern = read_pattern(line, Span(first, max(first, len(line.rstrip(" \t")))), is_literal)
    kind = Kind.COUNT if suffix["count"] or suffix["bad_count"] else Kind(suffix["kind"] or "")
    flaw = _flaw_of_head(suffix, prefix, head) or _flaw_of_body(kind, prefix, head, pattern)
    return Directive(line, prefix, kind, head, pattern, int(suffix["count"] or 1), is_literal, flaw)


def _flaw_of_head(suffix: re.Match[str], prefix: str, head: Span) -> Flaw | None:
    if suffix["dash"] == "_":
        fix = QuickFix("Change '_' to '-'", (TextEdit(Span(*suffix.span("dash")), "-"),))
        return Flaw(head, f"misspelled directive '{prefix}{suffix[0]}'", (fix,))
    if suffix["bad_not"]:
        fix = QuickFix(f"Change to '{prefix}-NOT'", (TextEdit(Span(*suffix.span("bad_not")), "NOT"),))
        return Flaw(head, f"unsupported -NOT combo on prefix '{prefix}'", (fix,))
    if suffix["bad_count"]:
        lacks_colon = re.fullmatch(r"-COUNT-[1-9][0-9]*", suffix[0])
        fixes = (QuickFix("Add the colon", (TextEdit(Span(head.end, head.end), ":"),)),) if lacks_colon else ()
        return Flaw(head, f"invalid count in -COUNT specification on prefix '{prefix}'", fixes)
    return None


def _flaw_of_body(kind: Kind, prefix: str, head: Span, pattern: Pattern) -> Flaw | None:
    is_empty = pattern.span.start == pattern.span.end
    if kind is Kind.EMPTY:
        message = f"found non-empty check string for empty check with prefix '{prefix}:'"
        return None if is_empty else Flaw(pattern.span, message, (with_suffix(prefix, head, Kind.NEXT),))
    if is_empty:
        return Flaw(head, f"found empty check string with prefix '{prefix}:'", (with_suffix(prefix, head, Kind.EMPTY),))
    if kind is Kind.LABEL and pattern.substitutes and not pattern.flaw:
        place = pattern.variables[0].block if pattern.variables else pattern.span
        message = f"found '{prefix}-LABEL:' with variable definition or use"
        return Flaw(place, message, (with_suffix(prefix, head, Kind.PLAIN),))
    return pattern.flaw


def with_suffix(prefix: str, head: Span, kind: Kind) -> QuickFix:
    name = f"{prefix}-{kind}" if kind else prefix
    return QuickFix(f"Change to '{name}'", (TextEdit(head, f"{name}:"),))
