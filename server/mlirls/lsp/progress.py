"""A progress bar in the editor, for a client that has them."""

from __future__ import annotations

from concurrent.futures import Future
from itertools import count

from lsprotocol import types
from pygls.lsp.server import LanguageServer

_tokens = count()


class Progress:
    """It may be used only once the client has taken its token, which only an end makes it drop."""

    def __init__(self, server: LanguageServer, title: str, percentage: int | None = None) -> None:
        self._server = server
        self._token = f"mlirls-{next(_tokens)}"
        self._title = title
        self._percentage = percentage
        self._has_begun = self._has_ended = False
        if (window := server.client_capabilities.window) and window.work_done_progress:
            asked = server.window_work_done_progress_create(types.WorkDoneProgressCreateParams(self._token))
            asked.add_done_callback(self._begin)

    def report(self, percentage: int) -> None:
        if self._has_begun and percentage > (self._percentage or 0):
            self._percentage = percentage
            self._send(types.WorkDoneProgressReport(percentage=percentage))

    def end(self) -> None:
        self._has_ended = True
        if self._has_begun:
            self._send(types.WorkDoneProgressEnd())

    def _begin(self, asked: Future[None]) -> None:
        if not (asked.cancelled() or asked.exception()):
            self._has_begun = True
            self._send(types.WorkDoneProgressBegin(title=self._title, percentage=self._percentage))
            if self._has_ended:
                self.end()

    def _send(self, value: object) -> None:
        self._server.progress(types.ProgressParams(self._token, value))
