"""A project is what one `mlirls.toml` governs: its settings, its catalogue, and the engines that use them."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from mlirls.analysis.engine import Engine
from mlirls.catalog.store import Json
from mlirls.ir.versions import Choice
from mlirls.project import config
from mlirls.project.builds import build_folders
from mlirls.project.mlir_version import InUse, as_stated, from_files
from mlirls.project.settings import Settings
from mlirls.project.td_faults import CODE, Fault
from mlirls.support.files import Stamp, stamp

if TYPE_CHECKING:
    from mlirls.project.dialects import Loaded


class Setup(NamedTuple):
    """All that a text is judged by."""

    settings: Settings
    version: InUse
    engine: Engine


class Project:
    def __init__(self, file: Path | None) -> None:
        self.file = file
        self.config = config.Config()
        self._engines: dict[tuple[Choice, frozenset[str]], Engine] = {}
        self._stamp: Stamp = ()
        self._request: tuple[config.DialectKeys, str] | None = None
        self._loaded: Loaded | None = None
        self._dialects: dict[str, Json] = {}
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
        keys, loaded = self.config.dialects, self._loaded
        request = None if keys == config.DialectKeys() else (keys, tblgen)
        if self.file is None or (
            request == self._request and (loaded is None or stamp(loaded.watched) == loaded.stamp)
        ):
            return None
        from mlirls.project.dialects import load_dialects  # slow to import, and most projects have none

        self._request, self._loaded = request, None
        return partial(load_dialects, self.file, keys, tblgen)

    def take(self, loaded: Loaded, complain: Callable[[str], None]) -> None:
        """After a complaint, the last good dialects stay."""
        self._loaded = loaded
        said, self._complaints = self._complaints, [*filter(None, [loaded.complaint]), *map(str, self.faults)]
        for complaint in self._complaints:
            if complaint not in said:
                complain(complaint)
        if loaded.dialects != self._dialects and not (loaded.complaint and self._dialects):
            self._dialects, self._engines = loaded.dialects, {}

    @property
    def faults(self) -> tuple[Fault, ...]:
        """What stood in the way of importing its `.td` files whole."""
        is_off = self.config.settings.severity.get(CODE, True) is None
        return self._loaded.faults if self._loaded and not is_off else ()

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
            self._engines[key] = Engine(version.choice, self._dialects, settings.ignored_dialects)
        return Setup(settings, version, self._engines[key])


class Projects:
    def __init__(self, complain: Callable[[str], None]) -> None:
        self._complain = complain
        self._by_file: dict[Path | None, Project] = {}

    def of(self, folder: Path | None) -> Project:
        """The project that governs the files of a folder, as its `mlirls.toml` stands now."""
        file = config.find(folder) if folder else None
        if file not in self._by_file:
            self._by_file[file] = Project(file)
        self._by_file[file].read(self._complain)
        return self._by_file[file]
