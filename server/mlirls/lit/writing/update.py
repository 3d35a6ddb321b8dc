"""Updates a test chunk by chunk, and keeps only what FileCheck accepts in the whole test too."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from mlirls.analysis.diagnostics import TextEdit, applied
from mlirls.analysis.splitting import runs_split_file
from mlirls.lit.calls import DEFAULT_PREFIX
from mlirls.lit.model import LitTest
from mlirls.lit.writing import adding
from mlirls.lit.writing.chunk import Chunk, Trial
from mlirls.lit.writing.draft import Row, Unsafe, edits_of
from mlirls.lit.writing.mending import mend
from mlirls.lit.writing.printed import code_of, is_ir
from mlirls.lit.writing.whole import Whole

_MOST_LINES = 20_000
"""Of one chunk's output."""
_MOST_RUNS = 4
_MOST_LINES_LISTED = 8
_expectations = re.compile(r"(?<![\w-])expected-(error|warning|remark)\b").findall
_is_ir = lru_cache(maxsize=1)(is_ir)


class Update(NamedTuple):
    text: str
    edits: list[TextEdit]
    summary: str
    notes: list[str]
    passes: bool
    """Whether all FileCheck calls pass on the new text."""


def update(text: str, run: Callable[[str], list[Trial]], switches: frozenset[str], offset: int | None) -> Update:
    """`run` runs the RUN lines on a text. Without an offset, all chunks are updated. Raises `Unsafe`."""
    test = LitTest(text, switches)
    if test.script.is_disabled:
        raise Unsafe("the test is disabled, or expected to fail")
    if runs_split_file(text):
        raise Unsafe("the test is cut up by split-file, and its parts may be in any language")
    if not (trials := run(text)):
        raise Unsafe("no RUN line pipes its output to 'FileCheck %s'")
    return _Updater(test, trials, offset).finished(run)


class _Updater:
    def __init__(self, test: LitTest, trials: list[Trial], offset: int | None) -> None:
        self._text, self._trials, self._offset = test.text, trials, offset
        self._whole = Whole(test, trials)
        self._drafts, self._chunks = self._whole.drafts, self._whole.chunks
        self._line_of = {row: at for at, row in enumerate(self._whole.rows(), 1)}
        self._notes: dict[str, list[int]] = {}
        """The lines that each is about."""
        counts = [sum(bool(each[call].entries()) for each in self._chunks) for call in range(len(trials))]
        self._has_checks = any(counts)
        self._is_general = [not count or 2 * count >= max(counts) for count in counts]
        """Of each call. One that checks only a few chunks gets no new ones."""

    def finished(self, run: Callable[[str], list[Trial]]) -> Update:
        for number in self._chosen():
            try:
                self._update(number)
            except Unsafe as error:
                self._give_up(number, str(error))
        for _ in range(_MOST_RUNS):
            for number, why in self._whole.settle():
                self._give_up(number, f"the new directives pass alone, but not with the rest of the test ({why})")
            edits = list(edits_of(self._text, self._drafts))
            text = applied(self._text, edits)
            trials = run(text) if edits else self._trials
            if not (edits and (unsteady := self._whole.unsteady(trials))):
                break
            for number in sorted(unsteady):
                self._give_up(number, "its output differs from one run to the next")
        else:
            raise Unsafe("the output differs from one run to the next")
        failures = {row: why for each in trials for row, why in self._whole.verdict(each, True).failures.items()}
        for row, message in list(failures.items())[:1]:
            self._note(row, f"the test still fails: {message.removeprefix('error: ')}")
        notes = [_listed(lines) + note for note, lines in self._notes.items()]
        return Update(text, edits, self._summary(bool(failures)), notes, not failures)

    def _chosen(self) -> Sequence[int]:
        if self._offset is None:
            return range(len(self._drafts))
        starts = [next((row.span.start for row in each.original if row.span), 0) for each in self._drafts]
        return [max((at for at, start in enumerate(starts) if start <= self._offset), default=0)]

    def _give_up(self, number: int, why: str) -> None:
        draft = self._drafts[number]
        draft.undo()
        first = next((row for row in draft.rows if code_of(row.text)), draft.rows[0])
        self._note(first, f"skipped: {why}")

    def _note(self, row: Row, note: str) -> None:
        self._notes.setdefault(note, []).extend([self._line_of[row]] if row.span else [])

    def _update(self, number: int) -> None:
        chunks, draft = self._chunks[number], self._drafts[number]
        if broken := [call for call in range(len(chunks)) if self._whole.is_broken(number, call)]:
            self._mend(number, broken)
        if len(self._drafts) > 1 and not any(code_of(row.text) for row in draft.rows):
            return
        if is_new := not any(each.entries() for each in chunks):
            self._require_that_it_is_unchecked(number)
        problems = [why for chunk in compress(chunks, self._is_general) if (why := self._add(chunks, chunk, is_new))]
        if problems and not draft.is_changed:
            raise Unsafe(problems[0])

    def _mend(self, number: int, calls: Sequence[int]) -> None:
        chunks, draft = self._chunks[number], self._drafts[number]
        broken = [chunks[call] for call in calls]
        if symbol := next(filter(None, (self._whole.foreign_function(number, call) for call in calls)), None):
            raise Unsafe(f"it has the checks of '@{symbol}', which is in another chunk")
        sound = [each for call, each in enumerate(chunks) if call not in calls and each.passes]
        needed = [(each, draft.rows[at]) for each in sound for at, _ in each.entries()]
        for done, chunk in enumerate(broken):
            _require_ir(chunk)
            mend(chunk)
            rows = set(draft.rows)
            harmed = [each for each, row in needed if row not in rows]
            if harmed := harmed or [each for each in (*sound, *broken[:done]) if not each.passes]:
                raise Unsafe(self._conflict(chunk, harmed[0]))
            needed += [(chunk, draft.rows[at]) for at, _ in chunk.entries()]
        for row in set(draft.original).difference(draft.rows):
            if re.search(r"-NOT\b", row.text) and all(each.text != row.text for each in draft.rows):
                self._note(row, "a -NOT check no longer holds, and is removed")

    def _conflict(self, one: Chunk, other: Chunk) -> str:
        calls = one.trial.call, other.trial.call
        first, second = sorted(self._text.count("\n", 0, each.command.program.span.start) + 1 for each in calls)
        shared = min(calls[0].prefixes.checks & calls[1].prefixes.checks, default=DEFAULT_PREFIX)
        return f"the FileCheck calls on lines {first} and {second} share the prefix '{shared}', but their inputs differ"

    def _require_that_it_is_unchecked(self, number: int) -> None:
        expected = {kind for row in self._drafts[number].rows for kind in _expectations(row.text)}
        if "error" in expected or (expected and self._offset is None and self._has_checks):
            raise Unsafe(f"the chunk has an expected-{min(expected)}")
        if any(self._whole.is_checked_by_another(number, call) for call in range(len(self._trials))):
            raise Unsafe("directives in another chunk check its output")

    def _add(self, chunks: Sequence[Chunk], chunk: Chunk, is_new: bool) -> str | None:
        """Gives the reason if there is something to check, but it cannot be done."""
        if is_new and chunk.entries():
            return None
        if not is_new and not (chunk.entries() and chunk.passes):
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
            if (failing := next((each for each in sharing if not each.passes), None)) is None:
                return None
            failure = next(iter(failing.judged().remarks.failures.values()))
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

    def _summary(self, fails: bool) -> str:
        old = Counter(row.text for draft in self._drafts for row in draft.original)
        new = Counter(row.text for row in self._whole.rows())
        written, removed = (new - old).total(), (old - new).total()
        if count := written or removed:
            lines = f"{count} CHECK line{'s' * (count > 1)}"
            return f"wrote {lines}" + f" and removed {removed}" * bool(removed) if written else f"removed {lines}"
        if any(each.is_changed for each in self._drafts):
            return "moved CHECK lines"
        return "changed nothing" if fails or self._notes else "the CHECK lines are up to date"


def _listed(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - _MOST_LINES_LISTED} more" * (len(lines) > _MOST_LINES_LISTED)
    numbers = ", ".join(map(str, sorted(lines)[:_MOST_LINES_LISTED]))
    return f"line{'s' * (len(lines) > 1)} {numbers}{more}: " * bool(lines)


def _require_ir(chunk: Chunk) -> None:
    if chunk.output.count("\n") > _MOST_LINES:
        raise Unsafe(f"its output has more than {_MOST_LINES:,} lines")
    if not _is_ir(chunk.trial.output):  # all of it, since messages are not printed with their chunks
        raise Unsafe("the output is not MLIR alone")
    if not any(line.op for line in chunk.printed.lines):
        raise Unsafe("its output has no op")
    if "match-full-lines" in chunk.trial.call.switches:
        raise Unsafe("FileCheck is called with --match-full-lines")
