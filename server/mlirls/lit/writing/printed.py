"""A tool's output as FileCheck sees it: lines, with the names in them that a pattern should capture."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mlirls.dumps.program import Piece, Source, read_program
from mlirls.syntax.tokens import BARE_ID, STRING, SUFFIX_ID, SYMBOL

_code = re.compile(rf"(?:{STRING}|[^/]|/(?!/))*+").match
_names = re.compile(rf"{STRING}|([%^#!]{SUFFIX_ID})").finditer
_alias_definition = re.compile(rf"([#!]{SUFFIX_ID}) = ").match
_head = re.compile(
    rf'{BARE_ID}(?: ++(?:[a-z_]\w*+|{STRING}))*+ ++({SYMBOL})|"{BARE_ID}"\(\) [^%]*?\bsym_name = ({STRING})'
).match
_starts_an_op = re.compile(r'(?:%[^=]++= )?(?:"\w+\.[\w.$]+"\(|\w+\.[\w.$]++(?!:)|module\b)').match
_is_a_module = re.compile(r"\S*module\b").match
_is_a_call = re.compile(r"\S*call\b").match


class Mention(NamedTuple):
    """A value, a block or an alias, from its sigil on."""

    start: int
    end: int
    subject: Hashable
    """The same for all that mean one thing. For an alias, its name."""


class Head(NamedTuple):
    """The start of a line that names a function, or another op with a symbol."""

    symbol: str
    end: int


@dataclass(slots=True)
class Line:
    text: str
    """Without its indent and its comment."""
    indent: int
    """As FileCheck counts it."""
    last: int
    """The line on which its op ends."""
    depth: int = 0
    parent: int | None = None
    op: str = ""
    head: Head | None = None
    mentions: list[Mention] = field(default_factory=list)

    @property
    def opens(self) -> bool:
        return self.text.endswith("{")

    @property
    def can_be_a_label(self) -> bool:
        """A label has no variable."""
        return not self.mentions or (self.head is not None and self.head.end <= self.mentions[0].start)


def code_of(line: str) -> str:
    found = _code(line)
    assert found
    return found[0].strip()


def head_of(code: str) -> Head | None:
    found = _head(code)
    if found is None or _is_a_call(code):
        return None
    return Head((found[1] or found[2]).removeprefix("@").strip('"'), found.end())


def is_ir(output: str) -> bool:
    """By what stands outside all braces."""
    depth, has_an_op = 0, False
    for line in output.split("\n"):
        code = code_of(line)
        if not depth and code and not (has_an_op and line[0].isspace()):
            if not (_starts_an_op(code) or _alias_definition(code) or code in ("{-#", "#-}")):
                return False
            has_an_op = True
        depth += code.endswith("{") - code.startswith("}")
    return True


class Printed:
    def __init__(self, text: str, keeps_spaces: bool = False) -> None:
        written = (text if keeps_spaces else re.sub(r"[ \t]+", " ", text)).split("\n")
        self.lines = [Line(code_of(each), len(each) - len(each.lstrip()), at) for at, each in enumerate(written)]
        definitions = ((_alias_definition(line.text), at) for at, line in enumerate(self.lines) if not line.indent)
        self.aliases: dict[Hashable, int] = {found[1]: at for found, at in definitions if found}
        """The line that defines each."""
        self.makers: dict[Hashable, str] = {}
        """The op of each result."""
        self._find_heads()
        self._read()
        tops = [at for at, line in enumerate(self.lines) if line.parent is None and line.op]
        self.root = tops[0] if len(tops) == 1 and self.lines[tops[0]].op in ("module", "builtin.module") else None
        """The line of the module around all else."""

    def _read(self) -> None:
        numbers = [at for at, line in enumerate(self.lines) if line.text]
        # The arguments of a declaration would be taken for values of the region around it.
        shown = (self.lines[at] for at in numbers)
        text = "\n".join(each.text[: each.head.end] if each.head and not each.opens else each.text for each in shown)
        program = read_program([Piece(Source(text, ""), 0, len(text))], with_locations=True)
        for at, read in zip(numbers, program, strict=True):
            line, variables = self.lines[at], dict(zip(read.names, read.variables, strict=True))
            line.depth, line.op = read.depth, read.op_name or ""
            line.parent = None if read.opener is None else numbers[read.opener]
            for found in _names(line.text):
                if (name := found[1]) and (name[0] in "%^" or name in self.aliases):
                    subject = name if name in self.aliases else variables.get(name, (at, name))
                    line.mentions.append(Mention(*found.span(), subject))
                    if line.text[0] == "%" and found.start() < line.text.find(" = "):
                        self.makers[subject] = line.op
        for line in reversed(self.lines):
            if line.text.startswith("}") and line.parent is not None:
                self.lines[line.parent].last = line.last

    def _find_heads(self) -> None:
        """A line with a symbol and no region only refers to it, if it is in a function or uses a result."""
        scopes: list[set[str] | None] = [set()]  # the results in each module around a line; `None` for other regions
        for line in self.lines:
            if line.text.startswith("}") and len(scopes) > 1:
                scopes.pop()
            head, results = head_of(line.text), scopes[-1]
            values = {found[1] for found in _names(line.text) if found[0][0] == "%"}
            if line.opens or (results is not None and results.isdisjoint(values)):
                line.head = head
            if results is not None and line.text.startswith("%"):
                results |= values
            if line.opens:
                is_a_module = _is_a_module(line.text) or (head and line.text.startswith((" {", " attr"), head.end))
                scopes.append(set() if is_a_module else None)

    def heads(self) -> Iterator[tuple[int, Head]]:
        return ((at, line.head) for at, line in enumerate(self.lines) if line.head)

    def extent(self, at: int) -> range:
        return range(at, self.lines[at].last + 1)

    def is_alias(self, at: int) -> bool:
        mentions = self.lines[at].mentions
        return bool(mentions) and self.aliases.get(mentions[0].subject) == at

    def is_wrapping(self, at: int) -> bool:
        """Whether it opens or closes a module that says nothing but that it holds the functions."""
        if self.root is None or at not in (self.root, self.lines[self.root].last):
            return False
        return self.lines[self.root].text == "module {" and any(line.head for line in self.lines)
