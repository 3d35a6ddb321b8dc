"""Colour, text that is safe to print, and a progress bar."""

from __future__ import annotations

import os
import re
import sys
import time
import unicodedata
from typing import TextIO

BOLD, RED, GREEN, MAGENTA, CYAN, FAINT = "1", "1;31", "1;32", "1;35", "1;36", "2"
_SECONDS_BEFORE_A_BAR = 0.7
_SECONDS_BETWEEN_DRAWINGS = 0.1
_BAR_WIDTH = 24
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return not os.environ.get("NO_COLOR") and (bool(os.environ.get("FORCE_COLOR")) or is_terminal(stream))


def printable(text: str) -> str:
    """A file's control characters must not reach the terminal."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else "\ufffd" for each in text.replace("\t", "    "))


def harmless(text: str) -> str:
    """For a name that a program will read: only what commands a terminal is replaced, and odd spaces stay."""
    return _CONTROL.sub("\ufffd", text)


def width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


class ProgressBar:
    """On standard error, if that is a terminal and the work takes a while."""

    def __init__(self, files: int) -> None:
        self._files = files
        self._due = time.monotonic() + _SECONDS_BEFORE_A_BAR if is_terminal(sys.stderr) else float("inf")
        self._is_drawn = False

    def show(self, done: float) -> None:
        if time.monotonic() >= self._due:
            self._due, self._is_drawn = time.monotonic() + _SECONDS_BETWEEN_DRAWINGS, True
            share = done / self._files
            bar = ("#" * int(_BAR_WIDTH * share)).ljust(_BAR_WIDTH, "-")
            print(f"\r[{bar}] {share:4.0%}  {int(done)}/{self._files}\x1b[K", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_drawn:
            self._is_drawn = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
