"""Definition, references and rename of FileCheck variables.

A line that several RUN lines read may mean another definition in each. All that are linked so are one variable.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from mlirls.analysis.diagnostics import TextEdit
from mlirls.ide.checks.places import check_at, readings, touches
from mlirls.ide.navigation.references import Reference
from mlirls.ide.navigation.rename import Refusal
from mlirls.ir.problems import Span
from mlirls.lit.bindings import Scope, in_matching_order
from mlirls.lit.model import LitTest
from mlirls.lit.patterns import NAME


def variable_at(test: LitTest, offset: int) -> Reference | None:
    """Anywhere in a block that has one variable, or on a name after `-D`."""
    if check := check_at(test, offset):
        at, variables = offset - check.start, check.directive.pattern.variables
        named = [each for each in variables if touches(each.span, at)]
        found = named or [each for each in variables if each.block.start <= at < each.block.end]
        return Reference(found[0].span.shifted(check.start), found[0].is_definition) if found else None
    spans = (name.span for call in test.script.calls for name in call.definitions)
    return next((Reference(span, True) for span in spans if touches(span, offset)), None)


def definitions(test: LitTest, variable: Reference) -> list[Span]:
    """The nearest first."""
    if variable.is_definition:
        return [variable.span]
    found = {definition for use, definition in _links(test, {_name(test, variable)}) if use == variable.span}
    return sorted(found, reverse=True)


def references(test: LitTest, variable: Reference) -> list[Reference]:
    links = list(_links(test, {_name(test, variable)}))
    linked: defaultdict[Span, list[Span]] = defaultdict(list)
    for use, definition in links:
        linked[use].append(definition)
        linked[definition].append(use)
    found, pending = {variable.span}, [variable.span]
    while pending:
        fresh = set(linked[pending.pop()]) - found
        found |= fresh
        pending += fresh
    defining = {definition for _, definition in links} | ({variable.span} if variable.is_definition else set())
    return [Reference(span, span in defining) for span in sorted(found)]


def prepare_rename(test: LitTest, variable: Reference) -> tuple[Span, str]:
    """A `$` makes a variable global, so it is no part of what is renamed."""
    name = _name(test, variable).removeprefix("$")
    return Span(variable.span.end - len(name), variable.span.end), name


def rename(test: LitTest, variable: Reference, wanted: str) -> list[TextEdit]:
    old, new = _name(test, variable), wanted.strip().removeprefix("$")
    if not re.fullmatch(NAME, new) or new.startswith("$"):
        raise Refusal(f"'{wanted}' is not a name: use letters, digits and '_', and start with no digit.")
    new = "$" * old.startswith("$") + new
    if new == old:
        return []
    spans = [each.span for each in references(test, variable)]
    if set(_links(test, {old, new})) != set(_links(test, {old, new}, dict.fromkeys(spans, new))):
        raise Refusal(f"'{new}' is already in use here.")
    if _is_of_the_other_kind(test, spans, new):
        raise Refusal(f"'{new}' is already in use, and a string and a numeric variable cannot share a name.")
    return [TextEdit(span, new) for span in spans]


def _name(test: LitTest, variable: Reference) -> str:
    return test.text[slice(*variable.span)]


def _is_of_the_other_kind(test: LitTest, spans: list[Span], name: str) -> bool:
    renamed = set(spans)
    kinds = {
        variable.is_numeric
        for reading in readings(test)
        for start, directive in test.checks(reading.prefixes)
        for variable in directive.pattern.variables
        if variable.name == name or variable.span.shifted(start) in renamed
    }
    return len(kinds) > 1


def _links(test: LitTest, names: set[str], renamed: dict[Span, str] | None = None) -> Iterator[tuple[Span, Span]]:
    """Each use of one of the names with its definition, in each reading; as they would be after a rename."""
    renamed = renamed or {}
    for reading in readings(test):
        given = {renamed.get(each.span, each.text): each.span for each in reading.definitions}
        scope = Scope(given, reading.ends_at_labels)
        for line, directive in in_matching_order(test.directives(reading.prefixes)):
            start = test.starts[line]
            variables = [each for each in directive.pattern.variables if each.name in names]
            if renamed:
                variables = [each._replace(name=renamed.get(each.span.shifted(start), each.name)) for each in variables]
            for variable, definition, is_defined in scope.read(line, directive.kind, variables):
                if is_defined and not variable.is_definition:
                    place = definition.variable.span.shifted(test.starts[definition.line]) if definition else None
                    yield variable.span.shifted(start), place or given[variable.name]
