"""The pattern of a directive: fixed text, `{{regexes}}`, and the `[[blocks]]` that define and use variables.

All places count from the start of the directive's line.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from mlirls.analysis.diagnostics import QuickFix, TextEdit
from mlirls.ir.problems import Span
from mlirls.lit.numeric import BadExpression, read_numeric
from mlirls.lit.regexes import BadRegex, count_groups

NAME = r"\$?[A-Za-z_][A-Za-z0-9_]*+"
_opening = re.compile(r"\{\{|\[\[(?!\[)").search
_brackets = re.compile(r"\\.|[\[\]]").finditer
_name = re.compile(NAME).match
_is_line = re.compile(r"@LINE(?:[-+][0-9]+)?").fullmatch
_unclosed_regex = re.compile(r"[^}]*+(\}?)").match
_unclosed_block = re.compile(rf"#?{NAME}(?::(?:\[[^\]]*+\]|[^\s,\]])*+)?(\]?)").match
_MOST_BACKREFERENCES = 9


class Variable(NamedTuple):
    name: str
    span: Span
    """Of the name."""
    is_definition: bool
    is_numeric: bool
    block: Span
    """From `[[` to `]]`."""

    @property
    def key(self) -> str:
        """A numeric block cannot use a string variable, nor the other way round."""
        return f"#{self.name}" if self.is_numeric else self.name


class Flaw(NamedTuple):
    """Why FileCheck refuses a line."""

    span: Span
    message: str
    fixes: tuple[QuickFix, ...] = ()
    is_in_a_regex: bool = False


@dataclass(slots=True)
class Pattern:
    span: Span
    texts: list[Span] = field(default_factory=list)
    """The stretches that match themselves."""
    regexes: list[Span] = field(default_factory=list)
    """Inside `{{ }}`, and after the name in a definition."""
    variables: list[Variable] = field(default_factory=list)
    substitutes: bool = False
    """Whether it has a block that a label may not have."""
    flaw: Flaw | None = None
    """The first. What follows it is still read, so that one slip does not undefine other variables."""


def read_pattern(line: str, span: Span, is_literal: bool = False) -> Pattern:
    return Pattern(span, [span]) if is_literal else _Reader(line[: span.end], span).read()


class _Reader:
    def __init__(self, line: str, span: Span) -> None:
        self._line = line
        self._pattern = Pattern(span)
        self._groups = 0
        self._group_of: dict[str, int] = {}

    def read(self) -> Pattern:
        at, end = self._pattern.span
        while at < end:
            opening = _opening(self._line, at)
            start = opening.start() if opening else end
            if start > at:
                self._pattern.texts.append(Span(at, start))
            at = end if opening is None else self._regex(start) if opening[0] == "{{" else self._block(start)
        return self._pattern

    def _refuse(self, span: Span, message: str, *fixes: QuickFix, is_in_a_regex: bool = False) -> None:
        self._pattern.flaw = self._pattern.flaw or Flaw(span, message, fixes, is_in_a_regex)

    def _regex(self, start: int) -> int:
        close = self._line.find("}}", start)
        if close < 0:
            body = _unclosed_regex(self._line, start)
            assert body
            fix = QuickFix("Close it with '}}'", (TextEdit(Span(*body.span(1)), "}}"),))
            self._refuse(Span(*body.span()), "found start of regex string with no end '}}'", fix)
            return body.end()
        self._groups += self._line.find("|", start) >= 0
        self._add_regex(Span(start + 2, close), Span(start, close + 2))
        return close + 2

    def _add_regex(self, regex: Span, whole: Span) -> None:
        self._pattern.regexes.append(regex)
        try:
            self._groups += count_groups(self._line[slice(*regex)])
        except BadRegex as error:
            self._refuse(whole, f"invalid regex: {error}", is_in_a_regex=True)

    def _block(self, start: int) -> int:
        depth = 0
        for bracket in _brackets(self._line, start + 2):
            if bracket[0] == "]" and not depth:
                if not self._line.startswith("]]", bracket.start()):
                    return self._unclosed(start, 'missing closing "]" for regex variable')
                block = Span(start, bracket.start() + 2)
                (self._numeric if self._line.startswith("#", start + 2) else self._string)(block)
                return block.end
            depth += {"[": 1, "]": -1}.get(bracket[0], 0)
        return self._unclosed(start, "Invalid substitution block, no ]] found")

    def _unclosed(self, start: int, message: str) -> int:
        body, name = _unclosed_block(self._line, start + 2), _name(self._line, start + 2)
        if body is None:
            self._refuse(Span(start, start + 2), message, _escaping(start))
            return start + 2 if self._line.find("]", start) >= 0 else len(self._line)
        block = Span(start, body.end())
        self._refuse(block, message, QuickFix("Close it with ']]'", (TextEdit(Span(*body.span(1)), "]]"),)))
        if name and self._line.startswith(":", name.end()):
            self._pattern.variables.append(Variable(name[0], Span(*name.span()), True, False, block))
        return block.end if self._line.find("]", start) >= 0 else len(self._line)

    def _string(self, block: Span) -> None:
        start, end = block.start + 2, block.end - 2
        head, colon, _ = self._line[start:end].partition(":")
        name = _name(head)
        if not colon and _is_line(head):
            self._pattern.substitutes = True
        elif name is None or name[0] != head:
            self._refuse(
                block, _why_no_name(head, bool(name), bool(colon)), *([] if name else [_escaping(block.start)])
            )
        elif colon:
            self._groups = self._group_of[head] = self._groups + 1
            if start + len(head) + 1 < end:
                self._add_regex(Span(start + len(head) + 1, end), block)
        elif self._group_of.get(head, 0) > _MOST_BACKREFERENCES:
            self._refuse(block, f"Can't back-reference more than {_MOST_BACKREFERENCES} variables")
        if name and (colon or name[0] == head):
            self._pattern.substitutes = True
            self._pattern.variables.append(
                Variable(name[0], Span(start, start + name.end()), bool(colon), False, block)
            )

    def _numeric(self, block: Span) -> None:
        try:
            found = read_numeric(self._line, block.start + 3, block.end - 2)
        except BadExpression as error:
            return self._refuse(block, str(error))
        self._groups += bool(found.defines)
        self._pattern.substitutes |= found.has_expression
        variables = self._pattern.variables
        for span in found.uses:
            name = self._line[slice(*span)]
            if any(each.name == name and each.is_numeric and each.is_definition for each in variables):
                self._refuse(span, f"numeric variable '{name}' defined earlier in the same CHECK directive")
            variables.append(Variable(name, span, False, True, block))
        if found.defines:
            variables.append(Variable(self._line[slice(*found.defines)], found.defines, True, True, block))
        return None


def _why_no_name(written: str, starts_as_one: bool, is_definition: bool) -> str:
    if " " in written or "\t" in written:
        return "unexpected whitespace"
    if starts_as_one:
        return f"invalid name in string variable {'definition' if is_definition else 'use'}"
    return "invalid variable name" if written else "empty variable name"


def _escaping(start: int) -> QuickFix:
    return QuickFix("Match '[[' as text", (TextEdit(Span(start, start + 2), r"{{\[\[}}"),))
