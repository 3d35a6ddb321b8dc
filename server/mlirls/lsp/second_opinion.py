"""Asks the user's `*-opt` about a document once our own diagnostics are out."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Event, Semaphore

from mlirls.lsp.background import Post, in_background
from mlirls.lsp.documents import OpenDocument
from mlirls.opt import opinion
from mlirls.opt.tool import Tool

_SECONDS_OF_QUIET = 0.25
_AT_ONCE = 2


class SecondOpinions:
    def __init__(self, post: Post, warn: Callable[[str], None]) -> None:
        self._post = post
        self._warn = warn
        self._asking: dict[str, Future[opinion.Verdicts]] = {}
        self._slots = Semaphore(_AT_ONCE)
        self._last_warning = ""

    def cancel(self, document: OpenDocument) -> None:
        if asking := self._asking.pop(document.uri, None):
            asking.cancel()

    def seek(self, document: OpenDocument) -> None:
        self.cancel(document)
        settings = document.setup.settings
        if not settings.opt_enable or document.is_excluded:
            return
        unknown = document.questions()

        def ask(cancel: Event) -> opinion.Verdicts:
            if cancel.wait(_SECONDS_OF_QUIET):
                return {}
            with self._slots:
                return opinion.ask(Tool.find(settings.opt_path, settings.opt_args), unknown, cancel)

        if unknown:
            self._asking[document.uri] = asking = in_background(ask, self._post)
            asking.add_done_callback(partial(self._take, document))

    def _take(self, document: OpenDocument, asked: Future[opinion.Verdicts]) -> None:
        if asked.cancelled():
            return
        del self._asking[document.uri]
        if error := asked.exception():
            if str(error) != self._last_warning:
                self._last_warning = str(error)
                self._warn(f"no second opinion: {error}")
        elif document.is_published:
            before = document.diagnostics()
            document.take_verdicts(asked.result())
            document.is_published = document.diagnostics() == before
