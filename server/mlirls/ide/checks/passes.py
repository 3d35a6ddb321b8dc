"""Completion and hover of the passes and flags of a `*-opt` on a RUN line.

The place is read at once. What is said of it may have to wait for the program's `--help`, and needs no document.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from mlirls.ide.completion.names import Candidate
from mlirls.ide.markup import Code, Paragraph, Piece, Table, code
from mlirls.ide.matching import letters_in_order
from mlirls.ir.problems import Span
from mlirls.lit.flags import Flag
from mlirls.lit.model import LitTest
from mlirls.lit.shell import Word

_flag = re.compile(r"--?([\w.-]*)(=?)").match
_name_before = re.compile(r"[\w.-]{0,200}\Z").search
_option_before = re.compile(r"([\w.-]{1,200})=(?:[^\s=]*,)?\Z").search
_name_after = re.compile(r"[\w.-]*").match
_PIPELINE = "pass-pipeline"
_MOST_CANDIDATES = 1000
_MOST_ROWS = 20


class FlagPlace(NamedTuple):
    span: Span
    """Of the name at the cursor, without dashes before it."""
    name: str
    typed: str
    """The name up to the cursor."""
    role: Literal["flag", "pass", "option", "choice"]
    owner: str = ""
    """The pass or flag that an option or a choice belongs to."""
    option: str = ""
    """The option that a choice is for."""

    def among(self, flags: Mapping[str, Flag]) -> Mapping[str, Flag]:
        """All that may stand here."""
        if self.role in ("flag", "pass"):
            return {name: each for name, each in flags.items() if each.is_pass or self.role == "flag"}
        owner = flags.get(self.owner, Flag(""))
        if self.role == "option":
            return owner.options if owner.is_pass else owner.choices
        return owner.options.get(self.option, Flag("")).choices


def flag_at(test: LitTest, offset: int) -> FlagPlace | None:
    for command in test.script.commands:
        for before, word in zip((command.program, *command.arguments), command.arguments, strict=False):
            is_here = word.span.start < offset <= word.span.end and (
                offset - 1 in word.offsets or offset in word.offsets
            )
            if command.is_opt and is_here:
                return _in_word(word, offset, before.text.lstrip("-") == _PIPELINE)
    return None


def _in_word(word: Word, offset: int, is_pipeline: bool) -> FlagPlace | None:
    at = word.offsets.index(offset - 1) + 1 if offset - 1 in word.offsets else word.offsets.index(offset)
    flag = None if is_pipeline else _flag(word.text)
    if not (flag or is_pipeline):
        return None
    if flag and at <= flag.end(1):
        start = offset + flag.start(1) - at
        return FlagPlace(Span(start, start + len(flag[1])), flag[1], word.text[flag.start(1) : at], "flag")
    first = flag.end() if flag else 0
    typed, rest = _name_before(word.text, first, at), _name_after(word.text, at)
    assert typed and rest
    place = FlagPlace(Span(offset - len(typed[0]), offset + len(rest[0])), typed[0] + rest[0], typed[0], "pass")
    before = word.text[first : typed.start()]
    if flag and flag[1] != _PIPELINE:
        owner = flag[1]
    elif (brace := _open_brace(before)) is None:
        return place
    else:
        named = _name_before(before[:brace].rstrip())
        owner, before = named[0] if named else "", before[brace + 1 :]
    option = _option_before(before)
    return place._replace(role="choice" if option else "option", owner=owner, option=option[1] if option else "")


def _open_brace(text: str) -> int | None:
    """The outermost one that is not closed."""
    opened: list[int] = []
    for found in re.finditer(r"[{}]", text):
        opened = [*opened, found.start()] if found[0] == "{" else opened[:-1]
    return opened[0] if opened else None


def candidates(place: FlagPlace, flags: Mapping[str, Flag]) -> list[Candidate]:
    is_wanted = letters_in_order(place.typed)
    found = [each for each in place.among(flags).values() if is_wanted(each.name)]
    found.sort(key=lambda each: (each.name != place.typed, not each.name.startswith(place.typed), not each.is_pass))
    kinds: dict[str, Literal["property", "case"]] = {"choice": "case"}
    return [
        Candidate(each.name, "op" if each.is_pass else kinds.get(place.role, "property"), each.summary)
        for each in found[:_MOST_CANDIDATES]
    ]


def about(place: FlagPlace, flags: Mapping[str, Flag]) -> Iterator[Piece]:
    if flag := place.among(flags).get(place.name):
        yield Code(f"{flag.name}={flag.value}" if flag.value else flag.name)
        if flag.summary:
            yield Paragraph(flag.summary)
        for title, listed in (("option", flag.options), ("value", flag.choices)):
            if rows := [(code(each.name), each.summary) for each in listed.values()]:
                more = [("…", f"{len(rows) - _MOST_ROWS} more")] * (len(rows) > _MOST_ROWS)
                yield Table([(title, "meaning"), *rows[:_MOST_ROWS], *more])
