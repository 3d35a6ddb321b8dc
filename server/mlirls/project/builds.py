"""Finds a project's build folders, and the MLIR and the programs that they have. Nothing here runs one."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from mlirls.opt.programs import find_program
from mlirls.support.files import FileError, Stamp, read_bytes, stamp

CACHE = "CMakeCache.txt"
BASE_FILE = "mlir/IR/OpBase.td"
_BUILDS = (".", "*build*", "build/*", "out/build/*")
_CACHE_ENTRY = re.compile(r"^((?:LLVM|MLIR|CMAKE_PROJECT|CMAKE_HOME)_\w+):\w+=([^\r\n]*)", re.MULTILINE)
_INCLUDE_DIRS = re.compile(r'^set\(MLIR_INCLUDE_DIRS "([^"]*)"', re.MULTILINE)


def own_folders(folder: Path) -> Iterator[Path]:
    """Up to the top of the repository. What else lies in a home or a temporary folder is no part of the project."""
    common = (Path(folder.anchor), Path(os.path.expanduser("~")), Path(tempfile.gettempdir()))
    for each in (folder, *folder.parents):
        if each in common:
            return
        yield each
        if os.path.exists(each / ".git"):
            return


def top_of(folder: Path, opened: Collection[Path]) -> Path | None:
    """The root of a project that has no `mlirls.toml`: the nearest that the editor has `opened`, or the repository."""
    if not (own := list(own_folders(folder))):
        return None
    is_held = os.path.exists(own[-1] / ".git") or any(folder.is_relative_to(each) for each in opened)
    return next((each for each in own if each in opened), own[-1] if is_held else folder)


def build_folders(folder: Path, named: Path | None = None) -> list[Path]:
    """CMake's, for the files of a folder. `named` is the one that `mlirls.toml` names, if any."""
    own = list(own_folders(folder))
    found = [named] if named else []
    found += [build for each in own for pattern in _BUILDS for build in _builds_in(each, pattern)]
    for top in (each for each in own[-1:] if os.path.exists(each / ".git")):
        found += [build for build in _builds_in(top.parent, "*build*") if _is_build_of(build, top)]
    return list(dict.fromkeys(found))


def _builds_in(folder: Path, pattern: str) -> list[Path]:
    with suppress(OSError):
        return sorted(cache.parent for cache in folder.glob(f"{pattern}/{CACHE}"))
    return []


def _is_build_of(build: Path, top: Path) -> bool:
    source = cache_of(build).get("CMAKE_HOME_DIRECTORY")
    return source is not None and Path(os.path.realpath(build / source)).is_relative_to(os.path.realpath(top))


def cache_of(build: Path) -> dict[str, str]:
    """The entries about LLVM and about the project."""
    return dict(found_in(build / CACHE, _CACHE_ENTRY))


def _packages(build: Path) -> list[Path]:
    """The `lib/cmake/...` folders of the MLIR and the LLVM that it was configured with."""
    entries = cache_of(build)
    return [Path(os.path.abspath(build / entries[key])) for key in ("MLIR_DIR", "LLVM_DIR") if entries.get(key)]


def _prefix(package: Path) -> Path:
    return package.parent.parent.parent


def mlir_includes(builds: Collection[Path]) -> list[Path]:
    """The folders of `.td` files of the first MLIR that they name: an install's, or a build's with its sources."""
    for package in (package for build in builds for package in _packages(build)):
        listed = ";".join(found_in(package / "MLIRConfig.cmake", _INCLUDE_DIRS)).split(";")
        folders = [*map(Path, filter(os.path.isabs, listed)), _prefix(package) / "include"]
        if any(os.path.isfile(each / BASE_FILE) for each in folders):
            return [each for each in dict.fromkeys(folders) if os.path.isdir(each)]
    return []


def program_folders(builds: Collection[Path]) -> list[Path]:
    """The builds' own, then those of an LLVM that is built within them, then those of the LLVM that they name."""
    found = [build / name for build in builds for name in ("bin", "tools", "llvm-project/bin", "llvm/bin")]
    found += [_prefix(package) / "bin" for build in builds for package in _packages(build)]
    return [each for each in dict.fromkeys(found) if os.path.isdir(each)]


def built_program(name: str, builds: Collection[Path]) -> str | None:
    """The project holds or names it, so it may run only with the user's consent."""
    return next(filter(None, (find_program(str(folder / name)) for folder in program_folders(builds))), None)


def built_opt(builds: Collection[Path]) -> str | None:
    """The `*-opt` that is most likely to know the project's dialects. It needs consent too."""
    projects = [cache_of(build).get("CMAKE_PROJECT_NAME", "").lower().replace("llvm", "mlir") for build in builds]

    def rank(file: Path) -> tuple[bool, bool, int, str]:
        stem = file.stem.removesuffix("-opt")
        is_namesake = any(_letters(stem) == _letters(project) for project in projects)
        return not is_namesake, stem == "mlir", len(stem), stem

    for folder in program_folders(builds):
        files = sorted((*folder.glob("*-opt"), *folder.glob("*-opt.exe")), key=rank)
        if program := next(filter(None, (find_program(str(file)) for file in files)), None):
            return program
    return None


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def found_in(file: Path, pattern: re.Pattern[str]) -> list[Any]:
    """An editor asks again every few seconds."""
    return _matches(file, stamp([file]), pattern) if os.path.isfile(file) else []


@lru_cache(256)
def _matches(file: Path, _: Stamp, pattern: re.Pattern[str]) -> list[Any]:
    try:
        return pattern.findall(read_bytes(file).decode(errors="replace"))
    except FileError:
        return []
