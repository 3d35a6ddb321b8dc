"""The `expected-error @+1 {{words}}` comments of `--verify-diagnostics`, and those that it would not read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.ir.problems import Code, Severity, Span
from mlirls.lit.model import LitTest
from mlirls.lit.pages import Page
from mlirls.lit.script import Script
from mlirls.lit.shell import Command
from mlirls.text.buffer import TextBuffer

_HEAD = r"expected-(error|warning|note|remark)(-re)?"
_PLACE = r"[+-]\d{1,9}|above|below|unknown"
_designator = re.compile(rf"{_HEAD} *(?:@({_PLACE}))? *\{{\{{").search
_attempt = re.compile(
    rf"(?P<head>{_HEAD})[ \t:]*+(?:@?[ \t]*+(?P<place>{_PLACE}|\d{{1,9}})[ \t:]*+)?(?P<open>\{{\{{?)(?P<rest>[^\r\n]*)"
).search
_is_unknown_substitution = re.compile(r"%(?![sStTp]\b)").match


@dataclass(frozen=True, eq=False, slots=True)
class Expectation:
    kind: str
    is_pattern: bool
    words: str
    span: Span
    words_span: Span
    line: int | None
    """The line it is about; `@unknown` has none."""
    place_span: Span
    """Between its kind and its `{{`."""


def verifying_commands(script: Script) -> list[Command]:
    return [each for each in script.commands if any("-verify-diagnostics" in word.text for word in each.arguments)]


def _stretches(test: LitTest) -> Iterator[Span]:
    """The lines that may have one."""
    for index in test.where(Page.having, "expected-"):
        yield Span(test.starts[index], test.starts[index] + len(test.lines[index]))


def expectations_in(test: LitTest, buffer: TextBuffer) -> Iterator[Expectation]:
    text = test.text
    by_line: dict[int, tuple[re.Match[str], int]] = {}
    for start, end in _stretches(test):
        if (found := _designator(text, start, end)) and (close := text.rfind("}}", found.end(), end)) >= 0:
            by_line[buffer.line_of(start)] = found, close
    # `@above` and `@below` skip the lines of other expectations.
    above: dict[int, int] = {}
    below: dict[int, int] = {}
    for line in by_line:
        above[line] = above.get(line - 1, line - 1)
    for line in reversed(by_line):
        below[line] = below.get(line + 1, line + 1)
    for line, (found, close) in by_line.items():
        named = {"above": above[line], "below": below[line], "unknown": None}
        target = named[found[3]] if found[3] in named else line + int(found[3] or 0)
        words, span = Span(found.end(), close), Span(found.start(), close + 2)
        place = Span(found.end(2 if found[2] else 1), found.end() - 2)
        yield Expectation(found[1], bool(found[2]), text[slice(*words)], span, words, target, place)


def unread_expectations(test: LitTest) -> Iterator[Diagnostic]:
    script, attempts = test.script, filter(None, (_attempt(test.text, *each) for each in _stretches(test)))
    if verifying_commands(script):
        yield from filter(None, map(_malformed, attempts))
    elif _is_plain(script) and (first := next(attempts, None)):
        message = "no RUN line has -verify-diagnostics, so this test's expectations are not checked"
        yield Diagnostic(Span(*first.span("head")), Code.EXPECTATION, message, Severity.WARNING)


def _is_plain(script: Script) -> bool:
    commands = script.commands
    words = (word.text for each in commands for word in each.arguments)
    are_known = all(each.is_opt or each.is_filecheck for each in commands)
    return bool(commands) and are_known and not any(map(_is_unknown_substitution, words))


def _malformed(attempt: re.Match[str]) -> Diagnostic | None:
    rest, head = attempt["rest"].rstrip(), attempt["head"]
    is_designator = (found := _designator(attempt[0])) and not found.start()
    if is_designator and rest.endswith("}}"):
        return None
    words, close, after = rest.rpartition("}}" if "}}" in rest else "}")
    end = attempt.start("rest") + len(rest)
    if is_designator and close == "}}":
        why = "text follows its '}}'"
        fix = QuickFix("Remove the text after '}}'", (TextEdit(Span(end - len(after), end), ""),))
    else:
        place = attempt["place"] or ""
        place = place and f" @{'+' * place.isdigit()}{place}"
        why = f"it is not written as '{head}{place} {{{{words}}}}'"
        new = f"{place} {{{{{words if close and not after else rest}}}}}"
        fix = QuickFix("Mend the expectation", (TextEdit(Span(attempt.end("head"), end), new),))
    message = f"-verify-diagnostics skips this expectation, since {why}"
    return Diagnostic(Span(attempt.start(), end), Code.EXPECTATION, message, Severity.WARNING, (fix,))
