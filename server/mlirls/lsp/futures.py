"""One step after another, on the main thread."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

_T = TypeVar("_T")


def then(first: Future[_T], step: Callable[[_T], object]) -> Future[Any]:
    """`step` may give a future too. Cancelling the result cancels whichever is under way."""
    result: Future[Any] = Future()

    def wait_for(future: Future[Any], take: Callable[[Any], object]) -> None:
        def go_on(_: object) -> None:
            if future.cancelled() or result.cancelled():
                result.cancel()
                return
            try:
                outcome = take(future.result())
            except Exception as error:
                result.set_exception(error)
                return
            if isinstance(outcome, Future):
                wait_for(outcome, lambda value: value)
            else:
                result.set_result(outcome)

        result.add_done_callback(lambda _: future.cancel())
        future.add_done_callback(go_on)

    wait_for(first, step)
    return result
