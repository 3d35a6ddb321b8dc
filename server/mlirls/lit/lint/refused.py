"""Errors: directives and prefixes that FileCheck refuses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.ir.problems import Code, Span
from mlirls.lit.calls import FileCheckCall, Prefixes
from mlirls.lit.directives import Directive, Kind, with_suffix
from mlirls.lit.model import LitTest
from mlirls.lit.pages import Page
from mlirls.lit.patterns import Flaw
from mlirls.lit.shell import Traced

_NEEDS_A_MATCH_BEFORE = (Kind.NEXT, Kind.SAME, Kind.EMPTY)
_is_prefix = re.compile(r"[A-Za-z0-9_-]+").fullmatch


class _Survey(NamedTuple):
    flawed: list[tuple[int, Flaw]]
    prefixes: frozenset[str]
    first_match: tuple[int, Directive] | None


def refusals(test: LitTest, call: FileCheckCall) -> Iterator[Diagnostic]:
    surveys = list(zip(test.page_starts, test.facts(_survey, call.prefixes), strict=False))
    for first, survey in surveys:
        for line, flaw in survey.flawed:
            # The Python program of that name has regexes of its own.
            if not (flaw.is_in_a_regex and call.command.tool == "filecheck"):
                yield _placed(flaw, test.starts[first + line])
    if not call.is_understood:
        return
    first, (line, directive) = next(
        ((at, each.first_match) for at, each in surveys if each.first_match), (0, (0, None))
    )
    if directive and directive.kind in _NEEDS_A_MATCH_BEFORE:
        message = f"found '{directive.name}' without previous '{directive.prefix}:' line"
        fixes = () if directive.kind is Kind.EMPTY else (with_suffix(directive.prefix, directive.head, Kind.PLAIN),)
        yield _placed(Flaw(directive.head, message, fixes), test.starts[first + line])
    yield from _of_prefixes(test, call, frozenset().union(*(each.prefixes for _, each in surveys)))


def _survey(page: Page, prefixes: Prefixes) -> _Survey:
    present = [(line, each) for line, each in enumerate(page.directives(prefixes)) if each]
    return _Survey(
        [(line, each.flaw) for line, each in present if each.flaw],
        frozenset(each.prefix for _, each in present),
        next(((line, each) for line, each in present if each.kind not in (Kind.DAG, Kind.NOT)), None),
    )


def _placed(flaw: Flaw, start: int) -> Diagnostic:
    return Diagnostic(flaw.span, Code.INVALID_CHECK, flaw.message, fixes=flaw.fixes).shifted(start)


def _of_prefixes(test: LitTest, call: FileCheckCall, in_use: Set[str]) -> Iterator[Diagnostic]:
    seen = set(call.prefixes.comments)
    may_be_unused = bool(in_use) and test.has_switch(call, "allow-unused-prefixes")
    for prefix in call.named_prefixes:
        if not _is_prefix(prefix.text):
            message = "supplied check prefix must contain only alphanumeric characters, hyphens, and underscores"
            yield Diagnostic(prefix.span, Code.CHECK_PREFIX, f"{message}: '{prefix.text}'")
        elif prefix.text in seen:
            message = f"supplied check prefix must be unique among check and comment prefixes: '{prefix.text}'"
            yield Diagnostic(prefix.span, Code.CHECK_PREFIX, message, fixes=_removing(test.text, prefix))
        elif prefix.text not in in_use and not may_be_unused:
            yield _unused(test, prefix)
        seen.add(prefix.text)
    has_implicit_checks = any("-implicit-check-not" in word.text for word in call.command.arguments)
    if not call.named_prefixes and not in_use and not has_implicit_checks:
        yield Diagnostic(call.command.program.span, Code.CHECK_PREFIX, "no check strings found with prefix 'CHECK:'")


def _unused(test: LitTest, prefix: Traced) -> Diagnostic:
    return Diagnostic(
        prefix.span,
        Code.CHECK_PREFIX,
        f"no check strings found with prefix '{prefix.text}:'",
        fixes=_removing(test.text, prefix),
    )


def _removing(text: str, prefix: Traced) -> tuple[QuickFix, ...]:
    """Only from a list, since a call with no prefix left would read `CHECK`."""
    start, end = prefix.span
    span = Span(start - 1, end) if text[start - 1] == "," else Span(start, end + text.startswith(",", end))
    is_listed = span != prefix.span and text[start:end] == prefix.text
    return (QuickFix(f"Remove '{prefix.text}'", (TextEdit(span, ""),)),) if is_listed else ()
