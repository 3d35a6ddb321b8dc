"""Errors: a use of a variable that nothing has defined by then."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, Related, TextEdit
from mlirls.ir.problems import Code, Span
from mlirls.lit.bindings import Mention, Scope
from mlirls.lit.calls import FileCheckCall, Prefixes
from mlirls.lit.directives import Kind
from mlirls.lit.model import LitTest
from mlirls.lit.pages import Page
from mlirls.lit.patterns import Variable
from mlirls.support.spelling import did_you_mean, nearest

_MOST_EXPLAINED = 20
_MOST_PAGES_SEARCHED = 3


class _Use(NamedTuple):
    line: int
    variable: Variable
    follows_a_label: bool
    is_negative: bool


class _Flow(NamedTuple):
    """What a page needs from those above it, and what it leaves for those below."""

    uses: list[_Use]
    defined: frozenset[str]
    has_a_label: bool
    """One that ends variables."""


def undefined_variables(test: LitTest, call: FileCheckCall) -> Iterator[Diagnostic]:
    if not call.is_understood:
        return
    is_scoped, count = test.has_switch(call, "enable-var-scope"), 0
    above = set(Scope((each.text for each in call.definitions), is_scoped).defined)
    flows = test.facts(_flow, call.prefixes, is_scoped)
    last = max((number for number, flow in enumerate(flows) if flow.uses), default=-1)
    for number, flow in enumerate(flows[: last + 1]):
        for use in flow.uses:
            key, line = use.variable.key, test.page_starts[number] + use.line
            if key in above and ("$" in key or not use.follows_a_label):
                continue
            if not (use.is_negative and _is_defined_by_the_next_match(test, call.prefixes, line, key)):
                count += 1
                yield _undefined(test, call, Mention(line, use.variable), is_scoped, count <= _MOST_EXPLAINED)
        if flow.has_a_label:
            above = {key for key in above if "$" in key}
        above |= flow.defined


def _flow(page: Page, prefixes: Prefixes, is_scoped: bool) -> _Flow:
    scope, uses, has_a_label = Scope((), is_scoped), list[_Use](), False
    for line, directive in enumerate(page.directives(prefixes)):
        if directive is None:
            continue
        has_a_label |= is_scoped and directive.kind is Kind.LABEL
        for variable, _, is_defined in scope.read(line, directive.kind, directive.pattern.variables):
            if not is_defined and not directive.flaw:
                uses.append(_Use(line, variable, has_a_label, directive.kind is Kind.NOT))
    return _Flow(uses, frozenset(scope.defined), has_a_label)


def _is_defined_by_the_next_match(test: LitTest, prefixes: Prefixes, line: int, key: str) -> bool:
    """A `-NOT` is tried only after that: one directive, or a group of `-DAG`s."""
    is_in_a_group = False
    for directive in filter(None, islice(test.directives(prefixes), line, None)):
        if directive.kind is Kind.LABEL or (is_in_a_group and directive.kind is not Kind.DAG):
            break
        if directive.kind is Kind.NOT:
            continue
        if any(each.is_definition and each.key == key for each in directive.pattern.variables):
            return True
        if not (is_in_a_group := directive.kind is Kind.DAG):
            break
    return False


def _definitions(page: Page, prefixes: Prefixes) -> list[Mention]:
    directives = [
        (line, each) for line, each in enumerate(page.directives(prefixes)) if each and each.kind is not Kind.NOT
    ]
    return [
        Mention(line, each)
        for line, directive in directives
        for each in directive.pattern.variables
        if each.is_definition
    ]


def _undefined(test: LitTest, call: FileCheckCall, use: Mention, is_scoped: bool, is_explained: bool) -> Diagnostic:
    variable = use.variable
    span, nearby = variable.span.shifted(test.starts[use.line]), dict[str, Span]()
    last = test.page_of(use.line)
    for number in range(max(0, last + 1 - _MOST_PAGES_SEARCHED), last + 1) if is_explained else ():
        for line, each in test.pages[number].fact(_definitions, call.prefixes):
            if each.is_numeric == variable.is_numeric and (at := test.page_starts[number] + line) < use.line:
                nearby[each.name] = each.span.shifted(test.starts[at])
    message, related, meant = f"undefined variable: {variable.name}", list[Related](), None
    if is_scoped and variable.name in nearby:
        message += "; with --enable-var-scope, a label ends each variable whose name does not start with '$'"
        related.append(Related(nearby[variable.name], "defined before a label"))
    elif meant := nearest(variable.name, nearby):
        message += did_you_mean(meant)
    fixes = [QuickFix(f"Change to '{meant}'", (TextEdit(span, meant),))] if meant else []
    if not variable.is_numeric:
        fixes.append(QuickFix("Define it here", (TextEdit(Span(span.end, span.end), ":.+"),)))
    return Diagnostic(span, Code.UNDEFINED_CHECK_VARIABLE, message, fixes=tuple(fixes), related=tuple(related))
