"""Choosing among the ways in which different versions of MLIR read one op."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import IntEnum

from mlirls.ir.problems import Code, Severity
from mlirls.ir.tree import Signature
from mlirls.ir.versions import dropped_after, listed, name_of
from mlirls.syntax import tokens
from mlirls.syntax.errors import ParseError
from mlirls.syntax.language import Language
from mlirls.syntax.op_forms import Results
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.op_syntaxes import Way

_follows_an_op = re.compile(
    rf'[}}^]|\Z|\{{-\#|[A-Za-z_]\w*+\.|return\b|(?P<needs_own_line>[%"#!])|(?P<word>{tokens.BARE_ID})'
).match


class Rank(IntEnum):
    """The highest wins."""

    BROKEN = 0
    UNFINISHED = 1
    """It was read, but what follows can start no op."""
    REJECTED = 2
    """It was read, and fails an ODS check."""
    UNREADABLE = 3
    """It may be valid."""
    DOUBTFUL = 4
    SOUND = 5


class Reading:
    """What one attempt at an op gave: a signature, an error, or neither if we lack the syntax."""

    __slots__ = ("dialect", "error", "is_generic", "language", "parser", "results", "signature", "way")

    def __init__(self, parser: OpParser, language: Language, dialect: str | None) -> None:
        self.language = language
        self.parser = parser
        self.dialect = dialect
        self.way: Way | None = None
        self.is_generic = False
        self.results: Results = ()
        self.signature: Signature | None = None
        self.error: ParseError | None = None

    @property
    def is_sound(self) -> bool:
        """Whether `rank` is `SOUND`. This is asked of every op, and is quicker."""
        if self.signature is None or not (self.is_generic or _is_finished(self.parser, self.dialect)):
            return False
        return self.language.target.objection(self.signature) is None

    @property
    def rank(self) -> Rank:
        if self.signature is None:
            return Rank.BROKEN if self.error else Rank.UNREADABLE
        if not self.is_generic and not _is_finished(self.parser, self.dialect):
            return Rank.UNFINISHED
        objection = self.language.target.objection(self.signature)
        return Rank.SOUND if objection is None else Rank.REJECTED if objection is Severity.ERROR else Rank.DOUBTFUL

    @property
    def score(self) -> tuple[Rank, int]:
        """Of two that fail, the one that got further is the likelier."""
        rank = self.rank
        if rank > Rank.UNFINISHED:
            return rank, 0
        return Rank.BROKEN, self.error.start if self.error else self.parser.position


def _is_finished(p: OpParser, dialect: str | None) -> bool:
    if p.initial == "}" or (p.initial == "%" and p.text[p.end] == "\n"):
        return True
    following = _follows_an_op(p.text, p.position)
    if following is None or following.lastgroup is None:
        return following is not None
    if following.lastgroup == "word":
        return p.target.catalog.op(f"{dialect}.{following[0]}") is not None
    return p.text.find("\n", p.end, p.position) >= 0


def best_reading(first: Reading, read_again: Callable[[Reading, Way], Reading]) -> Reading:
    """`read_again` gets the latest reading, whose regions it takes over."""
    assert first.way
    p = first.parser
    readings, best = [first], first
    for way in [] if first.error and first.error.is_final else first.language.syntaxes.all(p.name):
        if not any(_reads_alike(way, each) for each in readings):
            readings.append(reading := read_again(readings[-1], way))
            if reading.score > best.score and not (_only_escapes_a_check(reading, first) or _predates(reading, first)):
                best = reading
            if best.is_sound:
                break
    if best is not readings[-1] and any(mark[0] == "region" for mark in best.parser.marks):
        assert best.way
        best = read_again(readings[-1], best.way)
    for reading in readings:
        if reading is not best:
            best.parser.depend_on(reading.parser, reading.error.end if reading.error else 0)
    return best


def _reads_alike(way: Way, reading: Reading) -> bool:
    assert reading.way
    if way.definition is not reading.way.definition:
        return False
    if reading.parser.asks_version and way.edition is not reading.way.edition:
        return False
    return reading.is_generic or way.syntax is reading.way.syntax


def _only_escapes_a_check(reading: Reading, first: Reading) -> bool:
    """Where one version judges, another lends only its spellings, and none of its laxer constraints."""
    ours, theirs = first.signature, reading.signature
    if not first.parser.target.choice.is_judged_by_one or ours is None or first.rank is Rank.UNFINISHED:
        return False
    if reading.way and first.way and len(reading.way.definition.operands) != len(first.way.definition.operands):
        return False  # Its own number of `operandSegmentSizes` is a spelling too.
    return theirs is None or all(
        getattr(ours, part) == getattr(theirs, part) for part in ("operand_types", "result_types", "attributes")
    )


def _predates(reading: Reading, first: Reading) -> bool:
    """A text that names a property was not written for a version from before that property, which would ignore it."""
    assert reading.way and first.way
    newer = first.way.definition.attributes.keys() - reading.way.definition.attributes.keys()
    return reading.way.edition.version < first.way.edition.version and not newer.isdisjoint(
        reading.parser.property_names
    )


def note_if_dropped(reading: Reading) -> None:
    """Adds the hint on an op that only an older version reads."""
    p, way, target = reading.parser, reading.way, reading.language.target
    if way is None or not target.is_dropped(way.edition) or target.is_own(way.definition):
        return
    last = way.edition.version
    if target.first.catalog.op(p.name):
        message = dropped_after(p.name, last)
    else:
        message = f"'{p.name}' is in {listed(target.versions_with(p.name))}, and was dropped in {name_of(last + 1)}"
    start, end = next((start, end) for kind, start, end, _ in p.marks if kind == "name")
    p.warnings.append(ParseError(message, start, end, Code.VERSION, severity=Severity.HINT))
