"""Finds which MLIR a project has, from its own files. Nothing here runs a program."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mlirls.ir.versions import OLDEST, TRUNK, Choice, name_of
from mlirls.project.builds import CACHE, build_folders, cache_of, found_in, own_folders

_VERSION_FILES = ("cmake/Modules/LLVMVersion.cmake", "llvm/CMakeLists.txt")
_VENDORED = [
    f"{folder}{name}"
    for folder in ("", "third_party/", "third-party/", "thirdparty/", "external/", "externals/", "extern/", "deps/")
    for name in ("llvm-project", "llvm")
]
_SUBMODULE = re.compile(r'^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])', re.MULTILINE)
_VERSION_PART = re.compile(r'set\(\s*LLVM_VERSION_(MAJOR|MINOR|PATCH|SUFFIX)\s+"?([\w-]*)')
_NUMBER = re.compile(r"(\d{1,3})(?:\.(\d{1,3}))?", re.ASCII)


class InUse(NamedTuple):
    choice: Choice = Choice()
    reason: str = "mlirVersion is not set, and the project has no LLVM checkout, CMake cache or opt.path that tells"

    @property
    def name(self) -> str | None:
        return None if self.choice.version is None else name_of(self.choice.version)

    @property
    def summary(self) -> str:
        if self.choice.version is None:
            return f"any MLIR from {OLDEST} to trunk: {self.reason}"
        is_between = not self.choice.is_judged_by_one
        return f"{'a commit before ' * is_between}MLIR {self.name}: {self.reason}"


def as_stated(version: int | None, where: str) -> InUse | None:
    return None if version is None else InUse(Choice.of(version), f"set by {where}")


def of_llvm(number: str, source: str) -> InUse | None:
    """`22.1.8` is a release. `22.0.0git` is some commit of the main branch on the way to it."""
    if not (found := _NUMBER.match(number)):
        return None
    major, reason = int(found[1]), f"{source} is LLVM {number}"
    if major < OLDEST:
        return InUse(reason=f"{reason}, which is older than any that we know")
    return InUse(Choice(min(major, TRUNK), major < TRUNK and int(found[2] or 1) > 0), reason)


def from_files(folder: Path | None, build: Path | None = None) -> InUse | None:
    """For the files of a folder. `build` is the build folder that the project names, if any."""
    return next(filter(None, _evidence(folder, build)), None) if folder else None


def _evidence(folder: Path, build: Path | None) -> Iterator[InUse | None]:
    yield from map(_of_checkout, (folder, *folder.parents))
    for each in own_folders(folder):
        paths = dict.fromkeys((*found_in(each / ".gitmodules", _SUBMODULE), *_VENDORED))
        yield from (_of_checkout(each / path) for path in paths if not os.path.isabs(path))
    yield from map(_of_build, build_folders(folder, build))


def _of_checkout(top: Path) -> InUse | None:
    numbers = (_number_in(top / file) for file in _VERSION_FILES if os.path.isdir(top))
    return of_llvm(next(filter(None, numbers), ""), f"the checkout in {top}")


def _of_build(build: Path) -> InUse | None:
    entries = cache_of(build)
    places = [entries[key] for key in ("MLIR_DIR", "LLVM_DIR") if entries.get(key)]
    sources = [entries[key] for key in ("LLVM_SOURCE_DIR", "LLVM_MAIN_SRC_DIR") if entries.get(key)]
    major, minor, patch, suffix = (entries.get(f"LLVM_VERSION_{p}", "") for p in ("MAJOR", "MINOR", "PATCH", "SUFFIX"))
    numbers = [
        *(_number_in((build / place).parent / "llvm" / "LLVMConfig.cmake") for place in places),
        *(_number_in((build / place).parent / file) for place in sources for file in _VERSION_FILES),
        entries.get("CMAKE_PROJECT_VERSION", "") if entries.get("CMAKE_PROJECT_NAME") == "LLVM" else "",
        entries.get("LLVM_PACKAGE_VERSION", ""),
        major and ".".join(filter(None, (major, minor, patch))) + suffix,
        # A build that was made in a container names folders that are not here.
        *(found[1] for place in places if (found := re.search(r"[/\\]llvm[-@]?(\d\d)[/\\]", place))),
    ]
    return of_llvm(next(filter(None, numbers), ""), f"the MLIR of {build / CACHE}")


def _number_in(cmake_file: Path) -> str:
    parts = dict(reversed(found_in(cmake_file, _VERSION_PART)))
    number = ".".join(parts[key] for key in ("MAJOR", "MINOR", "PATCH") if parts.get(key))
    return number + parts.get("SUFFIX", "") if parts.get("MAJOR") else ""
