"""Which line of the output a directive was written for, when it no longer matches any.

These are guesses from the fixed text of its pattern. FileCheck judges whatever is made of them.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from mlirls.lit.directives import Kind
from mlirls.lit.writing.draft import Entry
from mlirls.lit.writing.naming import Binding, stem_of, stem_of_op
from mlirls.lit.writing.printed import Line

FITS = 2.0
_LEAST_LIKENESS = 0.5
_BONUS_FOR_A_MATCH = 0.25
_MOST_TOKENS = 400
_words = re.compile(r"\w+").findall
_tokens = re.compile(r"\w+|\S").finditer
_is_a_constant = re.compile(r"C[0-9]+(?:_[A-Z0-9]+)*").fullmatch
_SIGILS = ("%", "^", "#", "!")
_A_NAME, _ANYTHING = "[[]]", "{{}}"
_WORTH_OF_A_WORD = 3.0


class Statement:
    """A directive with the `-SAME`s after it."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.at, self.kind = entries[0].at, entries[0].kind

    @cached_property
    def texts(self) -> tuple[str, ...]:
        pieces = (each.directive.line[slice(*span)] for each in self.entries for span in each.directive.pattern.texts)
        return tuple(" ".join(each.split()) for each in pieces)

    def likeness(self, line: Line) -> float:
        """`FITS` or more if the line has all its fixed text, 0 if it has little."""
        return _likeness(self.texts, line.text)


def statements_of(entries: Sequence[Entry]) -> list[Statement]:
    groups: list[list[Entry]] = []
    for entry in entries:
        if entry.kind is Kind.SAME and groups:
            groups[-1].append(entry)
        elif entry.kind not in (Kind.NOT, Kind.EMPTY):
            groups.append([entry])
    return list(map(Statement, groups))


@lru_cache(maxsize=1 << 15)
def _likeness(texts: tuple[str, ...], line: str) -> float:
    wanted, present = _words_of(" ".join(texts)), _words_of(line)
    shared, at = len(wanted & present), 0
    signs = _signs_of(" ".join(texts)), _signs_of(line)
    nearness = len(signs[0] & signs[1]) / (len(signs[0] | signs[1]) or 1) / 10
    for text in texts:
        if (at := line.find(text, at)) < 0:
            return shared / len(wanted) + nearness if wanted and shared >= _LEAST_LIKENESS * len(wanted) else 0
        at += len(text)
    return FITS + nearness if line else 0


@lru_cache(maxsize=1 << 12)
def _words_of(text: str) -> frozenset[str]:
    return frozenset(_words(text))


@lru_cache(maxsize=1 << 12)
def _signs_of(text: str) -> frozenset[str]:
    """Its words and its punctuation, without the names of values."""
    return frozenset(each[0] for each in _tokens(re.sub(r"%\w+", "%", text)))


def aligned(
    statements: Sequence[Statement], lines: Sequence[Line], within: range, matches: Mapping[int, int]
) -> list[int | None]:
    """The line of each statement, in their order, so that the sum of likenesses is greatest.

    `matches` has the lines that some have really matched, by their rows.
    """

    def score(statement: Statement, at: int) -> float:
        return FITS + _BONUS_FOR_A_MATCH if matches.get(statement.at) == at else statement.likeness(lines[at])

    columns = _best_pairing([[score(each, at) for at in within] for each in statements])
    return [None if column is None else within[column] for column in columns]


def _best_pairing(scores: Sequence[Sequence[float]]) -> list[int | None]:
    """A column for each row, rising, with the greatest sum; of equal ones, the earliest. A score of 0 is no pair."""
    width = len(scores[0]) if scores else 0
    best = [[0.0] * (width + 1) for _ in range(len(scores) + 1)]
    for row in reversed(range(len(scores))):
        here, below = best[row], best[row + 1]
        for column in reversed(range(width)):
            here[column] = max(here[column + 1], below[column], scores[row][column] + below[column + 1])
    found: list[int | None] = []
    start = 0
    for row, own in enumerate(scores):
        goal, below = best[row][start], best[row + 1]
        found.append(next((at for at in range(start, width) if own[at] and own[at] + below[at + 1] == goal), None))
        start = start if found[-1] is None else found[-1] + 1
    return found


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    owner: int = 0
    """The row of its directive."""
    defines: Binding | None = None


class Overlay:
    """A statement laid over a line, token by token."""

    def __init__(self, statement: Statement, line: Line, first: Entry, lowest: int = 0) -> None:
        """From its directive `first`, and from the column `lowest`, on."""
        self._statement, self._line, self._first = statement, line, first
        new = [each for each in _of_line(line) if each.start >= lowest][:_MOST_TOKENS]
        self._lowest = new[0].start if new else len(line.text)
        entries = statement.entries[statement.entries.index(first) :]
        self._old = [each for entry in entries for each in _of_pattern(entry)][:_MOST_TOKENS]
        pairs = _best_pairing([[_worth(one.text, other.text) for other in new] for one in self._old])
        self._under = {at: new[column] for at, column in enumerate(pairs) if column is not None}

    def stretch(self) -> tuple[int, int]:
        """The first directive's part of the line. An end that is not on the line reaches to the neighbour."""
        own = [at for at, each in enumerate(self._old) if each.owner == self._first.at]
        later = (token.start for at, token in self._under.items() if at >= len(own))
        highest = next(later, len(self._line.text))
        is_last = self._first is self._statement.entries[-1]
        start = self._under[0].start if 0 in self._under else self._lowest
        return start, self._under[len(own) - 1].end if len(own) - 1 in self._under and not is_last else highest

    def names(self, rows: Sequence[int]) -> dict[Hashable, Binding]:
        """What those directives called the things that they captured, unless the name would now mislead."""
        subjects = {each.start: each for each in self._line.mentions}
        found: dict[Hashable, Binding] = {}
        for at, token in self._under.items():
            old, mention = self._old[at], subjects.get(token.start)
            if old.defines and old.owner in rows and mention:
                if not self._misleads(old.defines.name, self._line.text[mention.start : mention.end]):
                    found.setdefault(mention.subject, old.defines)
        return found

    def _misleads(self, name: str, printed: str) -> bool:
        if _is_a_constant(name) and _is_a_constant(stem_of(printed)):
            return name.partition("_")[0] != stem_of(printed).partition("_")[0]
        directive = self._statement.entries[0].directive
        op = stem_of_op(directive.line[slice(*span)]) if (span := directive.op_name) else None
        return op == re.sub(r"_[0-9]+$", "", name) != stem_of_op(self._line.op)


def _worth(old: str, new: str) -> float:
    """A name stands as its sigil."""
    if old == new:
        return _WORTH_OF_A_WORD if old[0].isalpha() else 1
    return old == _A_NAME and new in _SIGILS


def _of_pattern(entry: Entry) -> list[_Token]:
    directive = entry.directive
    line, pattern = directive.line, directive.pattern
    blocks = {each.block.start: each for each in pattern.variables}
    regexes = [span for span in pattern.regexes if line.endswith("{{", 0, span.start)]
    found = [_Token(_ANYTHING, *span, entry.at) for span in regexes if line[span.start - 3] not in _SIGILS]
    for span in pattern.texts:
        tokens = (each for each in _tokens(line, *span) if not (each[0] in _SIGILS and each.end() in blocks))
        found += (_Token(each[0], *each.span(), entry.at) for each in tokens)
    for start, variable in blocks.items():
        sigil = line[start - 1] if line[start - 1] in _SIGILS else None
        binding = Binding(variable.name, not sigil) if variable.is_definition and not variable.is_numeric else None
        found.append(_Token(sigil or _A_NAME, *variable.block, entry.at, binding))
    return sorted(found, key=lambda each: each.start)


def _of_line(line: Line) -> Iterator[_Token]:
    position = 0
    for start, end, _ in line.mentions:
        yield from (_Token(each[0], *each.span()) for each in _tokens(line.text, position, start))
        yield _Token(line.text[start], start, position := end)
    yield from (_Token(each[0], *each.span()) for each in _tokens(line.text, position))
