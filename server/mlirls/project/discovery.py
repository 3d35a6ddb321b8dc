"""Finds what a project's `[dialects]` table should say, by reading its files: nothing here runs a program."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mlirls.project import config
from mlirls.project.builds import build_folders
from mlirls.project.config import DialectKeys
from mlirls.project.dialect_sources import Scanner, text_of
from mlirls.project.survey import Survey, survey
from mlirls.project.tblgen import DialectError

_RUN_LINE = re.compile(r"^\s*//\s*RUN:", re.MULTILINE)
_TEST_FOLDER = re.compile(r"(?:unit|integration)?[-_]?test(?:s|ing|data)?", re.IGNORECASE)
_BUILD_FILES = ("CMakeLists.txt", "BUILD", "BUILD.bazel", "BUILD.gn", "meson.build")


def discover(top: Path, found: Survey | None = None) -> DialectKeys:
    """The list that its build wrote is best."""
    scanner, found = Scanner(), found or survey(top)
    for build in dict.fromkeys((*found.builds, *build_folders(top))):
        keys = DialectKeys(build=Path(os.path.relpath(build, top)).as_posix())
        # A list may be that of the project's LLVM alone, or name the folders of another machine.
        with suppress(DialectError):
            listed = {os.path.realpath(root.file) for root in scanner.roots(top / config.FILE_NAME, keys, [])}
            if not listed.isdisjoint(map(os.path.realpath, found.files)):
                return keys
    folders = [*_include_folders(found.files, top, scanner), *(each for mlir in found.mlirs[:1] for each in mlir)]
    roots = scanner.outermost(scanner.root(file, folders) for file in found.files if not _is_fixture(file, top))

    def relative(paths: Iterable[Path]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(Path(os.path.relpath(path, top)).as_posix() for path in paths))

    return DialectKeys(relative(root.file for root in roots), relative(folders)) if roots else DialectKeys()


def _include_folders(files: list[Path], top: Path, scanner: Scanner) -> list[Path]:
    """Those under which the files find each other."""
    by_name: dict[str, list[Path]] = {}
    for file in files:
        by_name.setdefault(file.name, []).append(file)
    folders = (
        found.parents[name.count("/")]
        for file in files
        for name in scanner.facts(file).includes
        if not os.path.isfile(file.parent / name) or file.parent == top
        for found in by_name.get(name.rpartition("/")[2], ())
        if found.as_posix().endswith(f"/{name}")
    )
    return list(dict.fromkeys(folders))


def _is_fixture(file: Path, top: Path) -> bool:
    """A test's input, as opposed to a dialect for tests, which the project builds."""
    folders = [folder for folder in file.parents if folder.is_relative_to(top)]
    if _RUN_LINE.search(text_of(file)):
        return True
    is_among_tests = any(_TEST_FOLDER.fullmatch(folder.name) for folder in folders[:-1])
    names = re.compile(rf"\b{re.escape(file.name)}|add_mlir_dialect\(\s*{re.escape(file.stem)}\b").search
    return is_among_tests and not any(names(text_of(folder / name)) for folder in folders for name in _BUILD_FILES)
