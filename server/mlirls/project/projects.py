"""A project is what one `mlirls.toml` governs: its settings, its catalogue, and the engines that use them."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from threading import Event
from typing import NamedTuple

from mlirls.analysis.engine import Engine
from mlirls.catalog.store import Json
from mlirls.ir.versions import Choice
from mlirls.project import config
from mlirls.project.builds import build_folders, top_of
from mlirls.project.loaded import Loaded
from mlirls.project.mlir_version import InUse, as_stated, from_files
from mlirls.project.settings import Settings
from mlirls.project.td_faults import CODE, Fault
from mlirls.support.files import Stamp, stamp


class Setup(NamedTuple):
    """All that a text is judged by."""

    settings: Settings
    version: InUse
    engine: Engine


class Project:
    def __init__(self, file: Path | None) -> None:
        self.file = file
        self.top = file.parent if file else None
        self.files_in_editor: Collection[str] = ()
        """Their faults are in sight, and need no complaint."""
        self.config = config.Config()
        self._engines: dict[tuple[Choice, frozenset[str]], Engine] = {}
        self._stamp: Stamp = ()
        self._request: object = None
        self._watched: tuple[Path, ...] = ()
        self._watched_stamp: Stamp = ()
        self.loaded: Loaded | None = None
        self.dialects: dict[str, Json] = {}
        self._complaints: list[str] = []

    def read(self, complain: Callable[[str], None]) -> bool:
        """Reads the file if it has changed, and says so. If it is broken, the last good settings stay."""
        if self.file is None or (now := stamp([self.file])) == self._stamp:
            return False
        self._stamp = now
        try:
            self.config = config.load(self.file)
        except config.ConfigError as error:
            complain(str(error))
            return False
        for complaint in self.config.complaints:
            complain(complaint)
        return True

    def pending_load(self, tblgen: str) -> Callable[[Event | None], Loaded] | None:
        """What reads the project's dialects, if they may have changed. Its result goes to `take`."""
        keys = self.config.dialects
        if self.file is None or not self._is_due((keys, tblgen) if self.has_dialect_keys else None):
            return None
        from mlirls.project.dialects import load_dialects  # slow to import, and most projects have none

        return partial(load_dialects, self.file, keys, tblgen)

    def _is_due(self, request: object) -> bool:
        """It says so once for each change."""
        if request == self._request and stamp(self._watched) == self._watched_stamp:
            return False
        self._request, self._watched, self._watched_stamp = request, (), ()
        return True

    @property
    def has_dialect_keys(self) -> bool:
        return self.config.dialects != config.DialectKeys()

    def take(self, loaded: Loaded, complain: Callable[[str], None]) -> None:
        """After a complaint, the last good dialects stay."""
        self.loaded, self._watched, self._watched_stamp = loaded, loaded.watched, loaded.stamp
        said, self._complaints = self._complaints, [*filter(None, [loaded.complaint]), *map(str, self.faults)]
        in_sight = [str(fault) for fault in self.faults if fault.file in self.files_in_editor]
        for complaint in self._complaints:
            if complaint not in said and complaint not in in_sight:
                complain(complaint)
        if loaded.dialects != self.dialects and not (loaded.complaint and self.dialects):
            self.dialects, self._engines = loaded.dialects, {}

    @property
    def faults(self) -> tuple[Fault, ...]:
        """What stood in the way of importing its `.td` files whole."""
        is_off = self.config.settings.severity.get(CODE, True) is None
        return self.loaded.faults if self.loaded and not is_off else ()

    def version_in(self, folder: Path | None) -> InUse | None:
        """What the project says of the MLIR for a folder's files, in words or by what it holds."""
        stated = as_stated(self.config.settings.mlir_version, f"mlirVersion in {self.file}")
        return stated or from_files(folder, self._named_build)

    def builds_for(self, folder: Path) -> list[Path]:
        """The build folders for a folder's files, the likeliest first."""
        return build_folders(folder, self._named_build)

    @property
    def _named_build(self) -> Path | None:
        named = self.config.dialects.build
        return self.file.parent / os.path.expanduser(named) if self.file and named else None

    def setup(self, settings: Settings | None = None, version: InUse | None = None) -> Setup:
        """By default with the settings of its own file, and for any version."""
        settings, version = settings or self.config.settings, version or InUse()
        key = version.choice, settings.ignored_dialects
        if key not in self._engines:
            self._engines[key] = Engine(version.choice, self.dialects, settings.ignored_dialects)
        return Setup(settings, version, self._engines[key])


class FoundProject(Project):
    """A folder that an editor has opened, with no `mlirls.toml`. Its dialects are those that a search finds."""

    def __init__(self, top: Path, bare: Project) -> None:
        super().__init__(None)
        self.top: Path = top
        self.is_wanted = False
        """The user has asked for the search, and so hears of any outcome."""
        self._bare = bare

    def pending_load(self, tblgen: str) -> Callable[[Event | None], Loaded] | None:
        if not self._is_due(tblgen):
            return None
        return partial(_load_found, self.top, tblgen)

    def notice(self, td_file: Path) -> None:
        """It may be the first of a new dialect."""
        if td_file not in self._watched:
            self.search_again()

    def search_again(self) -> None:
        self._request = None

    def take(self, loaded: Loaded, complain: Callable[[str], None]) -> None:
        """Nobody asked for these dialects, so their faults interrupt nobody."""
        self.config = config.Config(dialects=loaded.keys)
        super().take(loaded, lambda _: None)

    def setup(self, settings: Settings | None = None, version: InUse | None = None) -> Setup:
        """A search that finds nothing leaves each document its engine, and so its analysis."""
        return super().setup(settings, version) if self.dialects else self._bare.setup(settings, version)


def _load_found(top: Path, tblgen: str, cancel: Event | None) -> Loaded:
    from mlirls.project.found_dialects import load_found  # not on the thread that answers the editor

    return load_found(top, tblgen, cancel)


class Projects:
    def __init__(self, complain: Callable[[str], None]) -> None:
        self._complain = complain
        self._by_file: dict[Path | None, Project] = {}
        self._found: dict[Path | None, FoundProject] = {}
        self._opened: Collection[Path] = ()

    def of(self, folder: Path | None) -> Project:
        """The project that governs the files of a folder, as its `mlirls.toml` stands now."""
        file = config.find(folder) if folder else None
        if folder and not file and self._found and (found := self._found.get(top_of(folder, self._opened))):
            return found
        if file not in self._by_file:
            self._by_file[file] = Project(file)
        self._by_file[file].read(self._complain)
        return self._by_file[file]

    def search(self, folder: Path, opened: Collection[Path]) -> Project:
        """From now on, a folder that no `mlirls.toml` governs has the dialects that are found around it."""
        self._opened = opened
        if self.of(folder).top is None and (top := top_of(folder, opened)):
            self._found[top] = FoundProject(top, self.of(None))
        return self.of(folder)

    def forget(self, project: Project) -> None:
        if project.file:
            del self._by_file[project.file]
        self._found.pop(project.top, None)
