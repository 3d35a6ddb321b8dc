"""The one way to write a file: so that only its text changes, or not at all."""

from __future__ import annotations

import os
import shutil
import signal
import stat
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mlirls.support.files import FileError, reason

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
_CHANGED = "it was changed in the meantime, so it is left alone"


def write_whole(path: Path, data: bytes) -> None:
    """Makes a file, or rewrites it whatever it holds. Raises `FileError`."""
    try:
        path.touch()
    except OSError as error:
        raise FileError(reason(error)) from None
    rewrite(path, None, data)


def rewrite(path: Path, old: bytes | None, new: bytes) -> None:
    """Makes a file hold `new`, if it still holds `old`. Its links, owner and permissions stay. Raises `FileError`."""
    try:
        path = path.resolve()
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError("not a regular file")
        # Root may write to anything, and anybody may replace a file in a folder of their own.
        if not status.st_mode & _WRITE_BITS or not os.access(path, os.W_OK):
            raise FileError("it is read-only, so it is left alone")
        old = path.read_bytes() if old is None else old
        with _uninterrupted():
            if status.st_nlink > 1 or not _replaced(path, status, old, new):
                _overwrite(path, old, new)
    except OSError as error:
        raise FileError(reason(error)) from None


def _replaced(path: Path, status: os.stat_result, old: bytes, new: bytes) -> bool:
    """A reader sees the old file or the new one, never a part. False if we may not make the file's like."""
    try:
        handle, scratch = tempfile.mkstemp(dir=path.parent, prefix=".mlirls-")
    except PermissionError:
        return False
    try:
        with os.fdopen(handle, "wb") as file:
            made = os.fstat(handle)
            if (made.st_uid, made.st_gid) != (status.st_uid, status.st_gid):
                try:
                    os.chown(scratch, status.st_uid, status.st_gid)
                except OSError:
                    return False
            shutil.copystat(path, scratch)  # before the text, which must set the time of the last change
            file.write(new)
            file.flush()
            os.fsync(handle)
        if path.read_bytes() != old:
            raise FileError(_CHANGED)
        os.replace(scratch, path)
        return True
    finally:
        with suppress(FileNotFoundError):
            os.unlink(scratch)


def _overwrite(path: Path, old: bytes, new: bytes) -> None:
    if path.read_bytes() != old:
        raise FileError(_CHANGED)
    try:
        _put(path, new)
    except OSError:
        _put(path, old)  # a full disk still has the room that the old text took
        raise


def _put(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A signal that would end the process arrives afterwards. Only the main thread can arrange that."""
    held: list[int] = []
    signals = _ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else []
    handlers = {each: signal.signal(each, lambda number, _: held.append(number)) for each in signals}
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        for number in held:
            signal.raise_signal(number)
