"""Keeps each project's own dialects up to date, in the background."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from pygls.lsp.server import LanguageServer

from mlirls.lsp.background import Post, in_background
from mlirls.lsp.progress import Progress
from mlirls.project.projects import Project

if TYPE_CHECKING:
    from mlirls.project.dialects import Loaded


class OwnDialects:
    def __init__(
        self, server: LanguageServer, post: Post, warn: Callable[[str], None], changed: Callable[[], None]
    ) -> None:
        self._server = server
        self._post = post
        self._warn = warn
        self._changed = changed
        self._loading: set[Project] = set()

    def refresh(self, project: Project, tblgen: str) -> None:
        """One load at a time: what changes during it is seen by the next look."""
        if project not in self._loading and (load := project.pending_load(tblgen)):
            self._loading.add(project)
            progress = Progress(self._server, "Reading the project's dialects")
            in_background(load, self._post).add_done_callback(partial(self._take, project, progress))

    def _take(self, project: Project, progress: Progress, loading: Future[Loaded]) -> None:
        progress.end()
        self._loading.discard(project)
        if error := loading.exception():
            self._warn(f"{project.file}: its dialects could not be read: {error!r}")
        else:
            project.take(loading.result(), self._warn)
            self._changed()
