"""Jobs done in forked copies of this process, which start at once and know all that it knows."""

from __future__ import annotations

import gc
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from threading import Thread
from typing import TYPE_CHECKING, Generic, NoReturn, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Job = TypeVar("Job")
Result = TypeVar("Result")

_SECONDS_BETWEEN_MESSAGES = 0.01
_SECONDS_BETWEEN_LOOKS_AT_THE_PARENT = 0.2
_NICENESS = 5


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Forks(Generic[Job, Result]):
    """Each does its share of the jobs from the last one backwards, to meet a parent that starts with the first.

    The parent never waits for them, so one that cannot start, dies or hangs costs only its help.
    """

    def __init__(self, jobs: Sequence[Job], work: Callable[[Job], Result | None], count: int) -> None:
        from multiprocessing import Pipe  # slow to import, and most files are small

        self._jobs = jobs
        self._children: list[int] = []
        self._pipes: list[Connection[object, list[tuple[int, Result]]]] = []
        self._next_look = 0.0
        parent = os.getpid()
        for number in range(count if sys.platform != "win32" else 0):
            share = range(len(jobs) * number // count, len(jobs) * (number + 1) // count)
            try:
                reader, writer = Pipe(duplex=False)
                with warnings.catch_warnings(action="ignore"):  # about our threads, none of whose locks a child needs
                    child = os.fork()
            except OSError:
                break
            if not child:
                self._help(parent, share, work, writer)
            writer.close()
            self._children.append(child)
            self._pipes.append(reader)

    def results(self) -> Iterator[tuple[Job, Result]]:
        """Those that have come since the last call."""
        if time.monotonic() < self._next_look:
            return
        for pipe in self._pipes[:]:
            try:
                while pipe.poll():
                    yield from ((self._jobs[index], result) for index, result in pipe.recv())
            except (EOFError, OSError):
                self._pipes.remove(pipe)
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_MESSAGES

    def end(self) -> None:
        for child in self._children:
            os.kill(child, signal.SIGKILL)
        for child in self._children:
            os.waitpid(child, 0)
        self._children, self._pipes = [], []

    def _help(
        self, parent: int, share: range, work: Callable[[Job], Result | None], pipe: Connection[object, object]
    ) -> NoReturn:
        try:
            _detach(parent, pipe.fileno())
            batch, due = [], 0.0
            for index in reversed(share):
                if (result := work(self._jobs[index])) is not None:
                    batch.append((index, result))
                if time.monotonic() > due or index == share.start:
                    pipe.send(batch)
                    batch, due = [], time.monotonic() + _SECONDS_BETWEEN_MESSAGES
        finally:
            os._exit(0)


def _detach(parent: int, kept: int) -> None:
    """A pipe of the parent's that stayed open here would keep the program at its other end waiting."""

    def follow_the_parent() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS_AT_THE_PARENT)
        os._exit(0)

    gc.disable()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_DFL)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in map(int, os.listdir("/dev/fd")):
        if descriptor != kept:
            os.dup2(nowhere, descriptor)
    os.nice(_NICENESS)
    Thread(target=follow_the_parent, daemon=True).start()
