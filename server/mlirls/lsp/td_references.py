"""References on a `def` in a `.td` file: its uses in the project's MLIR files, open or saved."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice
from pathlib import Path
from threading import Event

from lsprotocol import types

from mlirls.lsp import convert
from mlirls.lsp.background import in_background
from mlirls.lsp.symbol_index import LARGEST_FILE, files_in
from mlirls.lsp.workspace import Workspace
from mlirls.project.uses import UseFinder, defined_at
from mlirls.support.files import BYTE_ORDER_MARK, FileError, read_text
from mlirls.text.buffer import TextBuffer

_MOST_USES = 10_000


def references(
    workspace: Workspace, path: Path, buffer: TextBuffer, at: types.Position
) -> Future[list[types.Location]] | None:
    project = workspace.projects.of(path.parent)
    names = defined_at(project.dialects, path, buffer.text, convert.offset(buffer, at))
    if not names or (top := project.top) is None:
        return None
    finder, settings = UseFinder(names, project.dialects), workspace.editor.of(top)
    documents = [each for each in workspace.documents.values() if each.path and each.path.is_relative_to(top)]
    unsaved = {each.path: (each.uri, each.buffer.text) for each in documents if not each.is_excluded}

    def texts(cancel: Event) -> Iterator[tuple[str, str]]:
        yield from unsaved.values()
        for file in files_in(top, settings, cancel):
            with suppress(OSError, FileError):
                if file not in unsaved and file.stat().st_size <= LARGEST_FILE:
                    yield file.as_uri(), read_text(file).removeprefix(BYTE_ORDER_MARK)

    def search(cancel: Event) -> Iterator[types.Location]:
        for uri, text in texts(cancel):
            if spans := list(islice(finder.uses_in(text), _MOST_USES)):
                lines = TextBuffer(text, buffer.encoding)
                yield from (types.Location(uri, convert.range_of(lines, span)) for span in spans)

    return in_background(lambda cancel: list(islice(search(cancel), _MOST_USES)), workspace.post)
