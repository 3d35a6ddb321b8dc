"""Tells the user, once for a project, what was found where there is no `mlirls.toml`, and offers to write one."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mlirls.lsp.consent import as_text, choice
from mlirls.project import answers, config
from mlirls.project.loaded import Loaded
from mlirls.project.projects import FoundProject

_WRITE, _IGNORE = f"Write {config.FILE_NAME}", "Ignore Them"
_MOST_NAMES = 6


def announce(server: LanguageServer, project: FoundProject, loaded: Loaded, changed: Callable[[], None]) -> None:
    top, trouble = project.top, loaded.complaint or "".join(map(str, loaded.faults[:1]))
    is_wanted, project.is_wanted = project.is_wanted, False
    if not (loaded.dialects or trouble):
        if is_wanted:
            tell(server, f"found no dialects in {top}")
        return
    outcome = "read" if loaded.dialects else "unread"
    if answers.recall(answers.PROJECTS, str(top)) in (outcome, "read", False):
        return
    answers.remember(answers.PROJECTS, str(top), outcome)
    if not loaded.dialects:
        tell(server, f"{top} has .td files, which were not read: {trouble}")
        return

    def take(picked: Future[str | None]) -> None:
        if picked.result() == _WRITE:
            try:
                config.create(top / config.FILE_NAME, loaded.keys)
            except config.ConfigError as error:
                tell(server, str(error), types.MessageType.Warning)
        elif picked.result() == _IGNORE:
            answers.remember(answers.PROJECTS, str(top), False)
            project.search_again()
        changed()

    offer = f"Write {config.FILE_NAME}, so that 'mlirls check' knows them too?"
    choice(server, f"{_findings(project, loaded)} {offer}", (_WRITE, "Not Now", _IGNORE)).add_done_callback(take)


def tell(server: LanguageServer, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
    server.window_show_message(types.ShowMessageParams(kind, f"mlirls: {as_text(message)}"))


def _findings(project: FoundProject, loaded: Loaded) -> str:
    names = sorted(loaded.dialects, key=lambda name: -len(loaded.dialects[name]["ops"]))
    rest = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    listed = f"the dialect{'s' * (len(names) > 1)} {', '.join(names[:_MOST_NAMES])}{rest}"
    build = f", as its build in {loaded.keys.build} lists them" if loaded.keys.build else ""
    mlir = f" and the MLIR in {loaded.mlir}" if loaded.mlir else ""
    faults = f" TableGen rejected parts of {len(loaded.faults)} of the files." if loaded.faults else ""
    return f"found {listed} in {project.top}{build}, read with {loaded.program}{mlir}.{faults}"
