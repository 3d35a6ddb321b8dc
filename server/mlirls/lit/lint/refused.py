"""Errors: what FileCheck refuses to read, and what fails whatever the output is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from itertools import compress
from typing import NamedTuple

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, Related, TextEdit
from mlirls.ir.problems import Code, Span
from mlirls.lit.bindings import Mention, Scope, in_matching_order
from mlirls.lit.calls import FileCheckCall, Prefixes
from mlirls.lit.directives import Directive, Kind, with_suffix
from mlirls.lit.model import ByLine, LitTest
from mlirls.lit.patterns import Flaw
from mlirls.lit.shell import Traced
from mlirls.support.spelling import did_you_mean, nearest

_NEEDS_A_MATCH_BEFORE = (Kind.NEXT, Kind.SAME, Kind.EMPTY)
_MOST_SUGGESTIONS = 20
_is_prefix = re.compile(r"[A-Za-z0-9_-]+").fullmatch


class _Undefined(NamedTuple):
    line: int
    ordinal: int
    """Among the variables of its line, whose places may change while it stays undefined."""
    meant: str | None
    out_of_scope: int | None
    """The line of a definition that a label has ended."""


class Refusals:
    """Of the directives under some prefixes. What spans lines is worked out again only if an edit changes a shape."""

    def __init__(self, test: LitTest, prefixes: Prefixes, predefined: frozenset[str], ends_at_labels: bool) -> None:
        self._test = test
        self._prefixes = prefixes
        self._scoping = predefined, ends_at_labels
        self._shape_of = ByLine(lambda line: _shape(test.reader(prefixes)[line]))
        self._shapes: list[object] | None = None
        self._flawed: list[int] = []
        self._undefined: list[_Undefined] = []
        self._too_early: list[int] = []
        self.prefixes_in_use: set[str] = set()

    def diagnostics(self, call: FileCheckCall) -> Iterator[Diagnostic]:
        test = self._test
        if (shapes := self._shape_of.of_all(test.lines)) != self._shapes:
            self._shapes = shapes
            self._survey(test.reader(self._prefixes).of_all(test.lines))
        for line in self._flawed:
            flaw = self._directive(line).flaw
            # The Python program of that name has regexes of its own.
            if flaw and not (flaw.is_in_a_regex and call.command.tool == "filecheck"):
                yield _placed(flaw, Code.INVALID_CHECK, test.starts[line])
        if call.is_understood:
            yield from map(self._needing_a_match, self._too_early)
            yield from map(self._undefined_variable, self._undefined)

    def _survey(self, directives: list[Directive | None]) -> None:
        present = list(compress(enumerate(directives), directives))
        self._flawed = [line for line, each in present if each and each.flaw]
        self.prefixes_in_use = {each.prefix for each in directives if each}
        first = next(((line, each) for line, each in present if each and each.kind not in (Kind.DAG, Kind.NOT)), None)
        self._too_early = [first[0]] if first and first[1].kind in _NEEDS_A_MATCH_BEFORE else []
        self._undefined = list(self._undefined_in(directives))

    def _undefined_in(self, directives: list[Directive | None]) -> Iterator[_Undefined]:
        scope, ever, count = Scope(*self._scoping), dict[str, Mention | None](), 0
        for line, directive in in_matching_order(directives):
            if directive.kind is Kind.LABEL and self._scoping[1]:
                ever |= scope.defined
            elif not directive.pattern.variables:
                continue
            for ordinal, (variable, _, is_defined) in enumerate(
                scope.read(line, directive.kind, directive.pattern.variables)
            ):
                if not is_defined and not directive.flaw:
                    ended, count = ever.get(variable.key), count + 1
                    meant = None if ended or count > _MOST_SUGGESTIONS else nearest(variable.key, scope.defined)
                    is_alike = meant and meant.startswith("#") == variable.is_numeric
                    yield _Undefined(
                        line, ordinal, meant.lstrip("#") if meant and is_alike else None, ended and ended.line
                    )

    def _directive(self, line: int) -> Directive:
        directive = self._test.reader(self._prefixes)[self._test.lines[line]]
        assert directive
        return directive

    def _needing_a_match(self, line: int) -> Diagnostic:
        directive = self._directive(line)
        message = f"found '{directive.name}' without previous '{directive.prefix}:' line"
        fixes = () if directive.kind is Kind.EMPTY else (with_suffix(directive.prefix, directive.head, Kind.PLAIN),)
        return _placed(Flaw(directive.head, message, fixes), Code.INVALID_CHECK, self._test.starts[line])

    def _undefined_variable(self, undefined: _Undefined) -> Diagnostic:
        line, ordinal, meant, ended = undefined
        variable, start = self._directive(line).pattern.variables[ordinal], self._test.starts[line]
        span = variable.span.shifted(start)
        message, related = f"undefined variable: {variable.name}{did_you_mean(meant)}", list[Related]()
        fixes = [QuickFix(f"Change to '{meant}'", (TextEdit(span, meant),))] if meant else []
        if not variable.is_numeric:
            fixes.append(QuickFix("Define it here", (TextEdit(Span(span.end, span.end), ":.+"),)))
        if ended is not None:
            message += "; with --enable-var-scope, a label ends each variable whose name does not start with '$'"
            found = (each for each in self._directive(ended).pattern.variables if each.key == variable.key)
            related.append(Related(next(found).span.shifted(self._test.starts[ended]), "defined before a label"))
        return Diagnostic(span, Code.UNDEFINED_CHECK_VARIABLE, message, fixes=tuple(fixes), related=tuple(related))


def _shape(directive: Directive | None) -> object:
    """All that other lines depend on."""
    if directive is None:
        return None
    variables = [(each.key, each.is_definition) for each in directive.pattern.variables]
    return directive.prefix, directive.kind, bool(directive.flaw), variables


def _placed(flaw: Flaw, code: Code, start: int) -> Diagnostic:
    return Diagnostic(flaw.span, code, flaw.message, fixes=flaw.fixes).shifted(start)


def of_flags(test: LitTest, call: FileCheckCall, in_use: Set[str]) -> Iterator[Diagnostic]:
    if not call.is_understood:
        return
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
