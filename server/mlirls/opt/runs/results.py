"""What a run of a test gives. Lines count from 0."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class CannotRun(Exception):
    """The test has no verdict. The message is for the user."""


class Verdict(StrEnum):
    """By lit's names."""

    PASS = "PASS"
    FAIL = "FAIL"
    XFAIL = "XFAIL"
    XPASS = "XPASS"
    UNSUPPORTED = "UNSUPPORTED"

    @property
    def is_failure(self) -> bool:
        return self in (Verdict.FAIL, Verdict.XPASS)


_SUMMARIES = {
    Verdict.PASS: "passed",
    Verdict.XFAIL: "failed, as it is expected to",
    Verdict.XPASS: "passed, but is expected to fail",
    Verdict.UNSUPPORTED: "skipped, since it is not supported here",
}


class Failure(NamedTuple):
    line: int
    """Of the test."""
    message: str
    output_line: int | None = None
    """The line of FileCheck's input that is nearest to what was wanted."""


class Value(NamedTuple):
    """What a FileCheck variable held on a line of the test."""

    line: int
    name: str
    text: str


class Match(NamedTuple):
    """Where a directive matched. Columns are those of FileCheck's input with each run of blanks made one."""

    line: int
    output_line: int
    column: int
    length: int
    """0 in a line that is not ASCII."""


@dataclass
class Report:
    verdict: Verdict = Verdict.PASS
    failures: list[Failure] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    output: str = ""
    """Of the first command that failed, or else of all. Only failures in it have an `output_line`."""
    log: str = ""
    """The commands, and what they complained of."""
    notes: list[str] = field(default_factory=list)
    """What lit might have done otherwise."""
    is_sure: bool = True
    """It is not if lit might skip the test, or expect it to fail."""

    @property
    def summary(self) -> str:
        if self.verdict is Verdict.FAIL:
            first = self.failures[0]
            more = f" (and {len(self.failures) - 1} more)" * (len(self.failures) > 1)
            return f"failed on line {first.line + 1}{more}: {first.message.partition(chr(10))[0]}"
        return _SUMMARIES[self.verdict]
