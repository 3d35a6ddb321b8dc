"""Keeps each project's own dialects up to date, in the background."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from pygls.lsp.server import LanguageServer

from mlirls.lsp.announcing import announce
from mlirls.lsp.background import Post, in_background
from mlirls.lsp.consent import consent
from mlirls.lsp.progress import Progress
from mlirls.project import answers
from mlirls.project.builds import built_program
from mlirls.project.loaded import Loaded
from mlirls.project.projects import FoundProject, Project

_SECONDS_WITHOUT_PROGRESS = 0.5


@dataclass
class _State:
    loading_since: float | None = None
    progress: Progress | None = None
    offer: Future[bool] | None = None
    """Of the project's own `llvm-tblgen`. It is made once in a session."""
    announced: Loaded | None = None


class OwnDialects:
    def __init__(
        self, server: LanguageServer, post: Post, warn: Callable[[str], None], changed: Callable[[], None]
    ) -> None:
        self._server = server
        self._post = post
        self._warn = warn
        self._changed = changed
        self._states: dict[Project, _State] = {}

    def refresh(self, project: Project, tblgen: str) -> None:
        """One load at a time: what changes during it is seen by the next look."""
        if project.top is None:
            return
        state = self._states.setdefault(project, _State())
        if state.loading_since is not None:
            if not state.progress and time.monotonic() > state.loading_since + _SECONDS_WITHOUT_PROGRESS:
                state.progress = Progress(self._server, "Reading the project's dialects")
            return
        own = None if tblgen else built_program("llvm-tblgen", project.builds_for(project.top))
        if load := project.pending_load(own if own and answers.may_run(own) else tblgen):
            state.loading_since = time.monotonic()
            in_background(load, self._post).add_done_callback(partial(self._take, project, own))
        elif own and not state.offer and _is_worth_offering(own, project, project.loaded):
            state.offer = consent(self._server, own, "read its dialects")
            state.offer.add_done_callback(lambda _: self._changed())
        elif isinstance(project, FoundProject) and state.announced is not project.loaded:
            if project.loaded and (not state.offer or state.offer.done()):
                state.announced = project.loaded
                announce(self._server, project, project.loaded, self._changed)

    def _take(self, project: Project, own: str | None, loading: Future[Loaded]) -> None:
        state = self._states[project]
        if state.progress:
            state.progress.end()
        state.loading_since = state.progress = None
        if error := loading.exception():
            self._warn(f"{project.file or project.top}: its dialects could not be read: {error!r}")
            return
        is_offer_next = own and not state.offer and _is_worth_offering(own, project, loading.result())
        project.take(loading.result(), (lambda _: None) if is_offer_next else self._warn)
        self._changed()


def _is_worth_offering(own: str, project: Project, loaded: Loaded | None) -> bool:
    """The user is not asked while the `llvm-tblgen` in PATH reads everything."""
    if loaded is None or (loaded.program and os.path.realpath(loaded.program) == os.path.realpath(own)):
        return False
    has_rejected_a_file = any(fault.file != str(project.file) for fault in loaded.faults)
    return (loaded.lacks_tblgen or has_rejected_a_file) and answers.may_run(own) is None
