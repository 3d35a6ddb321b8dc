"""Finds a program. `shutil.which` will not do: on Windows it tries the current folder first, which is a repository."""

from __future__ import annotations

import os
import sys
from pathlib import Path

_WINDOWS_SUFFIXES = (".exe", ".com", ".bat", ".cmd")


def find_program(name: str) -> str | None:
    """Its absolute path. A name without a folder is sought only in those folders of PATH that are absolute."""
    if os.path.dirname(name):
        places = [os.path.abspath(name)]
    else:
        folders = (folder.strip('"') for folder in os.get_exec_path())
        places = [os.path.join(folder, name) for folder in folders if Path(folder).is_absolute()]
    if sys.platform == "win32" and not name.lower().endswith(_WINDOWS_SUFFIXES):
        places = [place + suffix for place in places for suffix in _WINDOWS_SUFFIXES]
    return next((place for place in places if os.path.isfile(place) and os.access(place, os.X_OK)), None)
