"""Which files hold MLIR."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

EXTENSIONS = (".mlir", ".ttir", ".ttgir", ".fir")
_FIRRTL = re.compile(r"\ufeff?\s*(;|FIRRTL\s+version\b|circuit\s)")
_BYTES_THAT_TELL = 4096


def has_mlir_name(name: str, further_extensions: Iterable[str]) -> bool:
    """Hidden files are an editor's locks and a Mac's resource forks."""
    return not name.startswith(".") and name.lower().endswith((*EXTENSIONS, *further_extensions))


def is_firrtl(path: Path, text: str | None = None) -> bool:
    """That language shares `.fir` with Flang, and its indentation has meaning. `text` stands for the saved file's."""
    if path.suffix.lower() != ".fir":
        return False
    return bool(_FIRRTL.match(_head(path) if text is None else text))


def _head(path: Path) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with path.open("rb") as file:
            return file.read(_BYTES_THAT_TELL).decode(errors="replace")
    except OSError:
        return ""  # whoever reads it next says why it cannot be read
