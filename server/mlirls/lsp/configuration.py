"""The editor's settings, for each workspace folder."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mlirls.lsp.documents import path_of
from mlirls.project.settings import Settings, SettingsReader

_SECTION = "mlirls"


class EditorSettings:
    """`initializationOptions`, under what the editor has answered for the folder or else has pushed."""

    def __init__(self, server: LanguageServer, complain: Callable[[str], None], on_change: Callable[[], None]) -> None:
        self._server = server
        self._complain = complain
        self._on_change = on_change
        self._initial: object = None
        self._pushed: object = None
        self._answered: dict[str | None, object] = {}
        self._folders: dict[str, Path] = {}
        self._read: dict[str | None, Settings] = {}
        self._complaints: set[str] = set()
        self.own_opts: dict[Path | None, str] = {}
        """By folder, the project's `*-opt` that the user has agreed to. It stands in for an unset `opt.path`."""

    def initialize(self, params: types.InitializeParams) -> None:
        options = params.initialization_options
        self._initial = options.get(_SECTION, options) if isinstance(options, dict) else None
        uris = [folder.uri for folder in params.workspace_folders or ()] or [params.root_uri or ""]
        self._folders = {uri: path for uri in uris if (path := path_of(uri))}

    def change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        for folder in params.event.removed:
            self._folders.pop(folder.uri, None)
        self._folders |= {folder.uri: path for folder in params.event.added if (path := path_of(folder.uri))}
        self.ask()

    def push(self, params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict):
            self._pushed = params.settings.get(_SECTION)
        self.ask()

    def ask(self) -> None:
        if (workspace := self._server.client_capabilities.workspace) and workspace.configuration:
            scopes = [None, *self._folders]
            items = [types.ConfigurationItem(scope_uri=scope, section=_SECTION) for scope in scopes]
            asked = self._server.workspace_configuration(types.ConfigurationParams(items))
            asked.add_done_callback(partial(self._take_answer, scopes))
        else:
            self._changed()

    @property
    def folders(self) -> list[Path]:
        return list(self._folders.values())

    @property
    def first_folder(self) -> Path | None:
        return next(iter(self._folders.values()), None)

    def of(self, folder: Path | None) -> Settings:
        stated = self.stated_for(folder)
        own = None if stated.opt_path else self.own_opts.get(folder)
        return replace(stated, opt_path=own) if own else stated

    def stated_for(self, folder: Path | None) -> Settings:
        holders = [uri for uri, root in self._folders.items() if folder and folder.is_relative_to(root)]
        scope = max(holders, key=len, default=None)
        if scope not in self._read:
            current = self._settings(self._answered.get(scope) or self._pushed, scope)
            self._read[scope] = self._settings(self._initial, scope).overlaid(current)
        return self._read[scope]

    def _take_answer(self, scopes: list[str | None], asked: Future[Any]) -> None:
        if not asked.cancelled():
            answers = None if asked.exception() else asked.result()
            self._answered = dict(zip(scopes, answers or (), strict=False))
            self._changed()

    def _changed(self) -> None:
        self._read.clear()
        self.of(self.first_folder)  # so that a mistake is reported even with no file open
        self._on_change()

    def _settings(self, table: object, scope: str | None) -> Settings:
        if not isinstance(table, dict):
            return Settings()
        reader = SettingsReader(table, self._folders.get(scope or "", self.first_folder), from_editor=True)
        settings = reader.settings()
        for _, message in reader.complaints:
            if message not in self._complaints:
                self._complaints.add(message)
                self._complain(f"in the editor's settings: {message}")
        return settings
