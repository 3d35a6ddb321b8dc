"""Runs TableGen on all of a project's files. One that it rejects costs only the definitions at fault."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import NamedTuple

from mlirls.catalog.importer.records import Dump
from mlirls.project.tblgen import DialectError, Rejected, Root, TooOld, run_tblgen
from mlirls.project.td_faults import Fault
from mlirls.project.td_mending import Mender

_MOST_MENDS = 60


class Dumped(NamedTuple):
    dumps: list[Dump]
    faults: list[Fault]
    """The first of each file."""
    losers: set[Path]
    """The files some of whose definitions no dump has."""


def dump_all(program: str, roots: Sequence[Root], cancel: Event | None) -> Dumped:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        running = [pool.submit(_dump, program, root, cancel) for root in roots]
    parts = [each.result() for each in running]
    faults: dict[str, Fault] = {}
    for fault in (fault for part in parts for fault in part.faults):
        faults.setdefault(fault.file, fault)
    losers = {file for part in parts for file in part.losers}
    return Dumped([dump for part in parts for dump in part.dumps], list(faults.values()), losers)


def _dump(program: str, root: Root, cancel: Event | None) -> Dumped:
    mender, faults = Mender(), list[Fault]()
    with tempfile.TemporaryDirectory(prefix="mlirls-") as folder:
        for _ in range(_MOST_MENDS):
            copies = {file: _copy_of(file, Path(folder)) for file in mender.texts}
            try:
                dump = run_tblgen(program, _with_copies(root, mender, Path(folder)), cancel, folder if copies else None)
                return Dumped([dump], faults, mender.losers)
            except Rejected as error:
                originals = {str(copy): str(file) for file, copy in copies.items()}
                places = [each._replace(file=originals.get(each.file, each.file)) for each in error.places]
            except TooOld:
                raise
            except DialectError as error:
                faults += [] if faults else [Fault(str(root.file), 0, 0, str(error).removeprefix(f"{root.file}: "))]
                break
            # What fails inside one of MLIR's classes is the fault of the definition that uses it.
            faults.append(fault := next((each for each in places if not _is_mlirs(each.file, root)), places[0]))
            file = Path(fault.file)
            if file not in root.closure or not mender.mend(file, *fault[1:], root.closure):
                break
    return Dumped([], faults, {root.file})


def _is_mlirs(file: str, root: Root) -> bool:
    return any(Path(file).is_relative_to(folder / "mlir" / "IR") for folder in root.includes)


def _copy_of(path: Path, folder: Path) -> Path:
    return folder / path.relative_to(path.anchor)


def _with_copies(root: Root, mender: Mender, folder: Path) -> Root:
    """Each include folder is searched after its copy, which has only the mended files."""
    if not mender.texts:
        return root
    includes = (Path.cwd(), *root.includes)
    for each in (*includes, *(file.parent for file in mender.texts)):
        _copy_of(each, folder).mkdir(parents=True, exist_ok=True)
    for file, text in mender.texts.items():
        _copy_of(file, folder).write_text(text, encoding="utf-8")
    return root._replace(
        file=_copy_of(root.file, folder) if root.file in mender.texts else root.file,
        includes=tuple(path for each in includes for path in (_copy_of(each, folder), each)),
    )
