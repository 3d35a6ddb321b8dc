"""Running `llvm-tblgen`, and finding records in the files it read."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from threading import Event
from typing import NamedTuple

from mlirls.catalog.importer.records import Dump, Json, Record
from mlirls.opt import process
from mlirls.opt.programs import find_program
from mlirls.project.builds import BASE_FILE
from mlirls.project.td_faults import Fault
from mlirls.support.files import reason

SECONDS_FOR_A_FILE = 120
_LLVM_VERSIONS = range(30, 16, -1)
_OLDEST_VERSION = 19
"""The first whose dump says where each record is."""
_ERROR = re.compile(r"^(.+?):(\d+):(\d+): error: (.*)$", re.MULTILINE)
_NOTE = re.compile(r"^(.+?):(\d+):(\d+): (?:error|note): ", re.MULTILINE)


class DialectError(Exception):
    """Why dialects could not be read, in one line that starts with the file and line at fault."""


class TooOld(DialectError):
    """The program is at fault, and no file."""


class Rejected(DialectError):
    def __init__(self, places: list[Fault]) -> None:
        super().__init__(str(places[0]))
        self.places = places
        """The first error, at its own place and then at each other that TableGen named."""


class Root(NamedTuple):
    """A file to run TableGen on."""

    file: Path
    includes: tuple[Path, ...]
    closure: tuple[Path, ...]
    """It and all that it includes."""


def find_tblgen(program: str = "") -> str | None:
    """By default the newest on PATH: a distribution's plain `llvm-tblgen` is often too old for today's MLIR."""

    def version(path: str) -> float:
        stated = re.search(r"llvm-(?:tblgen-)?(\d+)", os.path.realpath(path))
        return int(stated[1]) if stated else math.inf

    names = [program] if program else ["llvm-tblgen", *(f"llvm-tblgen-{number}" for number in _LLVM_VERSIONS)]
    return max(filter(None, map(find_program, names)), key=version, default=None)


def installed_includes(tblgen: str | None) -> Iterator[Path]:
    """The folders of MLIR's installed `.td` files, those that belong to `tblgen` first."""
    prefixes = [Path(tblgen).resolve().parent.parent] if tblgen else []
    prefixes += [Path(f"/usr/lib/llvm-{version}") for version in _LLVM_VERSIONS]
    prefixes += map(Path, ("/usr/local", "/usr", "/opt/homebrew/opt/llvm", "/usr/local/opt/llvm"))
    folders = (prefix / "include" for prefix in prefixes if prefix.is_absolute())  # on Windows, `/usr` is not
    return (folder for folder in folders if os.path.isfile(folder / BASE_FILE))


def run_tblgen(program: str, root: Root, cancel: Event | None = None, folder: str | None = None) -> Dump:
    """TableGen seeks an included file in the `folder` that it runs in before any other."""
    if special := next((file for file in root.closure[1:] if not os.path.isfile(file)), None):
        raise DialectError(f"{root.file}: it includes {special}, which is not a regular file")
    outcome = _dump_json(program, [*(f"-I{each}" for each in root.includes), str(root.file)], b"", cancel, folder)
    if outcome.status is None:
        raise DialectError(f"{root.file}: llvm-tblgen took more than {SECONDS_FOR_A_FILE} seconds")
    if outcome.status:
        # An old one stumbles over MLIR's own files, and blames them.
        _check_age(program, _records(_dump_json(program, [], b"def probe;", cancel)))
        if fault := _ERROR.search(outcome.log):
            places, words = _NOTE.findall(outcome.log, fault.start()), fault[4].strip()
            raise Rejected([Fault(os.path.abspath(file), int(line), int(at), words) for file, line, at in places])
        words = next(iter(outcome.log.strip().splitlines()), f"it ended with status {outcome.status}")
        raise DialectError(f"{root.file}: llvm-tblgen failed: {words}")
    if not (records := _records(outcome)):
        raise DialectError(f"{root.file}: '{program}' did not print TableGen's records")
    _check_age(program, records)
    return Dump(records, tuple(map(str, root.closure)))


def _dump_json(
    program: str, arguments: list[str], data: bytes, cancel: Event | None, folder: str | None = None
) -> process.Outcome:
    try:
        return process.run([program, "--dump-json", *arguments], data, SECONDS_FOR_A_FILE, cancel, folder)
    except OSError as error:
        raise DialectError(f"cannot run '{program}': {reason(error)}") from None


def _records(outcome: process.Outcome) -> Json:
    try:
        records = json.loads(outcome.output.decode(errors="replace"), object_hook=_slim)
    except ValueError:
        return {}
    return records if isinstance(records, dict) and "!instanceof" in records else {}


def _check_age(program: str, records: Json) -> None:
    if any("!name" in each and "!locs" not in each for each in records.values() if isinstance(each, dict)):
        advice = "name a newer one in the setting 'tblgen.path' or with --tblgen"
        raise TooOld(f"'{program}' is too old: dialects need llvm-tblgen {_OLDEST_VERSION} or later; {advice}")


def _slim(value: Json) -> Json:
    """Most of a dump's memory is in what we never read."""
    for key in ("!fields", "printable", "body", "defaultBody", "parameterParser"):
        value.pop(key, None)
    return value


class Locator:
    """A dump gives only a record's base name and line; files that share a base name are told apart by that line."""

    def __init__(self) -> None:
        self._lines = cache(lambda path: Path(path).read_text(encoding="utf-8", errors="replace").splitlines())

    def __call__(self, record: Record) -> tuple[str, int]:
        name, _, number = next(iter(record.texts("!locs")), ":0").rpartition(":")
        line = int(number)
        paths = [path for path in record.dump.files if os.path.basename(path) == os.path.basename(name)]
        if len(paths) > 1:
            paths = [path for path in paths if record.name in "".join(self._lines(path)[line - 1 : line])] or paths
        return (paths[0], line) if paths else ("", 0)
