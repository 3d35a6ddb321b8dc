"""A project is what one `mlirls.toml` governs: its settings, its catalogue, and the engines that use them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from mlirls.analysis.engine import Engine
from mlirls.catalog.store import Catalog
from mlirls.project import config

Stamp = tuple[tuple[int, int] | None, ...]


def stamp(paths: Iterable[Path]) -> Stamp:
    """It differs once any of the files has changed, come or gone."""

    def of(path: Path) -> tuple[int, int] | None:
        try:
            status = os.stat(path)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    return tuple(map(of, paths))


class Project:
    def __init__(self, file: Path | None) -> None:
        self.file = file
        self.config = config.Config()
        self._catalog: Catalog | None = None
        self._engines: dict[frozenset[str], Engine] = {}
        self._stamp: Stamp = ()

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

    def use_catalog(self, catalog: Catalog | None) -> None:
        if catalog is not self._catalog:
            self._catalog, self._engines = catalog, {}

    def engine(self, ignored_dialects: frozenset[str] = frozenset()) -> Engine:
        if ignored_dialects not in self._engines:
            self._engines[ignored_dialects] = Engine(self._catalog, ignored_dialects)
        return self._engines[ignored_dialects]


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
