"""The open documents, with the settings and the engine of each, and what is published about them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mlirls.facade import Diagnostic, Misjudged
from mlirls.lsp import convert
from mlirls.lsp.background import Post
from mlirls.lsp.configuration import EditorSettings
from mlirls.lsp.documents import OpenDocument, path_of
from mlirls.lsp.opt_versions import OptVersions
from mlirls.lsp.own_dialects import OwnDialects
from mlirls.lsp.refreshing import ask_to_refresh
from mlirls.lsp.second_opinion import SecondOpinions
from mlirls.project.mlir_version import InUse, as_stated
from mlirls.project.projects import Projects, Setup
from mlirls.project.settings import Settings
from mlirls.support.files import FileError, read_text
from mlirls.support.tasks import Interrupted, pausing
from mlirls.text.buffer import Encoding


class Workspace:
    def __init__(self, server: LanguageServer, post: Post) -> None:
        self.server = server
        self.post = post
        self.documents: dict[str, OpenDocument] = {}
        self.editor = EditorSettings(server, self.warn, self._take_settings)
        self.has_editors_settings = False
        self.projects = Projects(self.warn)
        self.is_configured = True
        """Whether every document has the settings that are in force."""
        self._opinions = SecondOpinions(post, self.warn)
        self._opt_versions = OptVersions(post, self.reconsider)
        self._own_dialects = OwnDialects(server, post, self.warn, self.reconsider)

    @property
    def encoding(self) -> Encoding:
        return Encoding(self.server.workspace.position_encoding or Encoding.UTF16)

    def warn(self, message: str) -> None:
        self.server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"mlirls: {message}"))

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        self._forget(item.uri)
        self.documents[item.uri] = self._new(item.uri, item.version, item.text)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self.documents.get(params.text_document.uri):
            self._opinions.cancel(document)
            document.edit(params.text_document.version, params.content_changes)

    def close(self, params: types.DidCloseTextDocumentParams) -> None:
        if params.text_document.uri in self.documents:
            self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))
            self._forget(params.text_document.uri)

    def from_disk(self, uri: str) -> OpenDocument | None:
        """For a request about a file that is not open."""
        if (path := path_of(uri)) is None or not os.path.isfile(path):
            return None
        try:
            document = self._new(uri, 0, read_text(path))
        except FileError:
            return None
        document.update()
        return document

    def _take_settings(self) -> None:
        self.has_editors_settings = True
        self.reconsider()

    def reconsider(self, _params: object = None) -> None:
        self.is_configured = False

    def configure(self) -> None:
        """Gives each document the settings and the engine that are now in force. Not while one catches up."""
        self.is_configured = True
        by_folder: dict[Path | None, Setup] = {}
        has_changed = False
        for document in self.documents.values():
            if (folder := self._folder_of(document.uri)) not in by_folder:
                by_folder[folder] = self.setup_of(document.uri)
            if document.configure(by_folder[folder]):
                has_changed, document.is_published = True, False
        if has_changed:
            ask_to_refresh(self.server)

    def setup_of(self, uri: str) -> Setup:
        folder = self._folder_of(uri)
        project = self.projects.of(folder)
        settings = self.settings_in(folder)
        self._own_dialects.refresh(project, settings.tblgen_path)
        return project.setup(settings, self.version_of(uri))

    def version_of(self, uri: str) -> InUse:
        folder = self._folder_of(uri)
        editor = self.editor.of(folder)
        stated = as_stated(editor.mlir_version, "mlirVersion in the editor's settings")
        return stated or self.projects.of(folder).version_in(folder) or self._opt_versions.of(editor) or InUse()

    def settings_in(self, folder: Path | None) -> Settings:
        return self.projects.of(folder).config.settings.overlaid(self.editor.of(folder))

    def publish(self, document: OpenDocument) -> None:
        document.is_published = True  # first, since news may come at a checkpoint
        try:
            self.show(document, document.diagnostics())
        except (Interrupted, Misjudged):
            document.is_published = False
            raise
        self._opinions.seek(document)

    def show(self, document: OpenDocument, diagnostics: Sequence[Diagnostic]) -> None:
        converted = [convert.diagnostic(document.buffer, document.uri, each) for each in pausing(diagnostics)]
        params = types.PublishDiagnosticsParams(document.uri, converted, document.version)
        self.server.text_document_publish_diagnostics(params)

    def _folder_of(self, uri: str) -> Path | None:
        return path.parent if (path := path_of(uri)) else self.editor.first_folder

    def _new(self, uri: str, version: int, text: str) -> OpenDocument:
        return OpenDocument(uri, version, text, self.encoding, self.setup_of(uri))

    def _forget(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self._opinions.cancel(document)
            document.is_closed = True
            document.close()
