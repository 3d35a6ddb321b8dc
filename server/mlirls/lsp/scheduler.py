"""What the one thread that owns the documents does next.

Messages come before analysis, so a burst of edits is analysed once. A long update calls back every few milliseconds,
and the same loop then runs inside it for the other documents. Messages about the document that is being updated
wait, in their order; so its text never changes under the engine, and a request sees the text it was asked about.
"""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable
from queue import Empty, SimpleQueue

from lsprotocol import types

from mlirls.facade import Diagnostic
from mlirls.lsp.collector import Collector
from mlirls.lsp.documents import OpenDocument
from mlirls.lsp.progress import Progress
from mlirls.lsp.protocol import Protocol
from mlirls.lsp.transport import Message, dig
from mlirls.lsp.workspace import Workspace

Inbox = SimpleQueue[Message | Callable[[], object]]

_LINES_FOR_PARTIAL_LISTS = 5000
_SECONDS_BETWEEN_REPORTS = 0.4
_SECONDS_BETWEEN_CHORES = 1.0
_SECONDS_UNTIL_IDLE = 30.0
_MOST_NESTED_UPDATES = 4
_ENDINGS = (types.SHUTDOWN, types.EXIT)
_log = logging.getLogger(__name__)


class _Abandoned(BaseException):
    """The document was closed during its update. No `except Exception` in the engine may stop this."""


class Scheduler:
    def __init__(self, inbox: Inbox, protocol: Protocol, workspace: Workspace, end: Callable[[], None]) -> None:
        self._inbox = inbox
        self._protocol = protocol
        self._workspace = workspace
        self._end = end
        self._waiting: deque[Message] = deque()
        self._updating: list[OpenDocument] = []
        self._collector = Collector()
        self._next_chores = 0.0
        self._last_message = time.monotonic()
        self.chores: list[Callable[[], object]] = []
        """Called about once a second."""

    def run(self) -> None:
        while True:
            if not self._step():
                self._collector.sweep(is_idle=time.monotonic() > self._last_message + _SECONDS_UNTIL_IDLE)
                self._take_arrivals(patience=_SECONDS_BETWEEN_CHORES)

    def catch_up(self) -> list[OpenDocument]:
        """The documents that are up to date, after updating those that can be."""
        for document in list(self._workspace.documents.values()):
            if document.is_stale and not document.is_excluded and self._may_update(document):
                self._update(document)
        return [each for each in self._workspace.documents.values() if not each.is_stale]

    def _step(self) -> bool:
        """Does one thing, if there is any to do."""
        try:
            self._take_arrivals()
            if time.monotonic() > self._next_chores:
                self._next_chores = time.monotonic() + _SECONDS_BETWEEN_CHORES
                for chore in self.chores:
                    chore()
            if not self._workspace.is_configured and not self._updating:
                self._workspace.configure()
            return self._serve_a_message() or self._publish_a_document()
        except Exception:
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
        for message in self._waiting:
            if message.is_request and message.data["id"] == identity:
                self._waiting.remove(message)
                self._protocol.refuse(message, types.LSPErrorCodes.RequestCancelled, "the request was cancelled")
                return True
        return False

    def _serve_a_message(self) -> bool:
        blocked = {document.uri for document in self._updating}
        owes_a_reply = False
        for message in self._waiting:
            document = self._workspace.documents.get(message.uri or "")
            needs_update = document if message.is_request and document and document.is_stale else None
            if message.method in _ENDINGS and owes_a_reply:
                return False
            if message.uri and (message.uri in blocked or (needs_update and not self._may_update(needs_update))):
                blocked.add(message.uri)
                owes_a_reply |= message.is_request
                continue
            if needs_update:
                self._update(needs_update)  # the request waits meanwhile, where a cancellation can find it
            else:
                self._waiting.remove(message)
                self._serve(message)
            return True
        return False

    def _serve(self, message: Message) -> None:
        if message.method == types.EXIT:
            self._end()
        self._protocol.receive(message)
        if message.method == types.TEXT_DOCUMENT_DID_CLOSE and message.uri:
            self._collector.release(message.uri)

    def _publish_a_document(self) -> bool:
        due = [each for each in self._workspace.documents.values() if not each.is_published and self._may_update(each)]
        if not due or self._protocol.is_shut_down:
            return False
        document = min(due, key=lambda each: each.work)
        if document.is_stale and not document.is_excluded:
            self._update(document)
        else:
            self._workspace.publish(document)
        return True

    def _may_update(self, document: OpenDocument) -> bool:
        """Only much less work may interrupt an update, which cannot go on until that is done."""
        if not self._updating:
            return True
        if document in self._updating or len(self._updating) == _MOST_NESTED_UPDATES:
            return False
        return not document.is_stale or document.work * 4 < len(self._updating[-1].buffer)

    def _update(self, document: OpenDocument) -> None:
        report = _Report(self._workspace, document)

        def pause(fraction: float) -> None:
            while self._step():
                pass
            waiting = [message for message in self._waiting if message.uri == document.uri]
            if _closes_it(waiting):
                raise _Abandoned
            report.tell(fraction, is_newest=not _edits_it(waiting))

        self._updating.append(document)
        try:
            with self._collector.paused(document.uri):
                document.update(pause)
        except _Abandoned:
            document.start_over()
            document.is_published = False
            return
        finally:
            self._updating.pop()
            report.end()
        self._take_arrivals()
        if not _edits_it([message for message in self._waiting if message.uri == document.uri]):
            self._workspace.publish(document)


def _edits_it(messages: list[Message]) -> bool:
    return any(message.method == types.TEXT_DOCUMENT_DID_CHANGE for message in messages)


def _closes_it(messages: list[Message]) -> bool:
    """With no request before that."""
    first = next((each for each in messages if each.is_request or each.method == types.TEXT_DOCUMENT_DID_CLOSE), None)
    return first is not None and not first.is_request


class _Report:
    """What the editor hears during a long update: how far it is, and the errors so far in a large new document."""

    def __init__(self, workspace: Workspace, document: OpenDocument) -> None:
        self._workspace = workspace
        self._document = document
        self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
        self._progress: Progress | None = None
        self._shown: list[Diagnostic] = []

    def tell(self, fraction: float, *, is_newest: bool) -> None:
        if time.monotonic() < self._due:
            return
        document, percentage = self._document, max(0, min(100, int(100 * fraction)))
        if self._progress is None:
            name = document.path.name if document.path else document.uri
            self._progress = Progress(self._workspace.server, f"Checking {name}", percentage)
        self._progress.report(percentage)
        is_large = document.buffer.line_count > _LINES_FOR_PARTIAL_LISTS
        if is_newest and is_large and document.is_fresh and (found := document.diagnostics()) != self._shown:
            self._shown = found
            self._workspace.show(document, found)
        self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def end(self) -> None:
        if self._progress:
            self._progress.end()
