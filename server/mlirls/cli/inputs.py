"""The files that the paths on a command line stand for."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mlirls.project.files import decode, read_text, reason
from mlirls.project.projects import Project, Projects

STANDARD_INPUT = "-"


class Inputs:
    def __init__(self, complain: Callable[[str], None], tblgen: str | None = None) -> None:
        """Projects' own dialects are read only if `tblgen` is given; if it is empty, PATH is searched."""
        self._complain = complain
        self._tblgen = tblgen
        self._projects = Projects(complain)
        self._by_folder: dict[Path, Project] = {}

    def project_of(self, name: str) -> Project:
        folder = Path(os.path.abspath(name)).parent
        if folder not in self._by_folder:
            project = self._by_folder[folder] = self._projects.of(folder)
            if self._tblgen is not None and (load := project.pending_load(self._tblgen)):
                project.take(load(None), self._complain)
        return self._by_folder[folder]

    def files(self, paths: Sequence[str]) -> list[str]:
        """Each once, without the excluded ones. A folder stands for the `.mlir` files in and below it."""
        found: dict[str, str] = {}
        for path in paths:
            names = list(self._walk(path)) if path != STANDARD_INPUT and os.path.isdir(path) else [path]
            if not names:
                self._complain(f"{path}: no .mlir files in this folder")
            for name in names:
                if name == STANDARD_INPUT or not self._is_excluded(name):
                    found.setdefault(os.path.abspath(name), name)
        return list(found.values())

    def _is_excluded(self, name: str) -> bool:
        return self.project_of(name).config.settings.excludes(Path(os.path.abspath(name)))

    def _walk(self, top: str) -> Iterator[str]:
        for folder, below, names in os.walk(top, onerror=lambda e: self._complain(f"{e.filename}: {reason(e)}")):
            below[:] = sorted(name for name in below if not name.startswith("."))
            paths = (os.path.join(folder, name) for name in sorted(names) if name.lower().endswith(".mlir"))
            # Hidden files are an editor's locks and a Mac's resource forks, and a pipe would never end.
            for path in paths:
                if not os.path.basename(path).startswith(".") and (os.path.isfile(path) or not os.path.exists(path)):
                    yield path.removeprefix(f".{os.sep}")


def read(name: str) -> str:
    """Raises `Unreadable`."""
    return decode(sys.stdin.buffer.read()) if name == STANDARD_INPUT else read_text(Path(name))


def shown_name(name: str) -> str:
    return "<stdin>" if name == STANDARD_INPUT else name
