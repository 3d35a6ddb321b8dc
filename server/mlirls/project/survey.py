"""One walk over a project, for its `.td` files, its own MLIR and its builds. It reads no file."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from mlirls.project import walking
from mlirls.project.builds import BASE_FILE, CACHE
from mlirls.project.config import FILE_NAME

MOST_FOLDERS = 40_000
MOST_FILES = 5_000
_SECONDS_UNASKED = 30
BUILD_LIST = "tablegen_compile_commands.yml"
_SKIPPED_FOLDERS = ("node_modules", "__pycache__", "llvm-project", "site-packages")


@dataclass
class Survey:
    files: list[Path] = field(default_factory=list)
    """The `.td` files that are the project's own."""
    mlirs: list[list[Path]] = field(default_factory=list)
    """The include folders of each checkout or install of MLIR in it."""
    builds: list[Path] = field(default_factory=list)
    """The folders that have a `BUILD_LIST`."""
    is_whole: bool = True


def survey(top: Path, *, is_unasked: bool = False) -> Survey:
    """A search that nobody asked for has limits, and stays out of other projects."""
    found, met, deadline = Survey(), count(), time.monotonic() + _SECONDS_UNASKED
    marks_of_others = (FILE_NAME,) if os.path.exists(top / ".git") else (FILE_NAME, ".git")
    found.builds += [top] if os.path.isfile(top / BUILD_LIST) else []
    found.mlirs += [own] if (own := list(_mlir_in(top))) else []

    def is_skipped(folder: Path) -> bool:
        if is_unasked and (next(met) >= MOST_FOLDERS or time.monotonic() > deadline):
            found.is_whole = False
            return True
        if os.path.isfile(folder / BUILD_LIST):
            found.builds.append(folder)
            return True
        if own and folder.parent == top and folder.name in ("mlir", "llvm"):
            return folder.name == "llvm"  # the project is a checkout of LLVM, whose back ends have most of its files
        if includes := list(_mlir_in(folder)):
            found.mlirs.append(includes)
            return True
        marks = (CACHE, *marks_of_others) if is_unasked else (CACHE,)
        return folder.name in _SKIPPED_FOLDERS or any(os.path.exists(folder / mark) for mark in marks)

    for folder, names in walking.folders(top, is_skipped):
        found.files += (folder / name for name in names if name.endswith(".td"))
    found.is_whole &= not is_unasked or len(found.files) <= MOST_FILES
    found.builds.sort(key=lambda folder: (folder == top, len(folder.parts)))
    found.mlirs.sort(key=lambda includes: len(includes[0].parts))
    return found


def _mlir_in(folder: Path) -> Iterator[Path]:
    if os.path.isfile(folder / "mlir" / "include" / BASE_FILE):
        yield folder / "mlir" / "include"
        yield from filter(os.path.isdir, [folder / "llvm" / "include"])
    elif os.path.isfile(folder / "include" / BASE_FILE):
        yield folder / "include"
