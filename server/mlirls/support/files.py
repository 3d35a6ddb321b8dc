"""Reads source files, and says in one line why one cannot be read."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterable
from pathlib import Path

BYTECODE_MAGIC = b"ML\xefR"
BYTE_ORDER_MARK = "\ufeff"
Stamp = tuple[tuple[int, int] | None, ...]


class FileError(Exception):
    """Why a file was not read or written, in one line."""


def stamp(paths: Iterable[Path]) -> Stamp:
    """It differs once any of the files has changed, come or gone."""

    def of(path: Path) -> tuple[int, int] | None:
        try:
            status = os.stat(path)
        except (OSError, ValueError):  # the second is for a NUL in the path
            return None
        return status.st_mtime_ns, status.st_size

    return tuple(map(of, paths))


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FileError(reason(error)) from None
    except ValueError:
        raise FileError("no file can have this name") from None


def read_text(path: Path) -> str:
    """The text as it is saved, with its line ends and its byte order mark. A pipe or a device might never end."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise FileError("not a regular file")
    return decode(read_bytes(path))


def decode(data: bytes) -> str:
    if data.startswith(BYTECODE_MAGIC):
        raise FileError("this is MLIR bytecode, not text; 'mlir-opt' prints it as text")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) or _has_wide_characters(data):
        raise FileError("not UTF-8: it looks like UTF-16 or UTF-32; save it as UTF-8")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"not UTF-8: byte 0x{data[error.start]:02X} on line {line}; save it as UTF-8") from None


def reason(error: OSError) -> str:
    words = error.strerror or str(error)
    return words[:1].lower() + words[1:]


def _has_wide_characters(data: bytes) -> bool:
    return len(data) >= 4 and (data[0:4:2] == b"\0\0" or data[1:4:2] == b"\0\0")
