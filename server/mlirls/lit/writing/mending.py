"""Makes a chunk's directives pass again, by changing those that fail until none does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from mlirls.analysis.diagnostics import applied
from mlirls.lit.directives import Kind, with_suffix
from mlirls.lit.writing.adding import sections
from mlirls.lit.writing.chunk import Chunk, Judged
from mlirls.lit.writing.draft import Entry, Row, Unsafe
from mlirls.lit.writing.likeness import FITS, Overlay, Statement, aligned, statements_of
from mlirls.lit.writing.naming import Binding
from mlirls.lit.writing.wording import Check, Wording

_MOST_ROUNDS = 1000
_MOST_TRIES = 3
"""For one directive and what is put in its place. Then all under its label are written anew."""
_STATEMENTS_BEHIND, _STATEMENTS_AHEAD, _LINES_AHEAD = 10, 40, 500
_FOLLOWERS = (Kind.NEXT, Kind.SAME, Kind.EMPTY)


def mend(chunk: Chunk) -> None:
    """Raises `Unsafe`."""
    draft, tries, orphans = chunk.draft, Counter[Row](), set[Row]()
    if flaw := next((each.directive.flaw for each in chunk.entries() if each.directive.flaw), None):
        raise Unsafe(f"FileCheck refuses one of its directives ({flaw.message})")
    for _ in range(_MOST_ROUNDS):
        _start_plainly(chunk)
        judged = chunk.judged()
        if not (suspects := _suspects(judged, {at for at, row in enumerate(draft.rows) if row in orphans})):
            return
        # From the last, so that the rows of the others keep their numbers.
        for entry in reversed(suspects):
            repair, before = _Repair(chunk, judged, entry), list(draft.rows)
            count = tries[before[entry.at]] = tries[before[entry.at]] + 1
            if count > _MOST_TRIES + 1:
                raise Unsafe("no new directive passes in the place of one that fails")
            if entry.kind is Kind.LABEL:
                repair.of_label()
            elif count > _MOST_TRIES:
                repair.of_all()
            else:
                repair.of_directive()
            tries.update(dict.fromkeys(set(draft.rows).difference(before), count))
            kept = set(draft.rows)
            orphans |= _orphans(chunk, [each for each in repair.block if before[each.at] not in kept], before)
            if before[: repair.block[0].at] != draft.rows[: repair.block[0].at]:
                break
    raise Unsafe(f"its directives still fail after {_MOST_ROUNDS:,} changes; delete them, and they are written anew")


def _suspects(judged: Judged, orphans: set[int]) -> list[Entry]:
    """The first that fails under each label, but for those that may fail only for want of an earlier one's variable."""
    failures = judged.remarks.failures
    failing = {each.at: each for each in judged.entries if each.at in failures or each.at in orphans}
    for at, why in failures.items():
        if "excluded string" in why and (at not in failing or failing[at].kind is not Kind.NOT):
            raise Unsafe("the output has what --implicit-check-not forbids")
        if at not in failing:
            raise Unsafe(why)
    if labels := [each for each in failing.values() if each.kind is Kind.LABEL]:
        return labels[:1]  # FileCheck stops there, before it has tried the directives above
    found, doubtful, own, has_failed = list[Entry](), set[str](), set[str](), False
    for entry in judged.entries:
        if entry.kind is Kind.LABEL:
            own, has_failed = set(), False
        variables = entry.directive.pattern.variables
        own.update(each.name for each in variables if each.is_definition)
        if entry.at in failing and not has_failed:
            has_failed = True
            found += [entry] * all(each.name in own or each.name not in doubtful for each in variables)
        if has_failed:
            doubtful.update(each.name for each in variables if each.is_definition)
    return found


def _start_plainly(chunk: Chunk) -> None:
    first = next((each for each in chunk.entries() if each.kind not in (Kind.DAG, Kind.NOT)), None)
    if first and first.kind in _FOLLOWERS:
        old = first.directive
        new = applied(old.line, with_suffix(old.prefix, old.head, Kind.PLAIN).edits)[old.head.start :]
        chunk.draft.replace(first, [_lead(first) + new] * (first.kind is not Kind.EMPTY))


def _orphans(chunk: Chunk, removed: Sequence[Entry], before: Sequence[Row]) -> set[Row]:
    """Rows that use a variable whose definition is gone. They might pass by chance, with an earlier one's value."""
    lost = {each.name for entry in removed for each in entry.directive.pattern.variables if each.is_definition}
    later, defined, found = set(before[removed[0].at :] if lost else ()), set[str](), set[Row]()
    for at, directive in chunk.entries() if lost else ():
        row = chunk.draft.rows[at]
        if directive.kind is Kind.LABEL:
            if row in later:
                break
            defined = set()
        for name, _, is_definition, *_ in directive.pattern.variables:
            if is_definition:
                defined.add(name)
            elif name in lost and name not in defined and row in later:
                found.add(row)
    return found


def _lead(entry: Entry) -> str:
    """What a new row beside this one starts with."""
    before = entry.directive.line[: entry.directive.head.start]
    return before if not before.strip("/ \t") else f"{Row(before).indent}// "


class _Repair:
    """One change, for one directive that fails. It knows the directives from the label above that to the next."""

    def __init__(self, chunk: Chunk, judged: Judged, entry: Entry) -> None:
        self._chunk, self._entry, self._lines = chunk, entry, chunk.printed.lines
        self._judged, self._places, self._entries = judged, judged.places, judged.entries
        labels = [each.at for each in self._entries if each.kind is Kind.LABEL]
        first = max((at for at in labels if at <= entry.at), default=0)
        end = min((at for at in labels if at > entry.at), default=self._entries[-1].at + 1)
        self.block = [each for each in self._entries if first <= each.at < end]
        self._statements = statements_of(self.block)
        self._end = self._places[end].line if end in self._places else len(self._lines)

    def of_directive(self) -> None:
        entry = self._entry
        statement = next((each for each in self._statements if entry in each.entries), None)
        if statement is None:
            return self._of_exclusion()
        if statement.kind is Kind.LABEL:
            return self._replace_part(statement, entry, self._places[statement.at].line)
        statement = self._culprit(statement)
        if statement.kind is Kind.DAG:
            return self._of_unordered(statement)
        start = self._reached(statement.at) + 1
        ahead = self._statements[self._statements.index(statement) :][:_STATEMENTS_AHEAD]
        line, *later = aligned(ahead, self._lines, self._window(start), {})
        if line is None:
            return self._fill(ahead, later, start)
        if statement.kind is Kind.COUNT and self._recount(statement, line, range(start, self._first_of(later))):
            return None
        if statement.kind is Kind.NEXT and any(each.text for each in self._lines[start:line]):
            return self._write(statement.entries[0], [], range(start, line), start - 1)
        place = self._places.get(statement.at)
        if entry.kind is Kind.SAME and entry in statement.entries and place and place.line == line:
            return self._replace_part(statement, entry, line)
        if place is None and len(statement.entries) > 1:
            return self._replace_part(statement, statement.entries[0], line)
        return self._replace(statement, line)

    def of_all(self) -> None:
        label = self.block[0] if self.block[0].kind is Kind.LABEL else None
        start = self._places[label.at].line if label else 0
        end = min(self._end, self._lines[start].last + 1) if label and self._lines[start].opens else self._end
        self._write(self.block[0], self.block, range(start, end), None)

    def of_label(self) -> None:
        label = self._statements[0]
        own = Statement(label.entries[:1])
        labels = [each for each in self._entries if each.kind is Kind.LABEL]
        found = {each.at: self._places[each.at].line for each in labels if each.at < label.at}
        start = max(found.values(), default=-1) + 1
        passed = [at for at in range(start) if own.likeness(self._lines[at]) >= FITS and self._lines[at].head]
        if free := [at for at in passed if at not in found.values()]:
            return self._move_before(min(at for at, line in found.items() if line > free[0]))
        if passed and found[max(found)] in passed and not self._has_twin(labels):
            # The label before has lost its own function, and has matched the start of this one's name.
            return _Repair(self._chunk, self._judged, next(each for each in labels if each.at == max(found)))._drop()
        others = [Statement([each]) for each in labels if each.at > label.at]
        heads = [at for at, _ in self._chunk.printed.heads() if at >= start]
        unclaimed = [at for at in heads if all(each.likeness(self._lines[at]) < FITS for each in others)]
        plain = [] if "@" in "".join(own.texts) else [at for at in self._window(start) if not self._lines[at].head]
        likeness = {at: self._claim(own, at) for at in unclaimed + plain}
        line = max(likeness, key=lambda at: (likeness[at], -at), default=None)
        if line is None or not likeness[line]:
            return self._drop()
        return self._replace_part(label, label.entries[0], line)

    def _has_twin(self, labels: Sequence[Entry]) -> bool:
        return any(each.at < self._entry.at and each.directive.text == self._entry.directive.text for each in labels)

    def _claim(self, label: Statement, at: int) -> float:
        """How likely the label is meant for this line. One for a function that the pass has removed is for none."""
        line, words = self._lines[at], "".join(label.texts)
        if line.head is None:
            return label.likeness(line)
        written = {each.symbol for each in self._chunk.functions}
        symbol = words.partition("@")[2].partition("(")[0].partition(" ")[0].strip('"')
        if symbol == line.head.symbol:
            return 2 * FITS
        if symbol in written and line.head.symbol in written:
            return 0
        body = [self._lines[each] for each in self._chunk.printed.extent(at)[:_LINES_AHEAD]]
        statements = self._statements[:_STATEMENTS_AHEAD]
        fitting = sum(any(each.likeness(line) >= FITS for line in body) for each in statements)
        return (1 + label.likeness(line)) / 10 + fitting / len(statements)

    def _drop(self) -> None:
        """The aliases that the next function needs may stand at the end."""
        for entry in reversed(self._own()):
            self._chunk.draft.replace(entry, [])

    def _own(self) -> list[Entry]:
        block = list(self.block)
        while block[-1].directive.text.startswith(("#[[", "![[")) and block[-1].kind is not Kind.SAME:
            block.pop()
        return block or self.block

    def _move_before(self, row: int) -> None:
        """The pass has put the functions in another order."""
        moved = [_lead(each) + each.directive.line[each.directive.head.start :] for each in self._own()]
        self._drop()
        self._chunk.draft.insert(row, moved)

    def _reached(self, row: int) -> int:
        """The last line of the output that the directives before this row have matched."""
        return max((self._places[at].line for at, _ in self.block if at < row and at in self._places), default=-1)

    def _window(self, start: int) -> range:
        return range(start, min(self._end, start + _LINES_AHEAD))

    def _culprit(self, failing: Statement) -> Statement:
        """An earlier directive may have lost its own line, and matched one so far down that the rest cannot."""
        index = self._statements.index(failing)
        behind = [each for each in self._statements[:index] if each.kind is not Kind.LABEL][-_STATEMENTS_BEHIND:]
        matches = {each.at: self._places[each.at].line for each in behind if each.at in self._places}
        if not matches or failing.kind is Kind.DAG:
            return failing
        ordered = [each for each in behind if each.kind is not Kind.DAG]
        statements = [*ordered, *self._statements[index : index + _STATEMENTS_AHEAD]]
        lines = aligned(statements, self._lines, self._window(self._reached(behind[0].at) + 1), matches)
        line = lines[len(ordered)]
        if line is None or failing.likeness(self._lines[line]) < FITS:
            return failing
        late = [each for each in behind if matches.get(each.at, -1) >= line]
        # A `-DAG` far down is only wrong if the directives after it agree that it is.
        has_support = (
            any(at is not None and at < matches[late[0].at] for at in lines[len(ordered) + 1 :]) if late else 0
        )
        return late[0] if late and (late[0].kind is not Kind.DAG or has_support) else failing

    def _of_exclusion(self) -> None:
        """What a `-NOT` forbids is there now, and is checked in its place."""
        entry, found = self._entry, self._judged.remarks.matches.get(self._entry.at)
        is_free = found and entry.kind is Kind.NOT and all(each.line != found.line for each in self._places.values())
        self._write(entry, [entry], [found.line] if found and is_free else [], None)

    def _of_unordered(self, statement: Statement) -> None:
        index = self._statements.index(statement)
        before = max(
            (each.entries[-1].at for each in self._statements[:index] if each.kind is not Kind.DAG), default=-1
        )
        after = next((at for at, each in enumerate(self._statements) if at > index and each.kind is not Kind.DAG), None)
        window = self._window(self._reached(before + 1) + 1)
        ahead = self._statements[after : after + _STATEMENTS_AHEAD] if after else []
        end = next((at for at in aligned(ahead, self._lines, window, {}) if at is not None), window.stop)
        claimed = {place.line for at, place in self._places.items() if at != statement.at}
        free = [at for at in window if at < end and at not in claimed]
        for sibling in self._statements[index + 1 : after]:
            if (at := next((at for at in free if sibling.likeness(self._lines[at]) >= FITS), None)) is not None:
                free.remove(at)
        line = max(free, key=lambda at: (statement.likeness(self._lines[at]), -at), default=None)
        if line is None or not statement.likeness(self._lines[line]):
            return self._write(statement.entries[0], statement.entries, [], None)
        return self._replace(statement, line)

    def _first_of(self, lines: Sequence[int | None]) -> int:
        return next((at for at in lines if at is not None), self._end)

    def _recount(self, statement: Statement, like: int, within: range) -> bool:
        """If the number is not what has changed, the op of the likest line is counted instead."""
        [entry, *others], op = statement.entries, self._lines[like].op
        old, count = entry.directive, sum(statement.likeness(self._lines[at]) >= FITS for at in within)
        pattern, modifier = old.text, "{LITERAL}" * old.is_literal
        if not 0 < count < old.count:
            pattern, count = op, sum(self._lines[at].op == op for at in within)
        if pattern and not others:
            self._chunk.draft.replace(entry, [f"{_lead(entry)}{old.prefix}-COUNT-{count}{modifier}: {pattern}"])
        return bool(pattern and not others)

    def _fill(self, ahead: Sequence[Statement], later: Sequence[int | None], start: int) -> None:
        """No line is like the directive. What stands between its neighbours, in their function, is checked instead."""
        end = self._first_of(later)
        end = next((at for at in range(start, end) if self._lines[at].head), end)
        lost = list(ahead[0].entries)
        for statement, line in zip(ahead[1:], later, strict=True):
            fits = any(statement.likeness(self._lines[at]) >= FITS for at in self._window(max(0, start - 1)))
            if line is not None or fits or statement.kind is Kind.DAG:
                break
            lost += statement.entries
        lines = [at for at in range(start, end) if not self._chunk.printed.is_alias(at)]
        self._write(lost[0], lost, lines, start - 1 if ahead[0].kind is Kind.NEXT else None)

    def _write(self, at: Entry, old: Sequence[Entry], lines: Sequence[int], after: int | None) -> None:
        """Checks of whole lines, before `at` and in place of `old`."""
        printed, wording = self._chunk.printed, self._chunk.wording(self._judged, at.at)
        lines = [each for each in lines if self._lines[each].text and not printed.is_wrapping(each)]
        aliases = self._aliases(wording, lines, at)
        checks = [each for section in sections(wording, lines, after) for each in section.checks]
        depth = self._lines[lines[-1] + 1 if not old else lines[0]].depth if lines else 0
        self._change(at, old, checks, depth, aliases)

    def _replace(self, statement: Statement, line: int) -> None:
        overlay = Overlay(statement, self._lines[line], statement.entries[0])
        self._reword(overlay, statement.entries, line, (0, len(self._lines[line].text)))

    def _replace_part(self, statement: Statement, entry: Entry, at: int) -> None:
        line, lowest = self._lines[at], 0
        if entry.kind is Kind.SAME:
            place = self._places[statement.entries[statement.entries.index(entry) - 1].at]
            lowest = max(0, (place.end or 0) - line.indent)
        overlay = Overlay(statement, line, entry, lowest)
        start, end = overlay.stretch()
        if entry.kind is Kind.LABEL and line.head:
            is_bare = len(statement.entries) == 1 and not entry.directive.text.endswith("{")
            end = line.head.end + line.text.startswith("(", line.head.end) if is_bare else max(end, line.head.end)
        self._reword(overlay, [entry], at, (start if entry.kind is Kind.SAME else 0, end))

    def _reword(self, overlay: Overlay, old: Sequence[Entry], at: int, stretch: tuple[int, int]) -> None:
        kind, wording = old[0].kind, self._chunk.wording(self._judged, old[0].at)
        if kind is Kind.NEXT and self._reached(old[0].at) != at - 1:
            kind = Kind.PLAIN
        if kind is Kind.COUNT or (kind is Kind.LABEL and not self._lines[at].can_be_a_label):
            kind = Kind.PLAIN
        wording.names.wished = _without_twins(overlay.names([each.at for each in old]))
        aliases = self._aliases(wording, [at], old[0], stretch)
        checks = list(wording.checks(at, kind, *stretch))
        self._change(old[0], old, checks, checks[0].depth if checks else 0, aliases)

    def _aliases(
        self, wording: Wording, lines: Sequence[int], before: Entry, stretch: tuple[int, int] | None = None
    ) -> list[tuple[int, Check]]:
        """Checks for the definitions that these lines need and that nothing checks, each with its row."""
        checked = {place.line for place in self._places.values()}
        needed = [at for at in wording.aliases_for(lines, stretch) if at not in checked]
        needed = [at for at in needed if self._lines[at].mentions[0].subject not in wording.names.wished]
        places = [(self._chunk.place_for_alias(self._judged, at, before.at), at) for at in needed]
        return [(row, check) for row, at in places for check in wording.checks(at, Kind.DAG)]

    def _change(
        self, at: Entry, old: Sequence[Entry], checks: Sequence[Check], depth: int, aliases: list[tuple[int, Check]]
    ) -> None:
        """The new rows are laid out like that of `at`, whose pattern is taken to be of this depth."""
        draft, prefix, lead = self._chunk.draft, at.directive.prefix, _lead(at)
        plain = f"{Row(lead).indent}// "
        column = at.directive.pattern.span.start - at.directive.head.start + len(lead) - 2 * depth
        lines = [each.spelled(prefix, lead if each.kind is at.kind else plain, column) for each in checks]
        for entry in reversed(old):
            draft.replace(entry, lines if entry is at else [])
        if not old:
            draft.insert(at.at, lines)
        for row, check in reversed(aliases):
            draft.insert(row, [check.spelled(prefix, f"{draft.rows[row].indent}// ")])


def _without_twins(names: Mapping[Hashable, Binding]) -> dict[Hashable, Binding]:
    return {subject: binding for binding, subject in {each: subject for subject, each in names.items()}.items()}
