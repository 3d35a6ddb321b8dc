"""A document that the editor has open: its newest text, and the analysis that follows it."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from mlirls.analysis import lit
from mlirls.analysis.diagnostics import Diagnostic
from mlirls.analysis.document import Document
from mlirls.analysis.engine import Engine
from mlirls.ir.problems import Code, Severity, Span
from mlirls.lsp import convert
from mlirls.opt import opinion
from mlirls.project.kinds import is_firrtl
from mlirls.project.review import review
from mlirls.project.settings import Settings
from mlirls.text.buffer import Change, Encoding, TextBuffer

# How a bytecode file is shown as text: by LLVM's extension for VS Code, and by ours, which adds `.mlir` to its name.
_BYTECODE_VIEW = re.compile(r"(?:mlir\.bytecode-mlir|mlirls-bytecode):(.*?)(?:(?<=\.mlirbc)\.mlir)?")
_log = logging.getLogger(__name__)


def path_of(uri: str) -> Path | None:
    try:
        path = to_fs_path(f"file:{view[1]}" if (view := _BYTECODE_VIEW.fullmatch(uri)) else uri)
    except ValueError:
        return None
    return Path(path) if path and "\0" not in path else None


class OpenDocument:
    def __init__(self, uri: str, version: int, text: str, encoding: Encoding, engine: Engine) -> None:
        self.uri = uri
        self.path = path_of(uri)
        self.version = version
        self.buffer = TextBuffer(text, encoding)
        self.engine = engine
        self.settings = Settings()
        self._is_excluded_by_settings = False
        self.analysis = Document(engine)
        self.is_stale = True
        self.is_fresh = True
        """Nothing of it has been analysed yet."""
        self.is_published = False
        self.failure = ""
        """Set if the engine raised on this version."""
        self.verdicts: opinion.Verdicts = {}
        self._change: Change | None = None
        self._is_lit_test = False

    @property
    def is_firrtl(self) -> bool:
        return self.path is not None and is_firrtl(self.path, self.buffer.text)

    @property
    def is_excluded(self) -> bool:
        return self._is_excluded_by_settings or self.is_firrtl

    @property
    def work(self) -> int:
        """How many characters the next update has to read at least."""
        return len(self.buffer) if self.is_fresh or not self._change else self._change.new_end - self._change.start

    def edit(self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> None:
        for each in changes:
            if isinstance(each, types.TextDocumentContentChangePartial):
                change = self.buffer.replace(*convert.span(self.buffer, each.range), each.text)
                self._change = (self._change and self._change.then(change)) if self.is_stale else change
            else:
                self.buffer, self._change = TextBuffer(each.text, self.buffer.encoding), None
            self.is_stale = True
        self.version, self.is_published = version, False

    def configure(self, settings: Settings, engine: Engine) -> None:
        """Not while it is being updated."""
        if engine is not self.engine:
            self.engine = engine
            self.start_over()
        if settings != self.settings:
            self.settings, self.verdicts, self.is_published = settings, {}, False
            self._is_excluded_by_settings = settings.excludes(self.path)

    def start_over(self) -> None:
        self.analysis.close()
        self.analysis = Document(self.engine)
        self.is_stale, self.is_fresh, self.is_published, self._change = True, True, False, None

    def update(self, pause: Callable[[float], None] | None = None) -> None:
        text, was_fresh = self.buffer.text, self.is_fresh
        change = None if was_fresh else self._change
        if change and not self._is_lit_test:
            self._is_lit_test = lit.is_lit_test(text, change.start, change.new_end)
        else:
            self._is_lit_test = lit.is_lit_test(text)
        self.failure = ""
        try:
            self.analysis.update(text, change, pause)
        except Exception as error:
            _log.exception("could not analyse %s", self.uri)
            self.start_over()
            if was_fresh:
                self.failure = type(error).__name__
            else:
                self.update(pause)
        self.is_stale, self.is_fresh, self._change = False, bool(self.failure), None

    def diagnostics(self) -> list[Diagnostic]:
        """As they are shown. During an update, those found so far."""
        if self.is_excluded:
            return []
        try:
            return [self._unchecked(self.failure)] if self.failure else self._reviewed()
        except Exception as error:
            _log.exception("could not list the problems of %s", self.uri)
            return [self._unchecked(type(error).__name__)]

    def _reviewed(self) -> list[Diagnostic]:
        return review(
            self.analysis,
            self.buffer,
            self.settings,
            is_lit_test=self._is_lit_test,
            verdicts=self.verdicts,
            is_partial=self.is_stale,
        )

    def _unchecked(self, why: str) -> Diagnostic:
        message = f"this file was not checked, because of an internal error ({why}); the server's log has the details"
        return Diagnostic(Span(0, min(self.buffer.line_end(0), 200)), Code.LIMIT, message, Severity.WARNING)
