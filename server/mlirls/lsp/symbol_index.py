"""The symbols in the MLIR files of the workspace's folders. A file is read again only when it has changed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock
from typing import NamedTuple

from lsprotocol import types

from mlirls.facade.editing import Kind, symbols_in
from mlirls.project import config
from mlirls.project.files import BYTE_ORDER_MARK, Stamp, Unreadable, read_text, stamp
from mlirls.project.kinds import has_mlir_name, is_firrtl
from mlirls.project.settings import Settings
from mlirls.text.buffer import Encoding, TextBuffer

_LARGEST_FILE = 10_000_000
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
                for path in _files_in(folder, settings, cancel):
                    now = stamp([path])
                    if path not in self._files or self._files[path][0] != now:
                        self._files[path] = now, _read(path, encoding)
                    present[path] = self._files[path][1]
            if not cancel.is_set():
                self._files = {path: self._files[path] for path in present}
            return present


def _files_in(top: Path, settings: Settings, cancel: Event) -> Iterator[Path]:
    count, extensions = 0, {str(top): settings.extensions}
    for (folder, below, names), _ in zip(os.walk(top), range(_MOST_FOLDERS), strict=False):
        below[:] = sorted(name for name in below if name[0] != "." and not settings.excludes(Path(folder, name)))
        here = extensions.pop(folder)
        if config.FILE_NAME in names:
            with suppress(config.ConfigError):  # it is reported once a file of that project is open
                here |= config.load(Path(folder, config.FILE_NAME)).settings.extensions
        extensions |= {os.path.join(folder, name): here for name in below}
        for path in (Path(folder, name) for name in sorted(names) if has_mlir_name(name, here)):
            if cancel.is_set() or count == _MOST_FILES:
                return
            if not settings.excludes(path):
                count += 1
                yield path


def _read(path: Path, encoding: Encoding) -> list[Entry]:
    try:
        if path.stat().st_size > _LARGEST_FILE or is_firrtl(path):
            return []
        text = read_text(path).removeprefix(BYTE_ORDER_MARK)
    except (OSError, Unreadable):
        return []
    buffer = TextBuffer(text, encoding)
    return [
        Entry(name, kind, *buffer.position(start), buffer.position(end)[1])
        for name, kind, (start, end) in symbols_in(text)
    ]
