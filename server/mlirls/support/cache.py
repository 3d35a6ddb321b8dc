"""Files in the user's cache folder. One that is damaged, or that cannot be read or written, only costs time."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from mlirls.support.files import FileError


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def read(name: str) -> Any:
    """The JSON that was written under a name, or None."""
    with suppress(OSError, ValueError):
        checksum, _, text = _path(name).read_text(encoding="utf-8").partition("\n")
        if checksum == digest(text):
            return json.loads(text)
    return None


def write(name: str, value: object) -> None:
    from mlirls.support.writing import write_whole  # slow to import, and a warm start writes nothing

    text = json.dumps(value)
    with suppress(OSError, FileError):
        _path(name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(_path(name), f"{digest(text)}\n{text}".encode())


def _path(name: str) -> Path:
    return user_cache_path("mlirls", appauthor=False) / name
