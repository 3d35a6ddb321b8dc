"""What lit reads in a test: its commands, with `DEFINE` and `%if` worked out, and when it is run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from mlirls.ir.problems import Span
from mlirls.lit.calls import FileCheckCall, call_of
from mlirls.lit.shell import Command, Pipeline, Traced, pipelines

find_keyword = re.compile(r"(RUN|(?:RE)?DEFINE|REQUIRES|XFAIL|UNSUPPORTED):|(END)\.\s*+$").search
"""Lit finds one anywhere in a line, even at the end of a longer word."""
_definition = re.compile(r"(%\{[A-Za-z_][\w:-]*\})\s*=\s*").match
_substitutions = re.compile(r"%%|%\{[A-Za-z_][\w:-]*\}").finditer
_conditional = re.compile(r"%if ([^%]*+)%\{").search
_otherwise = re.compile(r"\s*%else\s*%\{").match
_braces = re.compile(r"%\{[A-Za-z_][\w:-]*\}|%\{|%\}").finditer
_LONGEST_COMMAND = 20_000
_MOST_VARIANTS = 16
_MOST_CONDITIONALS = 50
_DEEPEST_DEFINITION = 10


class Condition(NamedTuple):
    """A `REQUIRES`, `XFAIL` or `UNSUPPORTED` line."""

    keyword: str
    expressions: tuple[str, ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Run:
    """One RUN line with its continuations. One that has an `%if` gives a `Run` for each way through it."""

    span: Span
    """From the first `RUN:` to the end of the last line."""
    text: str
    """With the test's own definitions put in. Lit's substitutions, such as `%s` and `%t`, are left."""
    pipelines: tuple[Pipeline, ...]
    features: tuple[tuple[str, bool], ...] = ()
    """The conditions of its `%if`s, and whether each must hold."""
    is_complete: bool = True
    """It is not if its last line ends in a backslash, or if it is too long to read."""

    @property
    def commands(self) -> list[Command]:
        return [command for pipeline in self.pipelines for command in pipeline.commands]


@dataclass(frozen=True, slots=True)
class Script:
    runs: tuple[Run, ...] = ()
    conditions: tuple[Condition, ...] = ()
    calls: tuple[FileCheckCall, ...] = ()

    @property
    def commands(self) -> list[Command]:
        return [command for run in self.runs for command in run.commands]

    @property
    def is_disabled(self) -> bool:
        """Whether, on any machine, it is skipped or allowed to fail."""
        never = {"REQUIRES": {"false"}, "XFAIL": {"*", "true"}, "UNSUPPORTED": {"*", "true"}}
        return any(never[each.keyword].intersection(each.expressions) for each in self.conditions)


def read_script(lines: Iterable[tuple[int, str]]) -> Script:
    """From the lines that have a keyword, each with its offset."""
    runs: list[Run] = []
    conditions: list[Condition] = []
    definitions: dict[str, Traced] = {}
    for keyword, span, value, is_complete in _statements(lines):
        if keyword == "RUN":
            expanded = _expanded(value, definitions)
            is_complete &= len(expanded.text) < _LONGEST_COMMAND
            for line, features in islice(_variants(expanded), _MOST_VARIANTS):
                if line.text.strip() or not features:
                    runs.append(Run(span, line.text.strip(), pipelines(line), features, is_complete))
        elif not keyword.endswith("DEFINE"):
            conditions.append(Condition(keyword, tuple(each.strip() for each in value.text.split(",")), span))
        elif named := _definition(value.text):
            definitions[named[1]] = value.part(named.end())
    calls = (call_of(command) for run in runs for command in run.commands if command.is_filecheck)
    return Script(tuple(runs), tuple(conditions), tuple(calls))


def _statements(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[str, Span, Traced, bool]]:
    """Each keyword with its value, whose lines are joined, and whether that came to an end."""
    keyword, span, pieces = "", Span(0, 0), list[Traced]()
    for start, line in lines:
        found = find_keyword(line)
        if found is None or found[2]:
            break
        value = Traced.at(line[found.end() : found.end() + _LONGEST_COMMAND], start + found.end()).stripped()
        here = Span(start + found.start(), start + len(line.rstrip()))
        if found[1] != "RUN" and not found[1].endswith("DEFINE"):
            yield found[1], here, value, True
            continue
        if pieces and found[1] != keyword:
            yield keyword, span, Traced.joined(pieces), False
            pieces = []
        keyword, span = found[1], Span(span.start if pieces else here.start, here.end)
        if value.text.endswith("\\"):
            pieces.append(Traced(value.text[:-1] + " ", value.offsets))
        else:
            yield keyword, span, Traced.joined([*pieces, value]), True
            pieces = []
    if pieces:
        yield keyword, span, Traced.joined(pieces), False


def _expanded(line: Traced, definitions: dict[str, Traced]) -> Traced:
    for _ in range(_DEEPEST_DEFINITION):
        pieces, end, length = list[Traced](), 0, 0
        for found in _substitutions(line.text):
            if found[0] in definitions and length < _LONGEST_COMMAND:
                pieces += (line.part(end, found.start()), definitions[found[0]])
                end, length = found.end(), length + len(pieces[-1].text)
        if not pieces:
            break
        line = Traced.joined([*pieces, line.part(end)]).part(0, _LONGEST_COMMAND)
    return line


def _variants(
    line: Traced, features: tuple[tuple[str, bool], ...] = (), depth: int = 0
) -> Iterator[tuple[Traced, tuple[tuple[str, bool], ...]]]:
    found = _conditional(line.text) if depth < _MOST_CONDITIONALS else None
    if found is None or (close := _closing(line.text, found.end())) is None:
        yield line, features
        return
    branches, end = {True: line.part(found.end(), close), False: Traced()}, close + 2
    if (other := _otherwise(line.text, end)) and (close := _closing(line.text, other.end())) is not None:
        branches[False], end = line.part(other.end(), close), close + 2
    feature = found[1].strip()
    for holds, branch in branches.items():
        if (feature, not holds) not in features:
            chosen = Traced.joined([line.part(0, found.start()), branch, line.part(end)])
            yield from _variants(chosen, tuple(dict.fromkeys((*features, (feature, holds)))), depth + 1)


def _closing(text: str, start: int) -> int | None:
    depth = 1
    for brace in _braces(text, start):
        depth += {"%{": 1, "%}": -1}.get(brace[0], 0)
        if not depth:
            return brace.start()
    return None
