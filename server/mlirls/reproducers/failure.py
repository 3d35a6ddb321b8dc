"""How a run of the user's `*-opt` failed, without what differs between two inputs that have the same fault."""

from __future__ import annotations

import re
from itertools import dropwhile
from typing import NamedTuple

from mlirls.opt.process import Outcome
from mlirls.opt.refusals import STANDARD_INPUT
from mlirls.opt.tool import Tool
from mlirls.reproducers.draft import STAND_IN_NAME

_FRAMES_COMPARED = 2
_FRAMES_OF_A_HANDLER = 4
_errors = re.compile(rf"(?m)^(?:{STANDARD_INPUT}:(\d++):\d++: |\S[^\n]*?: )??error: ([^\r\n]*+)").findall
_incidentals = re.compile(rf"(?<=[%^])[\w.$#-]++|(?<={STANDARD_INPUT})\"?:\d++:\d++|\b0x[0-9a-f]{{8,}}").sub
# A library is loaded at the start of a page, so only the last three digits of an address are the same in each run.
_frames = re.compile(r"(?m)^ *+#?\d++ ([^\n]*?\b0x[0-9a-fA-F]*([0-9a-fA-F]{3})\b[^\n]*+)").findall
_is_of_the_system = re.compile(r"\blib(?:c[.-]|pthread|system_)|ucrtbase|ntdll").search


class Failure(NamedTuple):
    words: str
    """For the user."""
    gists: tuple[str, ...]
    """Of the crash, or of each error."""
    frames: tuple[str, ...] = ()
    """Where it crashed, if it gave no reason."""
    line: int | None = None

    def repeats(self, first: Failure) -> bool:
        """Errors may come in another order each time. One about a stand-in is of our own making."""
        blames_us = any(STAND_IN_NAME in gist for gist in set(self.gists).difference(first.gists))
        return first.gists[0] in self.gists and first.frames in ((), self.frames) and not blames_us


def failure_of(tool: Tool, outcome: Outcome, seconds: float) -> Failure | None:
    if outcome.status == 0:
        return None
    if crash := tool.failure(outcome, seconds):
        return Failure(crash, (_incidentals("", crash),), () if "): " in crash else _innermost_frames(outcome.log))
    if errors := _errors(outcome.log):
        line, message = errors[0]
        gists = tuple(_incidentals("", each) for _, each in errors)
        return Failure(f"error: {message}", gists, line=int(line) if line else None)
    said = outcome.log.strip().partition("\n")[0]
    return Failure(said or f"{tool.name} failed without a message", (_incidentals("", said),))


def _innermost_frames(log: str) -> tuple[str, ...]:
    """Below the signal's handler and the C library. Those further out depend on whether threads were used."""
    frames = _frames(log)
    below = list(dropwhile(lambda frame: not _is_of_the_system(frame[0]), frames[: 3 * _FRAMES_OF_A_HANDLER]))
    own = [address for text, address in below if not _is_of_the_system(text)][:_FRAMES_COMPARED]
    return tuple(own or (address for _, address in frames[: _FRAMES_OF_A_HANDLER + _FRAMES_COMPARED]))
