"""What was read of each log, kept until its text changes. Reading is left to the thread that first needs it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from mlirls.lsp.documents import OpenDocument
from mlirls.lsp.protocol import RequestFailed
from mlirls.support.files import FileError, read_text, stamp

if TYPE_CHECKING:
    from mlirls.facade.dumps import PassLog


class _Kept:
    def __init__(self) -> None:
        self._lock = Lock()
        self._log: PassLog | None = None
        self._stamp: object = None

    def log(self, file: str, text: str, root: Path | None) -> tuple[PassLog, str]:
        from mlirls.facade.dumps import PassLog, dump_files

        with self._lock:
            others = dump_files(root) if root else []
            now = others, stamp(others)
            if not (self._log and self._stamp == now and self._log.texts.get(file) == text):
                texts = {each.as_uri(): _read(each) for each in others}
                self._log, self._stamp = PassLog(texts | {file: text}), now
            return self._log, file


def _read(file: Path) -> str:
    try:
        return read_text(file)
    except FileError as error:
        raise RequestFailed(f"{file}: {error}") from None


class PassLogs:
    def __init__(self) -> None:
        self._documents = WeakKeyDictionary[OpenDocument, _Kept]()
        self._last_folder = _Kept()

    def reader(self, document: OpenDocument) -> Callable[[], tuple[PassLog, str]]:
        """For any thread to call. It gives the log or folder that the document is now, and its file's name there."""
        from mlirls.facade.dumps import root_of

        if (path := document.path) and (root := root_of(path)):
            return partial(self._last_folder.log, path.as_uri(), document.buffer.text, root)
        return partial(self._documents.setdefault(document, _Kept()).log, document.uri, document.buffer.text, None)
