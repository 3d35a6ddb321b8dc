"""The work that is under way, and whose turn it is."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from mlirls.lsp.documents import OpenDocument
from mlirls.lsp.transport import Message
from mlirls.support.tasks import Task

_TURN_OF_A_REQUEST = 0.02
_TURN_OF_A_CHECK = 0.003
_LONGEST_TURN = 0.1


class Job(Task):
    def __init__(
        self, work: Callable[[], object], documents: Sequence[OpenDocument], request: Message | None = None
    ) -> None:
        super().__init__(work)
        self.documents = documents
        self.request = request
        self.is_catching_up = False
        """It is changing its document's trees, which nothing else may touch meanwhile."""
        self._start = time.monotonic()

    @property
    def age(self) -> float:
        return time.monotonic() - self._start


class Jobs:
    def __init__(self, has_news: Callable[[], bool]) -> None:
        self.has_news = has_news
        self._queue: deque[Job] = deque()

    def __iter__(self) -> Iterator[Job]:
        return iter(list(self._queue))

    def on(self, document: OpenDocument) -> list[Job]:
        return [job for job in self._queue if document in job.documents]

    def start(self, job: Job) -> None:
        self._queue.appendleft(job)

    def interrupt(self, job: Job) -> None:
        self._queue.remove(job)
        job.interrupt()

    def take_a_turn(self, is_brief: bool = False) -> Job | None:
        if not self._queue:
            return None
        job, start = self._queue.popleft(), time.monotonic()
        least = _TURN_OF_A_REQUEST if job.request else _TURN_OF_A_CHECK

        def is_over() -> bool:
            if (length := time.monotonic() - start) < _TURN_OF_A_CHECK:
                return False
            return is_brief or self.has_news() or length > (least if self._queue else _LONGEST_TURN)

        job.run(until=is_over)
        if not job.is_done:
            self._queue.append(job)
        return job
