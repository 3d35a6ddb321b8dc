"""Tells a clause that a newer MLIR may have from a slip: the op is read once more, as if the clause were not there."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Code, Severity
from mlirls.support.spelling import nearest
from mlirls.syntax import tokens
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import ParseError
from mlirls.syntax.op_parser import OpParser, RegionReader
from mlirls.syntax.op_syntaxes import Way
from mlirls.syntax.readings import Rank, Reading
from mlirls.syntax.skimming import starts_line

_MOST_TRIALS = 12
_MOST_TOKENS = 2000
_OPENERS, _CLOSERS = frozenset("([<{"), frozenset(")]>}")
_is_name = re.compile(r"[A-Za-z]\w+", re.ASCII).fullmatch
_literals = re.compile(r"`(\w+)`").findall


class Clause(NamedTuple):
    start: int
    end: int
    name: str
    name_start: int


class SkippingParser(OpParser):
    """It passes over some of the text, and notes the keywords that the op's parser looks for."""

    def __init__(self, tree: RegionReader, start: int, skipped: Mapping[int, int], sought: set[str]) -> None:
        self._skipped = skipped
        self._sought = sought
        super().__init__(tree, start)

    def advance(self, end: int) -> None:
        super().advance(end)
        while self.position in self._skipped:
            super().advance(self._skipped[self.position])

    def sees(self, literal: str) -> bool:
        self._sought.add(literal)
        return super().sees(literal)

    def accept(self, literal: str) -> bool:
        self._sought.add(literal)
        return super().accept(literal)

    def optional_keyword(self, choices: Collection[str] | None = None) -> str | None:
        self._sought.update(choices or ())
        return super().optional_keyword(choices)


def allowing_new_clauses(best: Reading, read_again: Callable[[Reading, Way, OpParser | None], Reading]) -> Reading:
    """An op that reads but for clauses that no known version has becomes unreadable, with a warning."""
    p, latest = best.parser, best
    if not best.way or best.is_generic or best.rank > Rank.UNFINISHED or p.target.is_own(best.way.definition):
        return best
    pending = [[clause] for clause in _clauses_at(best)]
    if not pending:
        return best
    ways, warning = best.language.syntaxes.all(p.name), None
    for clauses in islice(pending, _MOST_TRIALS):
        sought, trials = set[str](), []
        for way in {way.syntax: way for way in reversed(ways)}.values():
            parser = SkippingParser(p.tree, p.start, {each.start: each.end for each in clauses}, sought)
            trials.append(latest := read_again(latest, way, parser))
            p.depend_on(parser, max(clauses[-1].end, latest.error.end if latest.error else 0))
        if any(_is_slip(each.name, sought, [way.definition for way in ways]) for each in clauses):
            continue
        furthest = max(trials, key=lambda trial: trial.score)
        if furthest.rank >= Rank.REJECTED:
            warning = _warning(p.name, clauses[0])
            break
        pending += [[*clauses, each] for each in _clauses_at(furthest) if each.start >= clauses[-1].end]
    again = read_again(latest, best.way, None)  # the trials have taken over the regions
    again.parser.depend_on(p, 0)
    if warning:
        again.parser.warnings.append(warning)
        again.signature = again.error = None
    return again


def _warning(op: str, clause: Clause) -> ParseError:
    message = (
        f"no MLIR that we know has '{clause.name}' here, so '{op}' is not checked; if yours has, "
        "point us at its .td files with 'mlirls init', or at its *-opt with the setting 'opt.path'"
    )
    return ParseError(message, clause.name_start, clause.name_start + len(clause.name), severity=Severity.WARNING)


def _is_slip(name: str, sought: set[str], definitions: list[OpDef]) -> bool:
    """An attribute's own name is none, since attributes leave their braces under those names."""
    keywords, names = set(sought), set[str]()
    for definition in definitions:
        keywords.update(*(_literals(text or "") for text in (definition.format, *definition.other_formats)))
        keywords.update(
            *(each.constraint.enum.cases for each in definition.attributes.values() if each.constraint.enum)
        )
        names.update(definition.attributes)
    if name in keywords or name in names:
        return name in keywords
    return any(each.startswith(name) for each in keywords | names) or bool(nearest(name, [*keywords, *names]))


def _clauses_at(reading: Reading) -> Iterator[Clause]:
    """What may be a clause where the reading stopped, longest first. It is outside all brackets but a list's `<`."""
    p, error = reading.parser, reading.error
    if error and (error.replacement or error.code not in (Code.SYNTAX, Code.INVALID_TYPE, Code.INVALID_ATTRIBUTE)):
        return
    stop = error.start if error else p.position
    head = Cursor(p.text, stop)
    if not (_is_name(head.peek()) or head.peek() in (",", "<")) or (not error and starts_line(p.text, stop)):
        return
    first = max((end for kind, _, end, _ in p.marks if kind in ("name", "region") and end <= stop), default=p.start)
    opened, previous = [], first
    for previous, token in islice(_tokens(p.text, first, stop), _MOST_TOKENS):
        if token in _OPENERS:
            opened.append(previous)
        elif token in _CLOSERS and opened:
            opened.pop()
    if opened and not (len(opened) == 1 and p.text.startswith(" <", opened[0] - 1)):
        return
    for start in (previous, stop) if p.text[previous] in ",<" and previous < stop else (stop,):
        yield from reversed(list(_clauses_from(p, start)))


def _clauses_from(p: OpParser, start: int) -> Iterator[Clause]:
    ahead = Cursor(p.text, start)
    is_list = ahead.accept("<")
    ahead.accept(",")
    name_start, name = ahead.position, ahead.peek()
    if not _is_name(name) or name == "loc" or p.values.starts_attribute(ahead):
        return
    if is_list:
        ahead = Cursor(p.text, start)
    else:
        ahead.expect(name)
        yield Clause(start, ahead.end, name, name_start)
        if ahead.accept("=") and ahead.peek() not in _OPENERS:
            ahead.accept("-")
            ahead.advance(ahead.position + len(ahead.peek()))
            yield Clause(start, ahead.end, name, name_start)
    if ahead.peek() in ("(", "<", "[") and (end := _closing(p.text, ahead.position)):
        yield Clause(start, end, name, name_start)


def _closing(text: str, opener: int) -> int | None:
    depth = 0
    for start, token in islice(_tokens(text, opener, len(text)), _MOST_TOKENS):
        depth += (token in _OPENERS) - (token in _CLOSERS)
        if not depth:
            return start + 1
        if starts_line(text, start) and start > opener:
            break
    return None


def _tokens(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    cursor = Cursor(text, start)
    while cursor.position < end and (token := tokens.token(text, cursor.position)):
        yield cursor.position, token[0]
        cursor.advance(token.end())
