"""Asks the user whether a program that the project holds or names may run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Event
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mlirls.opt.process import Cancelled
from mlirls.opt.tool import Tool
from mlirls.project import answers
from mlirls.project.builds import built_opt
from mlirls.project.settings import Settings

OPT_PURPOSE = "read and transform IR"
_RUN, _NEVER = "Run It", "Never"
_LOOK_EVERY = 0.05
_asking: dict[str, Future[str | None]] = {}


def choice(server: LanguageServer, message: str, titles: Sequence[str]) -> Future[str | None]:
    """The title that the user picks, or `None`. It may never come: a notification can be left open."""
    picked: Future[str | None] = Future()

    def take(asked: Future[Any]) -> None:
        reply = None if asked.cancelled() or asked.exception() else asked.result()
        picked.set_result(getattr(reply, "title", None))

    actions = [types.MessageActionItem(title) for title in titles]
    params = types.ShowMessageRequestParams(types.MessageType.Info, f"mlirls: {as_text(message)}", actions)
    server.window_show_message_request(params).add_done_callback(take)
    return picked


def as_text(message: str) -> str:
    """A repository names its folders, and VS Code would make a link of `[text](command:...)`."""
    return "".join(each if each.isprintable() else "?" for each in message).replace("](", "] (")


def consent(server: LanguageServer, program: str, purpose: str) -> Future[bool]:
    """Done at once if the answer is known. `purpose` ends the sentence "Run the project's PROGRAM to ...?"."""
    agreed: Future[bool] = Future()
    if (known := answers.may_run(program)) is not None:
        agreed.set_result(known)
        return agreed
    if program not in _asking or _asking[program].done():
        question = f"Run the project's {program} to {purpose}? Agree only if you trust the project."
        _asking[program] = choice(server, question, (_RUN, "Not Now", _NEVER))
        _asking[program].add_done_callback(lambda asked: _remember(program, asked.result()))
    _asking[program].add_done_callback(lambda asked: agreed.set_result(asked.result() == _RUN))
    return agreed


def awaited(agreed: Future[bool], cancel: Event) -> bool:
    """For work in the background. Raises `Cancelled`, as a program that it runs would."""
    while not wait([agreed], _LOOK_EVERY).done:
        if cancel.is_set():
            raise Cancelled
    return agreed.result()


def opt_in_use(server: LanguageServer, settings: Settings, builds: Sequence[Path]) -> Callable[[Event], Tool]:
    """For work in the background: `opt.path`, or the project's own if the user agrees, or else the one in PATH."""
    own = None if settings.opt_path else built_opt(builds)
    agreed = consent(server, own, OPT_PURPOSE) if own else None
    return lambda cancel: Tool.find(
        own if own and agreed and awaited(agreed, cancel) else settings.opt_path, settings.opt_args
    )


def _remember(program: str, title: str | None) -> None:
    if title in (_RUN, _NEVER):
        answers.remember_consent(program, title == _RUN)
