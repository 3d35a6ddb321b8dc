"""Printed IR without what is only spelling: the names of values, blocks and aliases, comments and locations."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mlirls.syntax.tokens import BARE_ID, STRING, SUFFIX_ID, SYMBOL

_LONGEST_ALIAS = 20_000
_DEEPEST_INDENT = 100
_definitions = re.compile(rf"(?m)^[ \t]*+([#!]{SUFFIX_ID}) *+= *+([^\n]*+)")
_alias_uses = re.compile(rf"{STRING}|[#!]{SUFFIX_ID}").sub
_comments = re.compile(rf"({STRING})|[ \t]*+//[^\n]*+").sub
_location_tokens = re.compile(rf"{STRING}| ?(?<![\w.@%#!$])loc\(|[()]").finditer
_pretty_locations = re.compile(rf'({STRING})|(?:\n at)? (?:[^\s":]++:\d++:\d++|\[unknown\])').sub
_location_aliases = re.compile(r"(?m) loc\(#loc\d*+\)$").sub
_has_pretty_location = re.compile(r':(?<!":)\d++:\d').search
_pretty_lines = re.compile(r"\n(?! at )").split
_names = re.compile(rf"({STRING})|([%^]{SUFFIX_ID})")
_distinct_numbers = re.compile(r"\bdistinct\[\d++\]").sub
_results = re.compile(r"(?:%[^\s=,]++(?:, *+| *+= *+))*+").match
_is_clause = re.compile(r"(?:ins|outs|case|default|else|dimensions|permutation)\b").match
_op_name = re.compile(rf'"?({BARE_ID})').match
_symbol = re.compile(rf'sym_name = ({STRING})|^[\w.]++(?: [a-z_"]++)*+ ({SYMBOL})').search


@dataclass(eq=False)
class Source:
    """Printed IR, with the alias definitions that hold in it."""

    text: str
    definitions: str
    is_whole: bool = True
    first_line: int = 0
    """How many lines of its dump come before the text."""
    _expanded: dict[bool, dict[str, str]] = field(default_factory=dict)

    @staticmethod
    def of_file(text: str) -> Source:
        text = _without_comments(text.removeprefix("\ufeff").replace("\r\n", "\n"))
        return Source(_definitions.sub("", text), "\n".join(found[0] for found in _definitions.finditer(text)))

    def aliases(self, with_locations: bool) -> dict[str, str]:
        if with_locations not in self._expanded:
            values: dict[str, str] = {}
            for name, written in _definitions.findall(self.definitions):
                if name not in values and (with_locations or not written.startswith("loc(")):
                    value = _expand(_without_comments(written).strip(), values)
                    # Aliases of aliases can double in length at each step.
                    values[name] = value if len(value) <= _LONGEST_ALIAS else f"{name[0]}long_{_digest(value)}"
            self._expanded[with_locations] = values  # only now, since another thread may ask
        return self._expanded[with_locations]

    def spelled_out(self, text: str) -> str:
        """A part of it with its aliases expanded, and without those of locations."""
        text = _location_aliases("", text) if " loc(#" in text else text
        return _expand(text, aliases) if (aliases := self.aliases(with_locations=False)) else text


class Piece(NamedTuple):
    """Whole lines of a source."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]


@dataclass(eq=False, slots=True)
class Variable:
    """A value or a block."""

    name: str
    line: int
    """Of its definition."""
    is_used: bool = False


@dataclass(eq=False)
class Line:
    shape: str
    """Its text, with `%` and `^` in place of names."""
    between: list[str]
    """The text around the names."""
    names: list[str]
    has_alias: bool
    place: Piece
    depth: int = 0
    opener: int | None = None
    """The line that starts the region that it is in, or that it closes."""
    variables: list[Variable] = field(default_factory=list)

    @cached_property
    def op_name(self) -> str | None:
        """In full only if it was printed so. None for a line that starts no op."""
        results = _results(self.shape.replace("%", "%x"))
        found = _op_name(results.string, results.end()) if results else None
        return found[1] if found else None

    def spelled(self, names: Iterable[str]) -> str:
        pieces = (text + name for text, name in zip(self.between, [*names, ""], strict=True))
        return "  " * min(self.depth, _DEEPEST_INDENT) + "".join(pieces)


def symbol_of(line: str) -> str | None:
    found = _symbol(line)
    return (found[1][1:-1] if found[1] else found[2][1:].strip('"')) if found else None


def op_names(lines: Sequence[Line]) -> dict[int, str]:
    """By their first lines.

    An op without a dialect's name is of the dialect around it. Other words start the later lines of long ops.
    """
    names = {}
    for index, line in enumerate(lines):
        name = line.op_name or ""
        if "." in name:
            names[index] = name
        elif name in ("module", "unrealized_conversion_cast"):
            names[index] = f"builtin.{name}"
        elif name and line.opener is not None and line.shape[-1] not in ",:" and not _is_clause(line.shape):
            dialect, dot, _ = (lines[line.opener].op_name or "").partition(".")
            if dot:
                names[index] = f"{dialect}.{name}"
    return names


def location_of(line: Line) -> str:
    """The one that ends the line, with its aliases expanded. Empty if it has none."""
    written = _without_comments(line.place.text).rstrip()
    spans = list(_locations(written)) if written.endswith(")") and "loc(" in written else []
    if not spans or spans[-1][1] != len(written):
        return ""
    return _expand(written[spans[-1][0] :], line.place.source.aliases(with_locations=True)).replace("loc(", "(").strip()


def is_same_text(old: Sequence[Piece], new: Sequence[Piece]) -> bool:
    """Many times quicker than comparing the programs, and true of most passes."""
    if len({source.definitions for source, _, _ in (*old, *new)}) > 1:
        return False
    return _unindented(old) == _unindented(new)


def _unindented(pieces: Sequence[Piece]) -> list[str]:
    return [line.lstrip() for piece in pieces for line in piece.text.split("\n") if line]


def read_program(pieces: Iterable[Piece], with_locations: bool = False) -> list[Line]:
    lines = [line for piece in pieces for line in _lines(piece, with_locations)]
    _nest(lines)
    _bind(lines)
    return lines


def _lines(piece: Piece, with_locations: bool) -> Iterator[Line]:
    text, end, aliases = piece.text, piece.start - 1, piece.source.aliases(with_locations)
    is_pretty = not with_locations and ("[unknown]" in text or _has_pretty_location(text))
    for written in _pretty_lines(text) if is_pretty else text.split("\n"):
        start, end = end + 1, end + 1 + len(written)
        written = _pretty_locations(r"\1", _without_comments(written)) if is_pretty else _without_comments(written)
        written = (written if with_locations or "loc(" not in written else _without_locations(written)).strip()
        if not written:
            continue
        line = _expand(written, aliases) if aliases and ("#" in written or "!" in written) else written
        has_alias = line != written
        # How these are printed depends on what is printed around them.
        line = line.removeprefix("builtin.")
        if "distinct[" in line:
            line = _distinct_numbers("distinct[]", line)
        between, names, position = [], [], 0
        for found in _names.finditer(line):
            if found[2]:
                between.append(line[position : found.start()])
                names.append(found[2])
                position = found.end()
        between.append(line[position:])
        shape = "".join([text + name[0] for text, name in zip(between, names, strict=False)]) + between[-1]
        yield Line(shape, between, names, has_alias, Piece(piece.source, start, end))


def _nest(lines: list[Line]) -> None:
    openers: list[int] = []
    for index, line in enumerate(lines):
        line.opener = openers[-1] if openers else None
        if line.shape[0] == "}" and openers:
            openers.pop()
        line.depth = max(0, len(openers) - (line.shape[0] == "^"))
        if line.shape[-1] == "{":
            openers.append(index)


def _bind(lines: list[Line]) -> None:
    """A name that no `=` and no label defines is an argument of the region that its line starts."""
    scopes: dict[int | None, dict[str, Variable]] = {}
    for index, line in enumerate(lines):
        for name in _defined(line):
            scopes.setdefault(line.opener, {}).setdefault(name, Variable(name, index))
    visible, shadowed = dict(scopes.get(None, {})), list[dict[str, Variable | None]]()
    for index, line in enumerate(lines):
        if line.shape[0] == "}" and shadowed:
            for name, outer in shadowed.pop().items():
                if outer:
                    visible[name] = outer
                else:
                    del visible[name]
        if opens := line.shape[-1] == "{":
            shadowed.append({})
        for name in line.names:
            if name not in visible:
                visible[name] = Variable(name, index)
                if shadowed:
                    shadowed[-1][name] = None
            variable = visible[name]
            variable.is_used |= variable.line != index
            line.variables.append(variable)
        for name, variable in scopes.get(index, {}).items() if opens else ():
            shadowed[-1].setdefault(name, visible.get(name))
            visible[name] = variable


def _defined(line: Line) -> list[str]:
    if line.shape[0] == "^":
        return line.names if line.shape[-1] == ":" else []
    results, equals, _ = line.shape.partition("=")
    return line.names[: results.count("%")] if line.shape[0] == "%" and equals else []


def _expand(text: str, aliases: dict[str, str]) -> str:
    return _alias_uses(lambda found: aliases.get(found[0], found[0]), text)


def _without_comments(text: str) -> str:
    return _comments(r"\1", text) if "//" in text else text


def _without_locations(line: str) -> str:
    kept, position = [], 0
    for start, end in _locations(line):
        kept.append(line[position:start])
        position = end
    return "".join(kept) + line[position:]


def _locations(line: str) -> Iterator[tuple[int, int]]:
    start = depth = 0
    for token in _location_tokens(line):
        if depth:
            depth += token[0].endswith("(") - (token[0] == ")")
            if not depth:
                yield start, token.end()
        elif token[0].endswith("loc("):
            start, depth = token.start(), 1


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
