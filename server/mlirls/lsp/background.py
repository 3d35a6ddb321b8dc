"""Work that waits for a child process. It runs in a thread, and must not touch a document or an engine."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from threading import Event, Thread
from typing import Any, TypeVar

_T = TypeVar("_T")
Post = Callable[[Callable[[], object]], None]
"""Has the main thread call a function."""


def in_background(work: Callable[[Event], _T], post: Post) -> Future[_T]:
    """The future is settled on the main thread. Cancelling it sets the event that `work` is given."""
    future: Future[_T] = Future()
    cancel = Event()
    future.add_done_callback(lambda _: cancel.set())

    def settle(how: Callable[[Any], None], outcome: object) -> None:
        post(lambda: None if future.cancelled() else how(outcome))

    def run() -> None:
        try:
            settle(future.set_result, work(cancel))
        except Exception as error:
            settle(future.set_exception, error)

    Thread(target=run, daemon=True).start()
    return future
