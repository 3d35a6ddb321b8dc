"""What to say about a directive, a variable or an op's name in a pattern."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.analysis.engine import Engine
from mlirls.ide.checks.places import check_at, touches
from mlirls.ide.checks.variables import definitions, variable_at
from mlirls.ide.hover import Hover
from mlirls.ide.hover.ops import Describe, link, prose
from mlirls.ide.markup import Code, Paragraph, Piece, code
from mlirls.ide.navigation.references import Reference
from mlirls.ide.syntax_lines import op_line
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Span
from mlirls.lit.directives import Directive, Kind
from mlirls.lit.model import LitTest
from mlirls.text.buffer import TextBuffer

MEANINGS = {
    Kind.PLAIN: "matches anywhere after the last match",
    Kind.LABEL: "matches first, and bounds the checks on each side of it",
    Kind.NEXT: "matches on the line after the last match",
    Kind.SAME: "matches on the rest of the last match's line",
    Kind.DAG: "matches in any order with the -DAG checks next to it",
    Kind.NOT: "must not match between the matches around it",
    Kind.EMPTY: "matches if the line after the last match is empty",
    Kind.COUNT: "matches that many times, one after another",
}
_dotted_names = re.compile(r"(?<![\w.#!%@])[a-z_]\w*+\.[\w.]*\w", re.ASCII).finditer
_MOST_SHOWN = 5


def hover(test: LitTest, buffer: TextBuffer, engine: Engine, offset: int, describe: Describe) -> Hover | None:
    if variable := variable_at(test, offset):
        return Hover(list(_about_variable(test, buffer, variable)), variable.span)
    if found := op_at(test, engine, offset):
        span, op = found
        return Hover([Code(op_line(engine, op)), *prose(op, describe), *link(op)], span)
    check = check_at(test, offset)
    if check and touches(head := check.directive.head.shifted(check.start), offset):
        return Hover(list(_about_directive(test, buffer, check.directive)), head)
    return None


def ops_in(directive: Directive, engine: Engine) -> Iterator[tuple[Span, OpDef]]:
    for text in directive.pattern.texts:
        for found in _dotted_names(directive.line, *text):
            if definition := engine.catalog.op(found[0]):
                yield Span(*found.span()), definition


def op_at(test: LitTest, engine: Engine, offset: int) -> tuple[Span, OpDef] | None:
    check = check_at(test, offset)
    found = ((span.shifted(check.start), op) for span, op in ops_in(check.directive, engine)) if check else ()
    return next((each for each in found if touches(each[0], offset)), None)


def _about_variable(test: LitTest, buffer: TextBuffer, variable: Reference) -> Iterator[Piece]:
    name, places = code(test.text[slice(*variable.span)]), definitions(test, variable)
    if not places:
        yield Paragraph(f"No directive before this one defines {name}.")
    for place in places[:_MOST_SHOWN]:
        line = buffer.line_of(place.start)
        yield Paragraph(f"FileCheck variable {name}, defined on line {line + 1}:")
        yield Code(buffer.line(line).strip())


def about_values(values: list[str]) -> Iterator[Piece]:
    """What a variable held when the test was run."""
    if values:
        shown = (code(each, 300) if each else "nothing" for each in values[:_MOST_SHOWN])
        yield Paragraph(f"In the last run, it matched {' and '.join(shown)}.")


def _about_directive(test: LitTest, buffer: TextBuffer, directive: Directive) -> Iterator[Piece]:
    literally = ", with no regexes or variables" * directive.is_literal
    yield Paragraph(f"{code(directive.name)} {MEANINGS[directive.kind]}{literally}.")
    reading = [call.command for call in test.calls if directive.prefix in call.prefixes.checks]
    runs = [run for run in test.script.runs if any(each in reading for each in run.commands)]
    for run in runs[:_MOST_SHOWN]:
        yield Paragraph(f"Read by line {buffer.line_of(run.span.start) + 1}: {code(run.text, 200)}")
