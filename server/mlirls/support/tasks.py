"""Work that can be suspended in the middle of a deep call, and resumed or given up later.

A task has a thread only for the sake of its stack. It runs while its owner waits in `run`, never beside it, and hands
back control only at a `checkpoint`. So the two need no locks, but a task must hold none at a checkpoint.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from queue import SimpleQueue
from threading import Thread, local
from typing import TypeVar

T = TypeVar("T")

_MOST_IDLE_THREADS = 2
_ITEMS_BETWEEN_CHECKPOINTS = 32


class Interrupted(BaseException):
    """Raised at a checkpoint to end the task. No `except Exception` may stop this."""


class _Current(local):
    task: Task | None = None


_current = _Current()
_idle: list[SimpleQueue[Task]] = []


class Task:
    def __init__(self, work: Callable[[], object]) -> None:
        self.is_done = False
        self.error: BaseException | None = None
        self.must_pause: Callable[[], bool] = bool
        self._work: Callable[[], object] | None = work
        self._resumed: SimpleQueue[bool] = SimpleQueue()
        self._paused: SimpleQueue[None] = SimpleQueue()

    def run(self, until: Callable[[], bool]) -> None:
        """Returns when the work is done, or at the first checkpoint where `until` holds."""
        self.must_pause = until
        if self._work is None:
            self._resumed.put(True)
        elif _idle:
            _idle.pop().put(self)
        else:
            Thread(target=_serve, args=(self,), name="task", daemon=True).start()
        self._paused.get()

    def interrupt(self) -> None:
        """Returns once the work has unwound."""
        self.is_done |= self._work is not None
        while not self.is_done:
            self._resumed.put(False)
            self._paused.get()

    def pause(self) -> None:
        self._paused.put(None)
        if not self._resumed.get():
            raise Interrupted

    def perform(self, then: Callable[[], object]) -> None:
        """In its thread."""
        work, self._work, _current.task = self._work, None, self
        try:
            assert work
            work()
        except BaseException as error:
            self.error = error
        self.is_done, _current.task = True, None
        then()
        self._paused.put(None)


def _serve(task: Task) -> None:
    """A thread takes longer to start than most requests take to answer."""
    queue: SimpleQueue[Task] = SimpleQueue()
    while True:
        stays = len(_idle) < _MOST_IDLE_THREADS
        task.perform(then=(lambda: _idle.append(queue)) if stays else bool)
        del task
        if not stays:
            return
        task = queue.get()


def checkpoint() -> None:
    """Long work calls this every millisecond or so. Outside a task it does nothing."""
    if (task := _current.task) and task.must_pause():
        task.pause()


def pausing(items: Iterable[T]) -> Iterator[T]:
    """With a checkpoint after every few."""
    for count, item in enumerate(items, 1):
        yield item
        if not count % _ITEMS_BETWEEN_CHECKPOINTS:
            checkpoint()


def give_way() -> bool:
    """Lets the other tasks run. False if there can be none."""
    if task := _current.task:
        task.pause()
    return task is not None


def _leave_the_task() -> None:
    _current.task = None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_the_task)
