"""Updates a test chunk by chunk, and keeps only what FileCheck accepts in the whole test too."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from mlirls.analysis.diagnostics import TextEdit
from mlirls.lit.calls import DEFAULT_PREFIX
from mlirls.lit.chunks import runnable_chunks
from mlirls.lit.directives import Kind
from mlirls.lit.model import LitTest
from mlirls.lit.writing import adding
from mlirls.lit.writing.chunk import Chunk, Trial
from mlirls.lit.writing.draft import MARKER_PATTERN, Draft, Row, Unsafe, applied, drafts_of, edits_of
from mlirls.lit.writing.mending import mend
from mlirls.lit.writing.printed import code_of, is_ir
from mlirls.lit.writing.wording import Check

MOST_LINES = 20_000
"""Of one chunk's output."""
_MOST_RUNS = 4
_split_output = re.compile(r"(?m)^// -----\r?\n").split
_expects_an_error = re.compile(r"//.*\bexpected-error\b").search
_is_ir = lru_cache(maxsize=1)(is_ir)
_symbols = re.compile(r"@([\w$.]+)").findall


class Update(NamedTuple):
    text: str
    edits: list[TextEdit]
    summary: str
    notes: list[str]
    passes: bool
    """Whether all FileCheck calls pass on the new text."""


class _Verdict(NamedTuple):
    """Of one call, on the whole test."""

    matches: dict[Row, int]
    """The line of the output."""
    failures: dict[Row, str]


def update(text: str, run: Callable[[str], list[Trial]], switches: frozenset[str], offset: int | None) -> Update:
    """`run` runs the RUN lines on a text. Without an offset, all chunks are updated. Raises `Unsafe`."""
    test = LitTest(text, switches)
    if test.script.is_disabled:
        raise Unsafe("the test is disabled, or expected to fail")
    if not (trials := run(text)):
        raise Unsafe("no RUN line pipes its output to 'FileCheck %s'")
    return _Updater(test, trials, offset).finished(run)


class _Updater:
    def __init__(self, test: LitTest, trials: list[Trial], offset: int | None) -> None:
        self._text, self._trials, self._offset = test.text, trials, offset
        starts = [each.end for each in runnable_chunks(test.text, test.script)[:-1]]
        outputs = [_split_output(each.output) for each in trials]
        if any(len(each) != len(starts) + 1 for each in outputs):  # a later command has joined the chunks
            starts, outputs = [], [[each.output] for each in trials]
        self._drafts = drafts_of(test.text, starts)
        prefixes = frozenset().union(*(call.prefixes.checks for call in test.script.calls))
        self._chunks = [
            [
                Chunk(draft, trial, parts[number], prefixes, test.has_switch(trial.call, "enable-var-scope"))
                for trial, parts in zip(trials, outputs, strict=True)
            ]
            for number, draft in enumerate(self._drafts)
        ]
        self._first_lines = [[0, *accumulate(each.count("\n") + 1 for each in parts)] for parts in outputs]
        self._line_of = {row: at for at, row in enumerate(self._rows(), 1)}
        self._notes: list[str] = []
        self._judged: tuple[list[Row], list[_Verdict]] | None = None
        self._before = self._verdicts()

    def finished(self, run: Callable[[str], list[Trial]]) -> Update:
        for number in self._chosen():
            try:
                self._update(number)
            except Unsafe as error:
                self._give_up(number, str(error))
        for _ in range(_MOST_RUNS):
            self._settle()
            edits = list(edits_of(self._text, self._drafts))
            text = applied(self._text, edits)
            trials = run(text) if edits else self._trials
            if not (edits and (unsteady := self._unsteady(trials))):
                break
            for number in sorted(unsteady):
                self._give_up(number, "its output differs from one run to the next")
        else:
            raise Unsafe("the output differs from one run to the next")
        failures = {row: why for each in trials for row, why in self._verdict(each, is_final=True).failures.items()}
        for row, message in list(failures.items())[:1]:
            place = f"line {self._line_of[row]}: " if row in self._line_of else ""
            self._notes.append(f"{place}the test still fails: {message.removeprefix('error: ')}")
        return Update(text, edits, self._summary(bool(failures)), self._notes, not failures)

    def _unsteady(self, trials: Sequence[Trial]) -> set[int]:
        """An output may depend on the lines that were added, or differ from run to run."""
        pairs = zip(self._verdicts(), self._trials, trials, strict=True)
        failing = {
            row
            for verdict, first, second in pairs
            if first.output != second.output
            for row in self._verdict(second).failures
            if row not in verdict.failures
        }
        return {self._to_blame(at) for at, draft in enumerate(self._drafts) if not failing.isdisjoint(draft.rows)}

    def _to_blame(self, number: int) -> int:
        """The changed chunk that is the likeliest cause of a failure in this one."""
        changed = [at for at, each in enumerate(self._drafts) if each.is_changed]
        return max((at for at in changed if at <= number), default=changed[0])

    def _rows(self) -> list[Row]:
        return [row for draft in self._drafts for row in draft.rows]

    def _verdicts(self) -> list[_Verdict]:
        if self._judged is None or self._judged[0] != self._rows():
            self._judged = self._rows(), [self._verdict(each) for each in self._trials]
        return self._judged[1]

    def _verdict(self, trial: Trial, is_final: bool = False) -> _Verdict:
        """Until the end, a prefix may be unused."""
        rows = self._rows()
        remarks = trial.filecheck("".join(f"{row.text}\n" for row in rows), trial.output, not is_final)
        matches = {rows[at]: place.line for at, place in remarks.matches.items()}
        return _Verdict(matches, {rows[min(at, len(rows) - 1)]: why for at, why in remarks.failures.items()})

    def _chosen(self) -> Sequence[int]:
        if self._offset is None:
            return range(len(self._drafts))
        starts = [next((row.span.start for row in each.original if row.span), 0) for each in self._drafts]
        return [max((at for at, start in enumerate(starts) if start <= self._offset), default=0)]

    def _give_up(self, number: int, why: str) -> None:
        draft = self._drafts[number]
        draft.rows = list(draft.original)
        first = next((row for row in draft.rows if code_of(row.text)), draft.rows[0])
        self._notes.append(f"line {self._line_of[first]}: skipped: {why}")

    def _update(self, number: int) -> None:
        chunks, draft = self._chunks[number], self._drafts[number]
        if broken := [each for at, each in enumerate(chunks) if self._is_broken(number, at)]:
            self._mend(number, broken)
        if not any(code_of(row.text) for row in draft.rows):
            return
        if is_new := not any(each.entries() for each in chunks):
            self._require_that_it_is_unchecked(number)
        problems = [why for chunk in chunks if (why := self._add(chunks, chunk, is_new))]
        if problems and not draft.is_changed:
            raise Unsafe(problems[0])

    def _is_broken(self, number: int, call: int) -> bool:
        """Directives may fail alone and yet pass in the test, with the variables or the output of other chunks."""
        chunk = self._chunks[number][call]
        entries = [(chunk.draft.rows[each.at], each.kind) for each in chunk.entries()]

        def is_vouched_for(verdict: _Verdict) -> bool:
            are_found = all(kind is Kind.NOT or row in verdict.matches for row, kind in entries)
            return not verdict.failures or (are_found and not any(row in verdict.failures for row, _ in entries))

        if is_vouched_for(self._before[call]) or chunk.remarks().passed:
            return False
        return not is_vouched_for(self._verdicts()[call])

    def _mend(self, number: int, broken: Sequence[Chunk]) -> None:
        chunks, draft = self._chunks[number], self._drafts[number]
        sound = [each for each in chunks if all(each is not other for other in broken) and each.remarks().passed]
        needed = [(each, draft.rows[at]) for each in sound for at, _ in each.entries()]
        for done, chunk in enumerate(broken):
            _require_ir(chunk)
            self._require_own_checks(chunk)
            mend(chunk)
            rows = set(draft.rows)
            harmed = [each for each, row in needed if row not in rows]
            if harmed := harmed or [each for each in (*sound, *broken[:done]) if not each.remarks().passed]:
                raise Unsafe(self._conflict(chunk, harmed[0]))
            needed += [(chunk, draft.rows[at]) for at, _ in chunk.entries()]
        for row in set(draft.original).difference(draft.rows):
            if re.search(r"-NOT\b", row.text) and all(each.text != row.text for each in draft.rows):
                self._notes.append(f"line {self._line_of[row]}: a -NOT check no longer holds, and is removed")

    def _conflict(self, one: Chunk, other: Chunk) -> str:
        calls = one.trial.call, other.trial.call
        first, second = sorted(self._text.count("\n", 0, each.command.program.span.start) + 1 for each in calls)
        shared = min(calls[0].prefixes.checks & calls[1].prefixes.checks, default=DEFAULT_PREFIX)
        return f"the FileCheck calls on lines {first} and {second} share the prefix '{shared}', but their inputs differ"

    def _require_own_checks(self, chunk: Chunk) -> None:
        """Some tests keep the checks of several chunks in one place."""
        named = _named_but_absent(chunk)
        for others in self._chunks if named else ():
            other = next(each for each in others if each.trial is chunk.trial)
            if not other.entries() and (found := named.intersection(each.symbol for each in other.functions)):
                raise Unsafe(f"it has the checks of '@{min(found)}', which is in another chunk")

    def _require_that_it_is_unchecked(self, number: int) -> None:
        if any(_expects_an_error(row.text) for row in self._drafts[number].rows):
            raise Unsafe("the chunk expects an error")
        for call, (verdict, first_lines) in enumerate(zip(self._before, self._first_lines, strict=True)):
            others = [each[call] for each in self._chunks if not each[call].draft.is_changed]
            if verdict.failures:
                symbols = {each.symbol for each in self._chunks[number][call].functions}
                is_checked = any(symbols & _named_but_absent(each) for each in others)
            elif verdict.matches:
                lines = range(first_lines[number], first_lines[number + 1] - 1)
                is_checked = any(line in lines for line in verdict.matches.values())
            else:  # all directives are `-NOT`s, which cover the whole output
                is_checked = any(each.entries() for each in others)
            if is_checked:
                raise Unsafe("directives in another chunk check its output")

    def _add(self, chunks: Sequence[Chunk], chunk: Chunk, is_new: bool) -> str | None:
        """Gives the reason if there is something to check, but it cannot be done."""
        if is_new and chunk.entries():
            return None
        if not is_new and not (chunk.entries() and chunk.remarks().passed):
            return None
        try:
            _require_ir(chunk)
        except Unsafe as error:
            return str(error) if is_new else None
        if is_new:
            return self._add_lines(chunks, chunk, adding.all_lines(chunk.printed))
        for at in list(adding.unchecked_functions(chunk, self._symbol_at_the_cursor(chunk))):
            if why := self._add_lines(chunks, chunk, list(chunk.printed.extent(at))):
                return why if self._offset is not None else None
        return None

    def _add_lines(self, chunks: Sequence[Chunk], chunk: Chunk, lines: list[int]) -> str | None:
        """With the prefix that the most calls share, of those that suit all their calls."""
        readers = Counter(prefix for each in self._trials for prefix in each.call.prefixes.checks)
        prefixes = sorted(chunk.trial.call.prefixes.checks, key=lambda it: (-readers[it], it != DEFAULT_PREFIX, it))
        rows, why = list(chunk.draft.rows), None
        for prefix in prefixes:
            adding.add(chunk, [at for at in lines if chunk.printed.lines[at].text], prefix)
            sharing = [chunk, *(each for each in chunks if prefix in each.trial.call.prefixes.checks)]
            if (failing := next((each for each in sharing if not each.remarks().passed), None)) is None:
                return None
            failure = next(iter(failing.remarks().failures.values()))
            why = f"the new directives do not pass ({failure})" if failing is chunk else self._conflict(chunk, failing)
            chunk.draft.rows = list(rows)
        return why

    def _symbol_at_the_cursor(self, chunk: Chunk) -> str | None:
        """The comments above a function belong to it."""
        rows = [row for row in chunk.draft.original if row.span and code_of(row.text)]
        ends = (row.span.end for row in rows if row.span and self._offset is not None and row.span.end > self._offset)
        end = next(ends, len(self._text) if self._offset is not None else -1)
        above = [each.symbol for each in chunk.functions if each.row.span and each.row.span.end <= end]
        return above[-1] if above else None

    def _settle(self) -> None:
        """Directives that pass alone can still match an earlier chunk's output, or disturb the checks around them."""
        anchored: dict[int, list[tuple[Draft, Row]]] = {}
        while trouble := next(self._troubles(), None):
            number, call, why = trouble
            if number not in anchored:
                anchored[number] = list(self._anchor(number, call))
                continue
            for draft, row in anchored[number]:
                draft.rows = [each for each in draft.rows if each is not row]
            self._give_up(number, f"the new directives pass alone, but not with the rest of the test ({why})")

    def _troubles(self) -> Iterator[tuple[int, int, str]]:
        """The changed chunk that is to blame, the call, and why."""
        if not any(each.is_changed for each in self._drafts):
            return
        for call, (before, after) in enumerate(zip(self._before, self._verdicts(), strict=True)):
            for number, draft in enumerate(self._drafts):
                start = self._first_lines[call][number]
                new = {row for row in draft.rows if not row.span and MARKER_PATTERN not in row.text}
                for row in draft.rows:
                    should_pass = new or not before.failures or row in before.matches
                    if row in after.failures and row not in before.failures and should_pass:
                        yield self._to_blame(number), call, after.failures[row]
                    elif row in new and after.matches.get(row, start) < start:
                        yield self._to_blame(number), call, "they match the output of an earlier chunk"

    def _anchor(self, number: int, call: int) -> Iterator[tuple[Draft, Row]]:
        """A label for each marker since the last label, so that FileCheck is past them all."""
        entries = self._chunks[number][call].entries()
        for at in range(number, 0, -1) if entries else ():
            chunk = self._chunks[at][call]
            if at < number and any(each.kind is Kind.LABEL for each in chunk.entries()):
                break
            if any(MARKER_PATTERN in row.text for row in chunk.draft.rows):
                break
            chunk.draft.insert(1, [Check(Kind.LABEL, MARKER_PATTERN, 0).spelled(entries[0].directive.prefix, "// ")])
            yield chunk.draft, chunk.draft.rows[1]

    def _summary(self, fails: bool) -> str:
        old = Counter(row.text for draft in self._drafts for row in draft.original)
        new = Counter(row.text for row in self._rows())
        written, removed = (new - old).total(), (old - new).total()
        if count := written or removed:
            lines = f"{count} CHECK line{'s' * (count > 1)}"
            return f"wrote {lines}" + f" and removed {removed}" * bool(removed) if written else f"removed {lines}"
        if any(each.is_changed for each in self._drafts):
            return "moved CHECK lines"
        return "changed nothing" if fails or self._notes else "the CHECK lines are up to date"


def _named_but_absent(chunk: Chunk) -> set[str]:
    """The symbols that its directives look for, and that neither its input nor its output has."""
    named = {name for _, each in chunk.entries() if each.kind is not Kind.NOT for name in _symbols(each.text)}
    named.difference_update(_symbols(chunk.output))
    return named and named.difference(each.symbol for each in chunk.functions)


def _require_ir(chunk: Chunk) -> None:
    if chunk.output.count("\n") > MOST_LINES:
        raise Unsafe(f"its output has more than {MOST_LINES:,} lines")
    if not _is_ir(chunk.trial.output):  # all of it, since messages are not printed with their chunks
        raise Unsafe("the output is not MLIR alone")
    if not any(line.op for line in chunk.printed.lines):
        raise Unsafe("its output has no op")
    if "match-full-lines" in chunk.trial.call.switches:
        raise Unsafe("FileCheck is called with --match-full-lines")
