"""The chunks of a test together. Directives that pass alone can still disturb, or be disturbed by, the others."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from mlirls.lit.chunks import runnable_chunks
from mlirls.lit.directives import Kind
from mlirls.lit.model import LitTest
from mlirls.lit.writing.chunk import Chunk, Trial
from mlirls.lit.writing.draft import MARKER_PATTERN, Draft, Row, drafts_of
from mlirls.lit.writing.wording import Check

_split_output = re.compile(r"(?m)^// -----\r?\n").split
_symbols = re.compile(r"@([\w$.]+)").findall


class Verdict(NamedTuple):
    """Of one call, on the whole test."""

    matches: dict[Row, int]
    """The line of the output."""
    failures: dict[Row, str]


class Whole:
    """A chunk is known by its `number`, and a FileCheck call by its index, `call`."""

    def __init__(self, test: LitTest, trials: list[Trial]) -> None:
        self.trials = trials
        starts = [each.end for each in runnable_chunks(test.text, test.script)[:-1]]
        outputs = [_split_output(each.output) for each in trials]
        if any(len(each) != len(starts) + 1 for each in outputs):  # a later command has joined the chunks
            starts, outputs = [], [[each.output] for each in trials]
        self.drafts = drafts_of(test.text, starts)
        prefixes = frozenset().union(*(call.prefixes.checks for call in test.script.calls))
        self.chunks = [
            [
                Chunk(draft, trial, parts[number], prefixes, test.has_switch(trial.call, "enable-var-scope"))
                for trial, parts in zip(trials, outputs, strict=True)
            ]
            for number, draft in enumerate(self.drafts)
        ]
        self._first_lines = [[0, *accumulate(each.count("\n") + 1 for each in parts)] for parts in outputs]
        self._judged: tuple[list[Row], list[Verdict]] | None = None
        self._before = self._verdicts()

    def rows(self) -> list[Row]:
        return [row for draft in self.drafts for row in draft.rows]

    def verdict(self, trial: Trial, is_final: bool = False) -> Verdict:
        """Until the end, a prefix may be unused."""
        rows = self.rows()
        remarks = trial.filecheck("".join(f"{row.text}\n" for row in rows), trial.output, not is_final)
        matches = {rows[at]: place.line for at, place in remarks.matches.items()}
        return Verdict(matches, {rows[min(at, len(rows) - 1)]: why for at, why in remarks.failures.items()})

    def _verdicts(self) -> list[Verdict]:
        if self._judged is None or self._judged[0] != self.rows():
            self._judged = self.rows(), [self.verdict(each) for each in self.trials]
        return self._judged[1]

    def is_broken(self, number: int, call: int) -> bool:
        """Directives may fail alone and yet pass in the test, with the variables or the output of other chunks."""
        chunk = self.chunks[number][call]
        entries = [(chunk.draft.rows[each.at], each.kind) for each in chunk.entries()]

        def is_vouched_for(verdict: Verdict) -> bool:
            are_found = all(kind is Kind.NOT or row in verdict.matches for row, kind in entries)
            return not verdict.failures or (are_found and not any(row in verdict.failures for row, _ in entries))

        if is_vouched_for(self._before[call]) or chunk.passes:
            return False
        return not is_vouched_for(self._verdicts()[call])

    def foreign_function(self, number: int, call: int) -> str | None:
        """One of another chunk that this chunk checks. Some tests keep all their checks in one place."""
        named = _named_but_absent(self.chunks[number][call])
        unchecked = (each[call] for each in self.chunks if named and not each[call].entries())
        return next((each.symbol for other in unchecked for each in other.functions if each.symbol in named), None)

    def is_checked_by_another(self, number: int, call: int) -> bool:
        before, others = self._before[call], [each[call] for each in self.chunks if not each[call].draft.is_changed]
        if before.failures:
            symbols = {each.symbol for each in self.chunks[number][call].functions}
            return any(symbols & _named_but_absent(each) for each in others)
        if not before.matches:  # all directives are `-NOT`s, which cover the whole output
            return any(each.entries() for each in others)
        first, end = self._first_lines[call][number : number + 2]
        rows = {row for row, line in before.matches.items() if first <= line < end - 1}
        return any(not rows.isdisjoint(each.draft.rows) and not each.passes for each in others if rows)

    def settle(self) -> Iterator[tuple[int, str]]:
        """Undoes the changes that do not pass with the rest, and gives each such chunk with the reason."""
        anchored: dict[int, list[tuple[Draft, Row]]] = {}
        while trouble := next(self._troubles(), None):
            number, call, why = trouble
            if number not in anchored:
                anchored[number] = list(self._anchor(number, call))
                continue
            for draft, row in anchored[number]:
                draft.rows = [each for each in draft.rows if each is not row]
            self.drafts[number].undo()
            yield number, why

    def unsteady(self, again: Sequence[Trial]) -> set[int]:
        """The chunks to blame if another run fails. An output may depend on line numbers, or on chance."""
        failing = {
            row
            for verdict, first, second in zip(self._verdicts(), self.trials, again, strict=True)
            if first.output != second.output
            for row in self.verdict(second).failures
            if row not in verdict.failures
        }
        return {self._to_blame(at) for at, draft in enumerate(self.drafts) if not failing.isdisjoint(draft.rows)}

    def _to_blame(self, number: int) -> int:
        """The changed chunk that is the likeliest cause of a failure in this one."""
        changed = [at for at, each in enumerate(self.drafts) if each.is_changed]
        return max((at for at in changed if at <= number), default=changed[0])

    def _troubles(self) -> Iterator[tuple[int, int, str]]:
        """The chunk to blame, the call, and why."""
        if not any(each.is_changed for each in self.drafts):
            return
        for call, (before, after) in enumerate(zip(self._before, self._verdicts(), strict=True)):
            for number, draft in enumerate(self.drafts):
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
        entries = self.chunks[number][call].entries()
        prefixes = self.trials[call].call.prefixes
        for at in range(number, 0, -1) if entries else ():
            chunk = self.chunks[at][call]
            has_a_label = at < number and any(each.kind is Kind.LABEL for each in chunk.entries())
            if has_a_label or chunk.draft.is_anchored(prefixes):
                break
            chunk.draft.insert(1, [Check(Kind.LABEL, MARKER_PATTERN, 0).spelled(entries[0].directive.prefix, "// ")])
            yield chunk.draft, chunk.draft.rows[1]


def _named_but_absent(chunk: Chunk) -> set[str]:
    """The symbols that its directives look for, and that neither its input nor its output has."""
    named = {name for _, each in chunk.entries() if each.kind is not Kind.NOT for name in _symbols(each.text)}
    named.difference_update(_symbols(chunk.output))
    return named and named.difference(each.symbol for each in chunk.functions)
