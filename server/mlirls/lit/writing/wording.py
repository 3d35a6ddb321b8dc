"""The directives that check a line of the output."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from mlirls.lit.directives import Kind
from mlirls.lit.writing.naming import Names, stem_for
from mlirls.lit.writing.printed import Line, Mention, Printed
from mlirls.syntax.tokens import STRING

_LONGEST_TEXT = 1000
_KEPT_OF_A_LONG_TEXT = 60
_DEEPEST_INDENT = 40
_NAME = "[a-zA-Z0-9_$.-]+"
_follows_results = re.compile(r"(?::[0-9]+)? = ").match
_LIT_WORDS = ("RUN", "DEFINE", "REQUIRES", "XFAIL", "UNSUPPORTED", "ALLOW_RETRIES")


class Check(NamedTuple):
    kind: Kind
    pattern: str
    depth: int

    def spelled(self, prefix: str, lead: str, column: int | None = None) -> str:
        """`column` is that of a pattern at depth 0."""
        start = f"{lead}{prefix}{'-' * bool(self.kind)}{self.kind}: "
        column = len(f"{lead}{prefix}-LABEL: ") if column is None else column
        return start.ljust(column + 2 * min(self.depth, _DEEPEST_INDENT)) + self.pattern


@dataclass
class Wording:
    printed: Printed
    source: str
    """The chunk of the test."""
    prefixes: frozenset[str]
    """All that any FileCheck call of the test looks for."""
    arguments: Mapping[str, list[str]]
    """Of each function of the input."""
    names: Names = field(default_factory=Names)
    lasting: set[Hashable] = field(default_factory=set)
    """What is mentioned on both sides of a label."""

    def __post_init__(self) -> None:
        words = "|".join(map(re.escape, sorted({*self.prefixes, *_LIT_WORDS})))
        # What FileCheck, lit or the tool itself would read as meant for them; and a place in a file.
        self._special = re.compile(
            rf"(?P<file>{STRING}):\d+:\d+(?: to \d*:\d+)?|(?P<brackets>[{{\[]*(?:\{{\{{|\[\[)[{{\[]*)"
            rf"|(?:{words})[\w{{}}-]*:|expected-|/(?=/ ?---)|END\.$"
        ).sub

    def checks(self, at: int, kind: Kind, start: int = 0, end: int | None = None) -> Iterator[Check]:
        """For a stretch of a line: one of this kind, and the `-SAME`s that it needs."""
        line = self.printed.lines[at]
        end = len(line.text) if end is None else end
        if kind is Kind.LABEL:
            self.names.pass_a_label()
        cuts = [] if kind is Kind.DAG else self._cuts(line, kind, start, end)
        for first, last in pairwise([start, *cuts, end]):
            if pattern := self._pattern(line, first, last).strip():
                if kind is Kind.DAG and self.printed.is_alias(at) and pattern[-1].isalnum():
                    pattern += "{{$}}"
                yield Check(kind, pattern, line.depth + 2 * (kind is Kind.SAME))
                kind = Kind.SAME

    def aliases_for(self, lines: Sequence[int], stretch: tuple[int, int] | None = None) -> list[int]:
        """The lines above these that define the aliases which they need, and which no variable holds."""
        found, waiting = set[int](), list(lines)
        while waiting:
            at = waiting.pop()
            for mention in self.printed.lines[at].mentions:
                if stretch and at not in found and mention.start not in range(*stretch):
                    continue
                definition = self.printed.aliases.get(mention.subject, at)
                if definition < at and definition not in found and mention.subject not in self.names.bound:
                    found.add(definition)
                    waiting.append(definition)
        return sorted(found.difference(lines))

    def _cuts(self, line: Line, kind: Kind, start: int, end: int) -> list[int]:
        """A label has no variable, and each argument has a line. Few variables can be used where they are defined."""
        cuts, defined, known = [start], set[Hashable](), set(self.names.bound)
        mentions = [each for each in line.mentions if start <= each.start < end]
        if kind is Kind.LABEL and line.head and mentions:
            cuts.append(line.head.end + line.text.startswith("(", line.head.end))
        for before, mention in zip([None, *mentions], mentions, strict=False):
            is_new = mention.subject not in known
            is_argument = is_new and line.head and line.text[mention.start] == "%"
            if before and (mention.subject in defined or is_argument):
                comma = line.text.rfind(", ", before.end, mention.start)
                cuts.append(comma + 1 if comma >= 0 else mention.start)
                defined = set()
            if is_new:
                defined.add(mention.subject)
                known.add(mention.subject)
        return cuts[1:]

    def _pattern(self, line: Line, start: int, end: int) -> str:
        mentions = [each for each in line.mentions if start <= each.start < end]
        stops = [*(each.start for each in mentions), end]
        pieces = [self._literal(line.text[start : stops[0]])]
        for mention, stop in zip(mentions, stops[1:], strict=True):
            following = line.text[mention.end : stop]
            pieces += [self._variable(line, mention, following), self._literal(following)]
        return "".join(pieces)

    def _variable(self, line: Line, mention: Mention, following: str) -> str:
        subject, regex = mention.subject, ""
        if (binding := self.names.bound.get(subject)) is None:
            arguments = self.arguments.get(line.head.symbol, []) if line.head else []
            stem = stem_for(line, mention, self.printed.makers.get(subject), arguments)
            binding = self.names.define(subject, stem, subject in self.lasting or subject in self.printed.aliases)
            regex = ":" + line.text[mention.start].replace("^", r"\^") * binding.has_the_sigil
            regex += _regex_for(line.text[mention.end :], following)
        return f"{line.text[mention.start] * (not binding.has_the_sigil)}[[{binding.name}{regex}]]"

    def _literal(self, text: str) -> str:
        if len(text) <= _LONGEST_TEXT:
            return self._special(self._escaped, text).replace("{{{", r"{{\{}}{{")
        start, end = text[:_KEPT_OF_A_LONG_TEXT].rstrip("{"), text[-_KEPT_OF_A_LONG_TEXT:]
        return f"{self._literal(start)}{{{{.*}}}}{self._literal(end)}"

    def _escaped(self, found: re.Match[str]) -> str:
        if found["file"]:
            place = found[0].removeprefix(found["file"])
            if found["file"] in self.source:
                return self._literal(found["file"]) + place
            return '{{"[^"]*":[0-9: to]+}}' if " to " in place else '{{"[^"]*":[0-9:]+}}'
        if found["brackets"]:
            return "{{" + re.escape(found[0]) + "}}"
        return found[0][:-1] + "{{" + found[0][-1].replace(".", r"\.") + "}}"


def _regex_for(rest: str, following: str) -> str:
    """`.*` is the usual one, but takes too much if the text that follows the name comes again."""
    if not rest or (_follows_results(following) and len(following) <= _LONGEST_TEXT and rest.count(following) == 1):
        return ".*"
    return f"[^{rest[0]}]+" if rest[0] in ":, )(>" else _NAME
