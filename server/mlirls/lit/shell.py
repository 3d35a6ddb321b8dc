"""The shell language of a RUN line: words, redirections and pipelines, each with its place in the document."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from mlirls.ir.problems import Span

_tokens = re.compile(
    r"""(?P<redirection>[0-9]*+(?:>>|>&|<&|<<<?|[<>])|&>>?)
    |(?P<operator>&&|\|[|&]?|[;&])
    |(?P<word>(?:[^\s|&;<>'"\\]++|\\.?|'[^']*+'?|"(?:[^"\\]++|\\.?)*+"?)++)""",
    re.VERBOSE,
).finditer
_pieces = re.compile(r"""'(?P<single>[^']*+)(')?|"(?P<double>(?:[^"\\]++|\\.?)*+)(")?|\\(?P<escaped>.?)|[^'"\\]++""")
_escapes_in_quotes = re.compile(r"""\\(?=["\\$`])(.)|(.)""").finditer
_is_plain = re.compile(r"[\w%=,./-]++").fullmatch
_is_assignment = re.compile(r"[A-Za-z_]\w*=").match
_decorations = re.compile(r"^.*[/\\]|^%\{?|\}$|\.exe$")
_is_opt = re.compile(r"(?:.*[-_])?opt(?:-[0-9.]+)?").fullmatch
_is_filecheck = re.compile(r"(?:\w*[-_]?FileCheck|filecheck)(?:-[0-9.]+)?").fullmatch


class Traced(NamedTuple):
    """A text that was put together from pieces of the document."""

    text: str = ""
    offsets: tuple[int, ...] = ()
    """Where each character is written."""

    @staticmethod
    def at(text: str, start: int) -> Traced:
        return Traced(text, tuple(range(start, start + len(text))))

    @staticmethod
    def joined(pieces: Sequence[Traced]) -> Traced:
        return Traced(
            "".join(each.text for each in pieces), tuple(chain.from_iterable(each.offsets for each in pieces))
        )

    def part(self, start: int, end: int | None = None) -> Traced:
        return Traced(self.text[start:end], self.offsets[start:end])

    def stripped(self) -> Traced:
        return self.part(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    @property
    def span(self) -> Span:
        """It must not be empty."""
        return Span(self.offsets[0], max(self.offsets[0], self.offsets[-1]) + 1)


class Word(NamedTuple):
    text: str
    """Without its quotes. Lit's own substitutions, such as `%s`, are still in it."""
    offsets: tuple[int, ...]
    span: Span
    """With its quotes."""
    needs_a_shell: bool = False
    """It has an open quote, or outside quotes something that a shell would expand."""

    @property
    def traced(self) -> Traced:
        return Traced(self.text, self.offsets)


class Redirection(NamedTuple):
    operator: str
    """As written: `<`, `>`, `2>`, `2>&`, ..."""
    target: str


@dataclass(frozen=True, slots=True)
class Command:
    program: Word
    arguments: tuple[Word, ...]
    redirections: tuple[Redirection, ...]
    wrappers: tuple[Word, ...]
    """What stands before the program: `not`, `not --crash`, `env` and assignments."""

    @property
    def tool(self) -> str:
        """The program's name, without a folder or the marks of a substitution."""
        return _decorations.sub("", self.program.text)

    @property
    def is_negated(self) -> bool:
        return sum(word.text == "not" for word in self.wrappers) % 2 == 1

    @property
    def is_opt(self) -> bool:
        """`mlir-opt`, `iree-opt`, `mlir-opt-22`, but not LLVM's `opt`."""
        return bool(_is_opt(self.tool)) and not self.tool.startswith("opt")

    @property
    def is_filecheck(self) -> bool:
        return bool(_is_filecheck(self.tool))

    @property
    def reads_the_test(self) -> bool:
        return any(word.text == "%s" for word in self.arguments) or Redirection("<", "%s") in self.redirections


class Pipeline(NamedTuple):
    commands: tuple[Command, ...]
    then: str = ""
    """What joins it to the next: `&&`, `||`, `;` or `&`."""


def pipelines(line: Traced) -> tuple[Pipeline, ...]:
    """Any text gives a result: a command with no program is left out."""
    found: list[Pipeline] = []
    commands: list[Command] = []
    words: list[Word] = []
    redirections: list[Redirection] = []
    pending = ""
    for token in _tokens(line.text + " \n;"):
        if token["redirection"]:
            pending = token[0]
        elif token["word"]:
            word = _word(line.part(*token.span()))
            if pending:
                redirections.append(Redirection(pending, word.text))
            else:
                words.append(word)
            pending = ""
        if token["operator"] or token.end() > len(line.text):
            if token[0] == "|&":
                redirections.append(Redirection("2>&", "1"))
            if words:
                commands.append(_command(words, redirections))
            words, redirections, pending = [], [], ""
            if token[0] not in ("|", "|&") and commands:
                found.append(Pipeline(tuple(commands), token[0] if token.end() <= len(line.text) else ""))
                commands = []
    return tuple(found)


def _command(words: list[Word], redirections: list[Redirection]) -> Command:
    at = 0
    while at + 1 < len(words) and (words[at].text in ("not", "--crash", "env") or _is_assignment(words[at].text)):
        at += 1
    return Command(words[at], tuple(words[at + 1 :]), tuple(redirections), tuple(words[:at]))


def _word(written: Traced) -> Word:
    if _is_plain(written.text):
        return Word(written.text, written.offsets, written.span)
    kept: list[int] = []
    needs_a_shell = False
    for piece in _pieces.finditer(written.text):
        if piece["single"] is not None:
            kept += range(*piece.span("single"))
            needs_a_shell |= not piece[2]
        elif piece["double"] is not None:
            kept += (each.end() - 1 for each in _escapes_in_quotes(written.text, *piece.span("double")))
            needs_a_shell |= not piece[4] or bool(re.search(r"(?<!\\)(?:`|\$[\w({])", piece["double"]))
        elif piece["escaped"] is not None:
            kept += range(*piece.span("escaped"))
        else:
            kept += range(*piece.span())
            needs_a_shell |= bool(re.search(r"[$`*?]", piece[0]))
    text = "".join(written.text[at] for at in kept)
    # The brackets of a subshell are no part of its first and last words.
    opened = len(written.text) - len(written.text.lstrip("("))
    closed = min(len(written.text) - len(written.text.rstrip(")")), max(0, text.count(")") - text.count("(", opened)))
    kept, text = kept[opened : len(kept) - closed], text[opened : len(text) - closed]
    needs_a_shell |= bool(opened or closed)
    return Word(text, tuple(written.offsets[at] for at in kept), written.span, needs_a_shell)
