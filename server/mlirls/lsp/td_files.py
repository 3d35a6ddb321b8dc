"""`.td` files belong to a TableGen server. We add only the faults of an import, and the uses of a definition."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from lsprotocol import types

from mlirls.lsp import convert
from mlirls.lsp.documents import path_of
from mlirls.lsp.workspace import Workspace
from mlirls.project.projects import Project
from mlirls.project.td_faults import CODE, Fault
from mlirls.support.files import BYTE_ORDER_MARK, FileError, read_text
from mlirls.text.buffer import TextBuffer

_Listed = list[tuple[Fault, types.DiagnosticSeverity]]
_token = re.compile(r'\$?\w+|"[^"]*"|\S?').match


class TdFiles:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._open: dict[str, TextBuffer] = {}
        self._shown: dict[str, _Listed] = {}

    def holds(self, uri: str) -> bool:
        return uri in self._open or uri.lower().endswith(".td")

    def texts(self) -> Iterator[tuple[Path, str]]:
        return ((path, buffer.text) for uri, buffer in self._open.items() if (path := path_of(uri)))

    def sifting(self, handler: Callable[[Any], object]) -> Callable[[Any], object]:
        """For the notifications that open, change and close a document: `handler` gets those that are not ours."""

        def sift(params: Any) -> object:
            uri = params.text_document.uri
            if not (self.holds(uri) or getattr(params.text_document, "language_id", "") == "tablegen"):
                return handler(params)
            if isinstance(params, types.DidOpenTextDocumentParams):
                self._open[uri] = TextBuffer(params.text_document.text, self._workspace.encoding)
            elif isinstance(params, types.DidCloseTextDocumentParams):
                self._open.pop(uri, None)
            elif uri in self._open:
                self._edit(uri, params.content_changes)
            return None

        return sift

    def _edit(self, uri: str, changes: Iterable[types.TextDocumentContentChangeEvent]) -> None:
        for each in changes:
            if isinstance(each, types.TextDocumentContentChangePartial):
                self._open[uri].replace(*convert.span(self._open[uri], each.range), each.text)
            else:
                self._open[uri] = TextBuffer(each.text, self._workspace.encoding)

    def answer(self, method: str, params: Any) -> Future[list[types.Location]] | None:
        """Any request but for references gets nothing."""
        if method != types.TEXT_DOCUMENT_REFERENCES or not (path := path_of(params.text_document.uri)):
            return None
        from mlirls.lsp.td_references import references  # slow to import, and seldom needed

        buffer = self._open.get(params.text_document.uri) or self._saved(path)
        return references(self._workspace, path, buffer, params.position)

    def show_faults(self, projects: Iterable[Project]) -> None:
        """Those of any other project are taken away. They are of the files as they are saved."""
        wanted: dict[str, _Listed] = {}
        for project in dict.fromkeys(projects):
            for fault, severity in self._faults_of(project):
                wanted.setdefault(fault.file, []).append((fault, severity))
        for file in {**self._shown, **wanted}:
            if self._shown.get(file) != wanted.get(file):
                buffer = self._saved(Path(file))
                diagnostics = [_diagnostic(buffer, *each) for each in wanted.get(file, ())]
                params = types.PublishDiagnosticsParams(Path(file).as_uri(), diagnostics)
                self._workspace.server.text_document_publish_diagnostics(params)
        self._shown = wanted

    def _faults_of(self, project: Project) -> _Listed:
        """What TableGen rejects may be right for another MLIR. No MLIR takes a format that does not fit."""
        loaded = project.loaded
        if not (loaded and (loaded.faults or loaded.format_faults)):
            return []
        stated = self._workspace.settings_in(project.top).severity
        found = [(each, types.DiagnosticSeverity.Warning) for each in loaded.faults]
        found += [(each, types.DiagnosticSeverity.Error) for each in loaded.format_faults]
        if CODE not in stated:
            return found
        return [(each, types.DiagnosticSeverity(level.value)) for each, _ in found if (level := stated[CODE])]

    def _saved(self, path: Path) -> TextBuffer:
        try:
            return TextBuffer(read_text(path).removeprefix(BYTE_ORDER_MARK), self._workspace.encoding)
        except FileError:
            return TextBuffer("", self._workspace.encoding)


def _diagnostic(buffer: TextBuffer, fault: Fault, severity: types.DiagnosticSeverity) -> types.Diagnostic:
    line = max(fault.line - 1, 0)
    where = types.Range(types.Position(line, 0), types.Position(line + 1, 0))
    if line < buffer.line_count:
        start = buffer.line_start(line)
        text = buffer.text[start : buffer.line_end(line)]
        column = len(text.encode()[: max(fault.column - 1, 0)].decode(errors="ignore"))
        token = _token(text, column)
        where = convert.range_of(buffer, (start + column, start + (token.end() if token else column)))
    return types.Diagnostic(where, fault.message, severity, CODE, source="mlirls")
