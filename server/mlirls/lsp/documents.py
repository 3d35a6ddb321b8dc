"""A document that the editor has open: an analysis with a URI and a version."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from mlirls.facade.patterns import PatternAnalysis
from mlirls.lsp import convert
from mlirls.project.projects import Setup
from mlirls.text.buffer import Encoding

# How a bytecode file is shown as text: by LLVM's extension for VS Code, and by ours, which adds `.mlir` to its name.
_BYTECODE_VIEW = re.compile(r"(?:mlir\.bytecode-mlir|mlirls-bytecode):(.*?)(?:(?<=\.mlirbc)\.mlir)?")


def path_of(uri: str) -> Path | None:
    try:
        path = to_fs_path(f"file:{view[1]}" if (view := _BYTECODE_VIEW.fullmatch(uri)) else uri)
    except ValueError:
        return None
    return Path(path) if path and "\0" not in path else None


class OpenDocument(PatternAnalysis):
    def __init__(self, uri: str, version: int, text: str, encoding: Encoding, setup: Setup) -> None:
        super().__init__(text, setup, path_of(uri), encoding)
        self.uri = uri
        self.version = version
        self.is_published = False
        self.is_closed = False

    def edit(self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> None:
        for each in changes:
            if isinstance(each, types.TextDocumentContentChangePartial):
                self.replace(convert.span(self.buffer, each.range), each.text)
            else:
                self.set_text(each.text)
        self.version, self.is_published = version, False
