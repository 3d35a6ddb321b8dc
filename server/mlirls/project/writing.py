"""Rewrites a user's file so that only its text changes, or not at all."""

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

from mlirls.project.files import reason

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
_CHANGED = "it was changed in the meantime, so it is left alone"


class Unwritable(Exception):
    """Why a file was not rewritten, in one line."""


def rewrite(path: Path, old: bytes, new: bytes) -> None:
    """Makes a file that still holds `old` hold `new`. Its links, owner and permissions stay. Raises `Unwritable`."""
    try:
        path = path.resolve()
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unwritable("it is not a regular file")
        # Root may write to anything, and anybody may replace a file in a folder of their own.
        if not status.st_mode & _WRITE_BITS or not os.access(path, os.W_OK):
            raise Unwritable("it is read-only, so it is left alone")
        with _uninterrupted():
            if status.st_nlink > 1 or not _replaced(path, status, old, new):
                _overwrite(path, old, new)
    except OSError as error:
        raise Unwritable(reason(error)) from None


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
            raise Unwritable(_CHANGED)
        os.replace(scratch, path)
        return True
    finally:
        with suppress(FileNotFoundError):
            os.unlink(scratch)


def _overwrite(path: Path, old: bytes, new: bytes) -> None:
    if path.read_bytes() != old:
        raise Unwritable(_CHANGED)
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
