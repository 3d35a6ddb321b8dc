"""What the server does next.

Messages come first, so a burst of edits is analysed once. All work on a tree is a job: checking a document, or
answering a request. Jobs take turns of a few milliseconds, the newest first. A document's messages keep their order, so
a request sees the text that it was asked about, and no text changes under a job.
"""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from queue import Empty, SimpleQueue

from lsprotocol import types

from mlirls.facade import Misjudged
from mlirls.lsp.checking import Checking
from mlirls.lsp.collector import Collector
from mlirls.lsp.documents import OpenDocument
from mlirls.lsp.jobs import Job, Jobs
from mlirls.lsp.protocol import Protocol
from mlirls.lsp.transport import Message, dig
from mlirls.lsp.workspace import Workspace

Inbox = SimpleQueue[Message | Callable[[], object]]

_SECONDS_BETWEEN_CHORES = 1.0
_SECONDS_UNTIL_IDLE = 30.0
_SECONDS_AN_EDIT_WAITS = 0.05
_SECONDS_A_COMMAND_WAITS = 2.0
_MOST_REQUESTS_AT_ONCE = 16
_ENDINGS = (types.SHUTDOWN, types.EXIT)
_CHANGES = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)
_OUTDATED_BY_AN_EDIT = (
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL,
    types.TEXT_DOCUMENT_FOLDING_RANGE,
    types.TEXT_DOCUMENT_DOCUMENT_LINK,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT,
    types.TEXT_DOCUMENT_FORMATTING,
    types.TEXT_DOCUMENT_RANGE_FORMATTING,
    types.TEXT_DOCUMENT_INLAY_HINT,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE,
)
_log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, inbox: Inbox, protocol: Protocol, workspace: Workspace, end: Callable[[], None]) -> None:
        self._inbox = inbox
        self._protocol = protocol
        self._workspace = workspace
        self._end = end
        self._waiting: deque[Message] = deque()
        self._jobs = Jobs(has_news=lambda: not inbox.empty())
        self._checking = Checking(workspace, self._jobs)
        self._collector = Collector()
        self._next_chores = 0.0
        self._last_message = time.monotonic()
        self.chores: list[Callable[[], object]] = []
        """Called about once a second."""

    def run(self) -> None:
        while True:
            has_worked = self._step()
            is_idle = not has_worked and time.monotonic() > self._last_message + _SECONDS_UNTIL_IDLE
            self._collector.tend(is_building=any(self._jobs), is_idle=is_idle)
            if not has_worked:
                self._take_arrivals(patience=_SECONDS_BETWEEN_CHORES)

    def _step(self) -> bool:
        """Does one thing, if there is any to do."""
        try:
            self._take_arrivals()
            if time.monotonic() > self._next_chores:
                self._next_chores = time.monotonic() + _SECONDS_BETWEEN_CHORES
                for chore in self.chores:
                    chore()
            if not self._workspace.is_configured and not any(job.is_catching_up for job in self._jobs):
                self._workspace.configure()
            self._end_outdated_jobs()
            if self._serve_a_message():
                return True
            if not self._protocol.is_shut_down:
                self._checking.start_what_is_due()
            return self._take_a_turn()
        except (Exception, Misjudged):
            _log.exception("a step of the server failed")
            return False

    def _take_arrivals(self, patience: float = 0) -> None:
        while patience or not self._inbox.empty():
            try:
                arrival = self._inbox.get(timeout=patience)
            except Empty:
                return
            patience = 0
            if not isinstance(arrival, Message):
                arrival()
            elif not (arrival.method == types.CANCEL_REQUEST and self._cancel(dig(arrival.data, "params", "id"))):
                self._waiting.append(arrival)
                self._last_message = time.monotonic()

    def _cancel(self, identity: object) -> bool:
        for job in self._jobs:
            if job.request and job.request.data["id"] == identity:
                self._put_back(job)
        for message in self._waiting:
            if message.is_request and message.data["id"] == identity:
                self._waiting.remove(message)
                self._protocol.refuse(message, types.LSPErrorCodes.RequestCancelled, "the request was cancelled")
                return True
        return False

    def _take_a_turn(self, is_brief: bool = False) -> bool:
        if (job := self._jobs.take_a_turn(is_brief)) is None:
            return False
        if isinstance(job.error, Misjudged):
            self._waiting.extendleft([job.request] if job.request else ())
        elif job.error:
            _log.error("a job of the server failed", exc_info=job.error)
        return True

    def _put_back(self, job: Job) -> None:
        """Its request is answered from the start when its turn comes again."""
        self._jobs.interrupt(job)
        if job.request:
            self._waiting.appendleft(job.request)

    def _end_outdated_jobs(self) -> None:
        """New settings, or a misjudged body, have made their trees useless."""
        for job in self._jobs:
            if not job.is_catching_up and any(document.is_stale for document in job.documents):
                self._put_back(job)

    def _serve_a_message(self) -> bool:
        blocked: set[str] = set()
        owes_a_reply = any(job.request for job in self._jobs)
        for message in list(self._waiting):
            if message.method in _ENDINGS and owes_a_reply:
                return False
            documents = self._subjects(message)
            if message.uri in blocked or not self._make_way(message, documents):
                blocked.update([message.uri] if message.uri else ())
                owes_a_reply |= message.is_request
                continue
            self._waiting.remove(message)
            if message.method == types.EXIT:
                self._end()
            if not message.is_request or not (message.uri or documents):
                self._protocol.receive(message)
                return True
            self._jobs.start(Job(partial(self._answer, message, documents), documents, message))
            return self._take_a_turn(is_brief=bool(self._waiting))
        return False

    def _subjects(self, message: Message) -> Sequence[OpenDocument]:
        documents = self._workspace.documents
        if message.method == types.WORKSPACE_SYMBOL:
            return [each for each in documents.values() if not each.is_excluded]
        return [documents[message.uri]] if message.uri in documents else []

    def _make_way(self, message: Message, documents: Sequence[OpenDocument]) -> bool:
        """Whether a message can be served now. It ends the jobs that it may end."""
        if message.is_request:
            are_ready = [self._checking.prepare(each) for each in documents]
            has_room = sum(job.request is not None for job in self._jobs) < _MOST_REQUESTS_AT_ONCE
            return all(are_ready) and has_room and not self._lacks_settings(message)
        if not documents:
            return True
        jobs = self._jobs.on(documents[0])
        if message.method not in _CHANGES:
            return not any(job.is_catching_up for job in jobs)
        if any(self._jobs_to_wait_for(message, jobs)):
            return False
        for job in jobs:
            if job.request and job.request.uri:
                self._jobs.interrupt(job)
                self._protocol.refuse(job.request, types.LSPErrorCodes.ContentModified, "the text has changed")
            else:
                self._put_back(job)
        self._checking.note_change(documents[0], is_edit=message.method == types.TEXT_DOCUMENT_DID_CHANGE)
        return True

    def _lacks_settings(self, request: Message) -> bool:
        """They name the program that a command runs, and an editor may send its first command before them."""
        may_come = time.monotonic() < self._last_message + _SECONDS_A_COMMAND_WAITS
        is_command = request.method == types.WORKSPACE_EXECUTE_COMMAND
        return is_command and may_come and not self._workspace.has_editors_settings

    def _jobs_to_wait_for(self, change: Message, jobs: Sequence[Job]) -> Iterator[Job]:
        for job in jobs:
            if job.request and job.request.uri:
                if job.request.method not in _OUTDATED_BY_AN_EDIT or job.age < _SECONDS_AN_EDIT_WAITS:
                    yield job
            elif job.is_catching_up and change.method == types.TEXT_DOCUMENT_DID_CHANGE:
                yield job

    def _answer(self, request: Message, documents: Sequence[OpenDocument]) -> None:
        with ExitStack() as stack:
            for document in documents:
                stack.enter_context(document.asked())
            self._protocol.receive(request)
        for document in documents:
            self._checking.note_answer(document)
