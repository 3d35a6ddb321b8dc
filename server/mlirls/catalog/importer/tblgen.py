"""Running `llvm-tblgen`, and finding records in the files it read."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from mlirls.catalog.importer.records import Dump, Record

TIME_LIMIT = 120
"""Seconds, for one file."""
_NEWEST_LLVM, _OLDEST_LLVM = 30, 17
_ERROR = re.compile(r"^(?P<file>.+?):(?P<line>\d+):\d+: error: (?P<message>.*)$", re.MULTILINE)


class TablegenError(Exception):
    """`line` counts from 1, and is 0 if no line is at fault."""

    def __init__(self, message: str, file: str = "", line: int = 0) -> None:
        super().__init__(message, file, line)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}" if place else self.message


def find_tblgen() -> str | None:
    """`llvm-tblgen` on PATH, or the newest that has a version in its name."""
    names = ["llvm-tblgen", *(f"llvm-tblgen-{version}" for version in range(_NEWEST_LLVM, _OLDEST_LLVM - 1, -1))]
    return next(filter(None, map(shutil.which, names)), None)


def run_tblgen(program: str, file: Path, includes: Sequence[Path]) -> Dump:
    with tempfile.TemporaryDirectory(prefix="mlirls-") as scratch:
        output, dependencies = Path(scratch, "records.json"), Path(scratch, "records.d")
        folders = [f"-I{folder.absolute()}" for folder in (*includes, file.parent)]
        command = [program, "--dump-json", *folders, "-o", str(output), "-d", str(dependencies), str(file.absolute())]
        try:
            finished = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIME_LIMIT, cwd=scratch, check=False
            )
            if finished.returncode:
                raise _failure(finished.stderr.decode(errors="replace"), file)
            records = json.loads(output.read_text(encoding="utf-8", errors="replace"))
            included = dependencies.read_text(encoding="utf-8", errors="replace").partition(": ")[2]
        except subprocess.TimeoutExpired:
            raise TablegenError(f"llvm-tblgen took more than {TIME_LIMIT} seconds", str(file)) from None
        except (OSError, ValueError) as error:
            raise TablegenError(f"cannot get records from '{program}': {error}", str(file)) from None
    paths = re.split(r" (?=/|[A-Za-z]:[\\/])", included.strip()) if included.strip() else []
    return Dump(records, tuple(os.path.normpath(path) for path in (file.absolute(), *paths)))


def _failure(stderr: str, file: Path) -> TablegenError:
    if error := _ERROR.search(stderr):
        return TablegenError(error["message"], os.path.normpath(error["file"]), int(error["line"]))
    return TablegenError(next(iter(stderr.strip().splitlines()), "llvm-tblgen failed"), str(file))


class Locator:
    """A dump gives only a record's base name and line; files that share a base name are told apart by that line."""

    def __init__(self, relative_to: Path | None = None) -> None:
        self._root = relative_to
        self._lines = cache(lambda path: Path(path).read_text(encoding="utf-8", errors="replace").splitlines())

    def __call__(self, record: Record) -> tuple[str, int]:
        name, _, number = next(iter(record.texts("!locs")), ":0").rpartition(":")
        line = int(number)
        paths = [path for path in record.dump.files if os.path.basename(path) == name]
        if len(paths) > 1:
            paths = [path for path in paths if record.name in "".join(self._lines(path)[line - 1 : line])] or paths
        if not paths:
            return name, line
        return Path(os.path.relpath(paths[0], self._root)).as_posix() if self._root else paths[0], line
