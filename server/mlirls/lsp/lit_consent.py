"""Asks once for each project whether its RUN lines may be run."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from mlirls.lsp.consent import choice
from mlirls.lsp.documents import path_of
from mlirls.lsp.feature import Context
from mlirls.lsp.futures import then
from mlirls.lsp.protocol import RequestFailed
from mlirls.project.answers import is_workspace_trusted
from mlirls.project.lit_trust import Grant

_AGREE = "Run Them"
_REFUSAL = "tests run only in a folder that you trust"


def with_consent(context: Context, start: Callable[[], Future[Any]]) -> Future[Any]:
    """In a workspace that the editor trusts, the user is asked only about the programs of a build."""
    if (path := context.document.path) is None:
        raise RequestFailed("save the test in a file first")
    if is_workspace_trusted() is False:
        raise RequestFailed(_REFUSAL)
    opened = tuple(filter(None, (path_of(each.uri) for each in context.server.workspace.folders.values())))
    grant = Grant.needed_for(path, opened)
    needs_the_build = grant.programs and not context.document.setup.settings.test_build
    is_trusted = is_workspace_trusted() and any(path.is_relative_to(each) for each in opened)
    if grant.is_given_for(path) or (is_trusted and not needs_the_build):
        return start()

    def go_on(title: str | None) -> Future[Any]:
        if title != _AGREE:
            raise RequestFailed(_REFUSAL)
        grant.remember()
        return start()

    programs = f", with the programs in {' and '.join(map(str, grant.programs))}" * bool(grant.programs)
    question = f"Run the RUN lines of the tests in {grant.root}{programs}? Agree only if you trust the project."
    asked = choice(context.server, question, (_AGREE, "Not Now"))
    asked.set_running_or_notify_cancel()  # the answer may come after the request is cancelled
    return then(asked, go_on)
