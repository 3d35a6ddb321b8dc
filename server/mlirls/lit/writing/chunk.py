"""One chunk of a test with one FileCheck call: what adding and mending both work on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mlirls.lit.calls import FileCheckCall
from mlirls.lit.directives import Kind
from mlirls.lit.writing.draft import Draft, Entry, Row
from mlirls.lit.writing.naming import Binding, Names
from mlirls.lit.writing.printed import Printed, code_of, head_of
from mlirls.lit.writing.wording import Wording
from mlirls.syntax.tokens import SUFFIX_ID

_arguments = re.compile(rf"%({SUFFIX_ID}) *:").findall
_MOST_ROWS_OF_A_SIGNATURE = 100


class Place(NamedTuple):
    """Of a match in the output."""

    line: int
    end: int | None
    """The column. FileCheck does not give it on a line that is not ASCII."""


@dataclass
class Remarks:
    """What `FileCheck -v` says, by the line of the directive."""

    failures: dict[int, str] = field(default_factory=dict)
    matches: dict[int, Place] = field(default_factory=dict)
    """For a `-NOT` that fails, what it found."""
    values: dict[tuple[int, str], str] = field(default_factory=dict)
    """Of each variable."""


class Judged:
    """Directives, with what FileCheck said of them."""

    def __init__(self, entries: list[Entry], remarks: Remarks) -> None:
        self.entries, self.remarks = entries, remarks
        self.places = {at: place for at, place in remarks.matches.items() if at not in remarks.failures}
        """Of those that were found where they should be, by their rows."""

    def matched(self) -> list[tuple[Entry, Place]]:
        return [(each, self.places[each.at]) for each in self.entries if each.at in self.places]


class Trial(NamedTuple):
    """A FileCheck call of the test, with what the RUN line gives it."""

    call: FileCheckCall
    output: str
    filecheck: Callable[[str, str, bool], Remarks]
    """Takes directives, an output, and whether they are only a part of the test."""


class Function(NamedTuple):
    """Of the test's input."""

    row: Row
    symbol: str
    arguments: list[str]


@dataclass
class Chunk:
    draft: Draft
    trial: Trial
    output: str
    prefixes: frozenset[str]
    """Of all the test's calls."""
    is_scoped: bool
    """Whether a label ends the variables."""
    _judged: tuple[str, Judged] | None = None

    @cached_property
    def printed(self) -> Printed:
        return Printed(self.output, "strict-whitespace" in self.trial.call.switches)

    @cached_property
    def functions(self) -> list[Function]:
        return list(_functions(self.draft.original))

    def entries(self) -> list[Entry]:
        return self.draft.entries(self.trial.call.prefixes)

    @cached_property
    def _locations(self) -> str:
        return "\n".join(code_of(row.text) for row in self.draft.original if "loc" in row.text)

    def judged(self) -> Judged:
        """The chunk's directives alone, against its own output."""
        text = self.draft.alone()
        if self._judged is None or self._judged[0] != text:
            entries = self.entries()
            self._judged = (
                text,
                Judged(entries, self.trial.filecheck(text, self.output, True) if entries else Remarks()),
            )
        return self._judged[1]

    @property
    def passes(self) -> bool:
        return not self.judged().remarks.failures

    def wording(self, judged: Judged, at: int) -> Wording:
        """For directives that will stand before this row. The rows above it must be as they were judged."""
        label = max((each.at for each in judged.entries if each.kind is Kind.LABEL and each.at < at), default=-1)
        names = Names(_names_to_avoid(self.entries(), label))
        definitions = {
            variable.name: (entry, variable)
            for entry in judged.entries
            if entry.at < at and entry.at in judged.places
            for variable in entry.directive.pattern.variables
            if variable.is_definition and (entry.at > label or variable.name[0] == "$" or not self.is_scoped)
        }
        for name, (entry, variable) in definitions.items():
            line, sigil = (
                self.printed.lines[judged.places[entry.at].line],
                entry.directive.line[variable.block.start - 1],
            )
            value = "" if variable.is_numeric else judged.remarks.values.get((entry.at, name), "")
            for start, end, subject in line.mentions:
                if line.text[start:end] in (value, sigil + value):
                    names.bound[subject] = Binding(name, line.text[start:end] == value)
        arguments = {each.symbol: each.arguments for each in reversed(self.functions)}
        return Wording(self.printed, self._locations, self.prefixes, arguments, names)

    def place_for_alias(self, judged: Judged, line: int, latest: int) -> int:
        """The row before which a check of an alias's definition is met in its turn."""
        later = (
            each.at
            for each, place in judged.matched()
            if place.line > line and not (each.kind is Kind.DAG and self.printed.is_alias(place.line))
        )
        return min(next(later, latest), latest)


def _names_to_avoid(entries: Sequence[Entry], label: int) -> Iterator[str]:
    """Those of the label's own directives, and those that a later label's use without defining them."""
    defined: set[str] | None = None
    for at, directive in entries:
        if at > label and directive.kind is Kind.LABEL:
            defined = set()
        for name, _, is_definition, *_ in directive.pattern.variables:
            if name[0] == "$" or (at > label if defined is None else not is_definition and name not in defined):
                yield name
            elif defined is not None:
                defined.add(name)


def _functions(rows: Sequence[Row]) -> Iterator[Function]:
    codes = [code_of(row.text) for row in rows]
    for at, code in enumerate(codes):
        if head := head_of(code):
            signature = ""
            for each in codes[at : at + _MOST_ROWS_OF_A_SIGNATURE]:
                signature += each
                if signature.count("(") <= signature.count(")"):
                    break
            yield Function(rows[at], head.symbol, _arguments(signature))
