"""The symbols in the MLIR files of the workspace's folders. A file is read again only when it has changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice, takewhile
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING, NamedTuple

from lsprotocol import types

from mlirls.facade.editing import scanned_symbols
from mlirls.project import walking
from mlirls.project.projects import Projects
from mlirls.project.settings import Settings
from mlirls.support.files import BYTE_ORDER_MARK, FileError, Stamp, read_text, stamp
from mlirls.text.buffer import Encoding, TextBuffer

if TYPE_CHECKING:
    from mlirls.facade.editing import Kind

LARGEST_FILE = 10_000_000
_MOST_FILES = 20_000
_MOST_FOLDERS = 50_000


class Entry(NamedTuple):
    name: str
    kind: Kind
    line: int
    start: int
    end: int

    @property
    def range(self) -> types.Range:
        return types.Range(types.Position(self.line, self.start), types.Position(self.line, self.end))


class SymbolIndex:
    """It touches no document and no engine, so a background thread may search it."""

    def __init__(self) -> None:
        self._files: dict[Path, tuple[Stamp, list[Entry]]] = {}
        self._lock = Lock()

    def refreshed(self, folders: Mapping[Path, Settings], encoding: Encoding, cancel: Event) -> dict[Path, list[Entry]]:
        """What a cancelled search has read is kept for the next, which comes with the next keystroke."""
        with self._lock:
            present: dict[Path, list[Entry]] = {}
            for folder, settings in folders.items():
                for path in files_in(folder, settings, cancel):
                    now = stamp([path])
                    if path not in self._files or self._files[path][0] != now:
                        self._files[path] = now, _read(path, encoding)
                    present[path] = self._files[path][1]
            if not cancel.is_set():
                self._files = {path: self._files[path] for path in present}
            return present


def files_in(top: Path, editor: Settings, cancel: Event) -> Iterator[Path]:
    projects = Projects(lambda _: None)  # a fault is reported once a file of that project is open

    def settings_in(folder: Path) -> Settings:
        return projects.of(folder).config.settings.overlaid(editor)

    def is_skipped(folder: Path) -> bool:
        return cancel.is_set() or settings_in(folder).excludes(folder)

    def included() -> Iterator[Path]:
        for folder, names in islice(walking.folders(top, is_skipped), _MOST_FOLDERS):
            settings = settings_in(folder)
            yield from (path for path in walking.mlir_files(folder, names, settings) if not settings.excludes(path))

    return takewhile(lambda _: not cancel.is_set(), islice(included(), _MOST_FILES))


def _read(path: Path, encoding: Encoding) -> list[Entry]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            return []
        text = read_text(path).removeprefix(BYTE_ORDER_MARK)
    except (OSError, FileError):
        return []
    buffer = TextBuffer(text, encoding)
    return [
        Entry(name, kind, *buffer.position(start), buffer.position(end)[1])
        for name, kind, (start, end) in scanned_symbols(text)
    ]
