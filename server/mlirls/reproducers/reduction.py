"""Shrinks an input while the user's `*-opt` fails on it in the same way."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Sequence
from itertools import chain
from threading import Event
from typing import NamedTuple

from mlirls.opt.process import Cancelled, Outcome
from mlirls.opt.tool import Tool, encoded
from mlirls.reproducers import Refusal
from mlirls.reproducers.definitions import Resources, resources_for, split_resources
from mlirls.reproducers.draft import Draft
from mlirls.reproducers.failure import Failure, failure_of
from mlirls.reproducers.flags import UNREGISTERED, Flags, for_reading, heading
from mlirls.reproducers.outline import rows_of
from mlirls.reproducers.steps import Step, steps, with_arguments_for_stand_ins

_FIRST_PATIENCE = 16
"""How many runs in a row a step may waste before the others get their turn."""
_LEAST_SECONDS_FOR_A_RUN = 10
_SLOWEST_RUN = 10
"""In times the first."""
_GENERIC, _LOCATIONS = "--mlir-print-op-generic", "--mlir-print-debuginfo"
_UNVERIFIED = "--mlir-very-unsafe-disable-verifier-on-parsing"


class Reduced(NamedTuple):
    text: str
    summary: str


class Limits(NamedTuple):
    seconds: float
    stop: Event
    """Once it is set, the smallest text so far is the result."""
    report: Callable[[int, int], None]
    """It is told how many lines are left, and of how many."""


class _OutOfTime(Exception):
    pass


def reduce(chunks: Sequence[str], choices: Sequence[Flags], tool: Tool, limits: Limits) -> Reduced:
    """The first chunk that fails with one of the choices of flags. Raises `Refusal` and `ToolError`."""
    deadline = time.monotonic() + limits.seconds
    try:
        for flags in choices:
            for chunk in chunks:
                if (reduction := _Reduction(tool, flags, limits, deadline)).fails_on(chunk):
                    return reduction.run(chunk)
    except _OutOfTime:
        raise Refusal(f"the time limit of {limits.seconds:g} s ran out before the first step") from None
    except Cancelled:
        raise Refusal("stopped before the first step") from None
    tried = " or ".join(f"with {' '.join(flags)}" if flags else "without passes" for flags in choices)
    raise Refusal(f"{tool.name} does not fail on this input {tried}")


def _line_count(text: str) -> int:
    return sum(1 for line in text.split("\n") if line.strip())


class _Reduction:
    def __init__(self, tool: Tool, flags: Flags, limits: Limits, deadline: float) -> None:
        self._tool, self._flags, self._limits, self._deadline = tool, flags, limits, deadline
        self._stop: Event | None = limits.stop
        self._seconds_for_a_run = limits.seconds
        self._wanted = Failure("", ())
        self._is_valid = self._must_verify = False
        self._prefers_arguments = False
        self._draft = Draft([])
        self._resources: Resources = {}
        self._tried: set[bytes] = set()
        self._first_size = 0

    def fails_on(self, text: str) -> bool:
        start = time.monotonic()
        if (failure := self._failure(text)) is None:
            return False
        self._seconds_for_a_run = max(_LEAST_SECONDS_FOR_A_RUN, _SLOWEST_RUN * (time.monotonic() - start))
        self._wanted = failure
        if failure.frames and not self._fails_alike(text):  # as after a stack overflow
            self._wanted = failure._replace(frames=())
        return True

    def run(self, original: str) -> Reduced:
        name, words = self._tool.name, self._wanted.words
        if "not found for custom op" in words:
            raise Refusal(f"{name} lacks a dialect of this input, so name your own *-opt ({words})")
        if self._fails_alike(""):
            raise Refusal(f"{name} fails in the same way on an empty input ({words})")
        is_generic = self._start_from(original)
        ending = ""
        try:
            self._shrink()
        except _OutOfTime:
            ending = f" The time limit of {self._limits.seconds:g} s ended it."
        except Cancelled:
            ending = " It was stopped early."
        self._stop, self._deadline = None, float("inf")
        text = min(self._tidied(is_generic), original.strip() + "\n", key=_line_count)
        is_strict = self._fails_alike(text, f"{UNREGISTERED}=false")
        flags = [*[UNREGISTERED] * (not is_strict), *self._tool.arguments, *self._flags]
        summary = f"Reduced from {_line_count(original):,} lines to {_line_count(text):,}.{ending}"
        return Reduced(heading(name, flags, [words, summary]) + text, summary)

    def _start_from(self, original: str) -> bool:
        """In generic form, every dialect's types and branches can be read. Says whether that form fails too."""
        plain = self._outcome(original, *for_reading(self._flags), _GENERIC)
        printing = (_GENERIC,) if plain.status == 0 else (_GENERIC, _UNVERIFIED)
        forms: list[Callable[[], str]] = [
            lambda: self._printed(original, *printing),
            lambda: self._printed(original, *printing, _LOCATIONS),
            lambda: original,
        ]
        for form in forms:
            body, self._resources = split_resources(form())
            self._draft = Draft.of(rows_of(body))
            if self._draft.rows and self._fails_alike(self._text(self._draft.rows)):
                self._first_size = len(self._draft.rows)
                self._must_verify = self._verifies(self._draft.rows, plain.status == 0)
                self._is_valid = plain.status == 0
                return form is not forms[-1]
        raise Refusal(f"the failure does not come each time, or depends on comments or names ({self._wanted.words})")

    def _shrink(self) -> None:
        patience = _FIRST_PATIENCE
        while True:
            before = self._draft
            is_thorough = all([self._take(step, patience) for step in steps(lambda: self._draft)])  # noqa: C419
            if self._draft is before:
                if is_thorough:
                    return
                patience *= 4

    def _take(self, step: Step, patience: int) -> bool:
        """All of its parts at once, then halves, quarters and so on. Says whether it got down to single ones."""
        parts, wasted = step.parts(self._draft), 0
        size = len(parts)
        while size:
            end = len(parts)
            while end > 0:  # from the end, since users go before what they use
                start = max(0, end - size)
                if self._adopt(self._draft.edited(step.without(self._draft, parts[start:end]))):
                    parts, wasted = step.parts(self._draft), 0
                elif (wasted := wasted + 1) > patience:
                    return False
                end = min(start, len(parts))
            size = min(size > 1 and (size + 1) // 2, len(parts))
        return True

    def _adopt(self, rows: list[str] | None) -> bool:
        """Stand-ins may cause a failure of their own. Once arguments have done better, those are tried first."""
        self._check_limits()
        if not rows or rows == self._draft.rows:
            return False
        for as_arguments in (self._prefers_arguments, not self._prefers_arguments):
            if (candidate := with_arguments_for_stand_ins(rows) if as_arguments else rows) is None:
                continue
            if (failure := self._failure_of_candidate(candidate)) is None:
                break
            if failure.repeats(self._wanted):
                if self._must_verify and not self._verifies(candidate, self._is_valid):
                    continue
                self._draft = Draft(candidate)
                self._prefers_arguments |= as_arguments
                self._limits.report(len(candidate), self._first_size)
                return True
        return False

    def _failure_of_candidate(self, rows: Sequence[str]) -> Failure | None:
        """None too for one that has been tried, so that no round repeats another."""
        text = self._text(rows)
        if (digest := hashlib.sha256(encoded(text)).digest()) in self._tried:
            return None
        self._tried.add(digest)
        return self._failure(text)

    def _verifies(self, rows: Sequence[str], is_valid: bool) -> bool:
        """An input that was not valid must be so once the op that has the error is gone."""
        failure = self._failure(self._text(rows), for_reading(self._flags))
        if is_valid or not failure or not failure.line:
            return failure is None
        op = (draft := Draft(rows)).op_on_line(failure.line)
        mended = draft.edited(dict.fromkeys(op.rows, "")) if op else None
        return mended is not None and self._verifies(mended, is_valid=True)

    def _tidied(self, is_generic: bool) -> str:
        """The most readable form that fails too."""
        text = self._draft.indented()
        resources = resources_for(text, self._resources)
        ways = [(), (_LOCATIONS,), (_GENERIC, _UNVERIFIED), (_GENERIC,)] if is_generic else []
        forms = (self._printed(text + resources, *way) for way in ways)
        for form in chain(forms, [self._draft.with_plain_names() + resources]):
            if form and self._fails_alike(form):
                return form.rstrip() + "\n"
        return text + resources

    def _text(self, rows: Sequence[str]) -> str:
        body = "\n".join(rows) + "\n"
        return body + resources_for(body, self._resources)

    def _printed(self, text: str, *flags: str) -> str:
        outcome = self._outcome(text, *for_reading(self._flags), *flags)
        return outcome.output.decode(errors="replace") if outcome.status == 0 else ""

    def _fails_alike(self, text: str, *more: str) -> bool:
        failure = self._failure(text, (*self._flags, *more))
        return failure is not None and failure.repeats(self._wanted)

    def _failure(self, text: str, flags: Flags | None = None) -> Failure | None:
        outcome = self._outcome(text, *(self._flags if flags is None else flags))
        return failure_of(self._tool, outcome, self._seconds_for_a_run)

    def _outcome(self, text: str, *flags: str) -> Outcome:
        seconds = min(self._seconds_for_a_run, self._check_limits())
        outcome = self._tool.run(encoded(text), *flags, seconds=seconds, cancel=self._stop)
        if outcome.status is None:
            self._check_limits()
        return outcome

    def _check_limits(self) -> float:
        """The seconds that are left."""
        if self._stop and self._stop.is_set():
            raise Cancelled
        if (left := self._deadline - time.monotonic()) <= 0:
            raise _OutOfTime
        return left
