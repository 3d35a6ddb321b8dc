"""The files that the paths on a command line stand for."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mlirls.cli.outcome import complain
from mlirls.project import config, walking
from mlirls.project.kinds import is_firrtl
from mlirls.project.patterns import is_pattern, matching
from mlirls.project.projects import Project, Projects
from mlirls.project.settings import Settings
from mlirls.support.files import decode, read_bytes, reason

STANDARD_INPUT = "-"


class Inputs:
    def __init__(self, complain: Callable[[str], None], tblgen: str | None = None) -> None:
        """Projects' own dialects are read only if `tblgen` is given; if it is empty, PATH is searched."""
        self._complain = complain
        self._tblgen = tblgen
        self._projects = Projects(complain)
        self._by_folder: dict[Path, Project] = {}
        self._is_sound: dict[Path, bool] = {}

    def project_of(self, name: str) -> Project:
        folder = folder_of(name)
        if folder not in self._by_folder:
            project = self._by_folder[folder] = self._projects.of(folder)
            if self._tblgen is not None and (load := project.pending_load(self._tblgen)):
                project.take(load(None), self._complain)
        return self._by_folder[folder]

    @property
    def projects(self) -> list[Project]:
        """Those that were asked for."""
        return list(dict.fromkeys(self._by_folder.values()))

    def may_rewrite(self, name: str) -> bool:
        """Not if its `mlirls.toml` has a fault, since we cannot tell which files that means to exclude."""
        if name == STANDARD_INPUT or (file := self.project_of(name).file) is None:
            return True
        if file not in self._is_sound:
            try:
                self._is_sound[file] = not config.load(file).complaints
            except config.ConfigError:
                self._is_sound[file] = False
            if not self._is_sound[file]:
                self._complain(f"{file}: its files are left alone until it is mended")
        return self._is_sound[file]

    def files(self, paths: Sequence[str]) -> list[str]:
        """Each once, without the excluded ones. A folder stands for the MLIR files in and below it."""
        found: dict[str, str] = {}
        for name in (name for path in paths for name in self._named_by(path)):
            if name != STANDARD_INPUT and self._is_excluded(name):
                continue
            if is_firrtl(Path(name)):
                complain(f"{name}: skipped, since it is FIRRTL and not MLIR")
            else:
                found.setdefault(os.path.abspath(name), name)
        return list(found.values())

    def _named_by(self, path: str) -> list[str]:
        if path != STANDARD_INPUT and os.path.isdir(path):
            names, lack = list(self._walk(path)), "no .mlir files in this folder"
        elif is_pattern(path) and not os.path.lexists(path):  # no shell on Windows expands it
            names, lack = list(self._matching(path)), "no file matches this pattern"
        else:
            return [path]
        if not names:
            self._complain(f"{path}: {lack}")
        return names

    def _matching(self, pattern: str) -> Iterator[str]:
        """`*.txt` asks for those files, whatever the settings say; `*` only for MLIR's."""
        has_suffix = bool(Path(pattern).suffix) and not is_pattern(Path(pattern).suffix)
        for path in sorted(matching(Path(), pattern)):
            if os.path.isdir(path):
                yield from self._walk(str(path))
            elif (has_suffix and os.path.isfile(path)) or any(
                walking.mlir_files(path.parent, [path.name], self._settings_in(path.parent))
            ):
                yield str(path)

    def _settings_in(self, folder: Path) -> Settings:
        return self._projects.of(Path(os.path.abspath(folder))).config.settings

    def _is_excluded(self, name: str) -> bool:
        return self.project_of(name).config.settings.excludes(Path(os.path.abspath(name)))

    def _walk(self, top: str) -> Iterator[str]:
        """Into excluded folders too: one may have a project of its own."""

        def complain_of(error: OSError) -> None:
            self._complain(f"{error.filename}: {reason(error)}")

        for folder, names in walking.folders(Path(top), lambda _: False, complain_of):
            yield from map(str, walking.mlir_files(folder, names, self._settings_in(folder)))


def folder_of(name: str) -> Path:
    return Path(os.path.abspath(name)).parent


def read(name: str) -> str:
    """Raises `FileError`. What the user names may be a pipe, as in `check <(mlir-opt a.mlir)`."""
    return decode(sys.stdin.buffer.read() if name == STANDARD_INPUT else read_bytes(Path(name)))


def shown_name(name: str) -> str:
    return "<stdin>" if name == STANDARD_INPUT else name
