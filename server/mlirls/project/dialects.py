"""A project's own dialects: imported with `llvm-tblgen` and cached, or read from a catalogue file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from mlirls.catalog import importer
from mlirls.catalog.importer.classes import Class, Kind
from mlirls.catalog.importer.dialects import import_dialects
from mlirls.catalog.importer.records import Dump
from mlirls.catalog.store import Json, is_upstream_dialect, shipped_data
from mlirls.ir.versions import BASE, KNOWN
from mlirls.project.config import DialectKeys
from mlirls.project.dialect_files import read_catalog_file
from mlirls.project.dialect_sources import Scanner
from mlirls.project.tblgen import DialectError, Locator, Root, TooOld, find_tblgen, installed_includes, run_tblgen
from mlirls.support import cache
from mlirls.support.files import Stamp, stamp

_SECTIONS: dict[str, Kind] = {"ops": "op", "types": "type", "attributes": "attribute"}


@dataclass
class Loaded:
    dialects: dict[str, Json] = field(default_factory=dict)
    """After a complaint: the last that were good, or else those that could be read."""
    complaint: str = ""
    watched: tuple[Path, ...] = ()
    stamp: Stamp = ()
    """Of `watched`, from before they were read."""


def load_dialects(config_file: Path, keys: DialectKeys, tblgen: str = "", cancel: Event | None = None) -> Loaded:
    """It may take seconds, and touches nothing shared, so a thread can run it."""
    program = find_tblgen(tblgen)
    if (keys.files or keys.build) and (program or not keys.catalog):
        if program is None:
            missing = f"'{tblgen}' was not found" if tblgen else "it is not on PATH"
            advice = "name it in the setting 'tblgen.path' or with --tblgen"
            return Loaded(complaint=f"{config_file}: its dialects need llvm-tblgen, but {missing}; {advice}")
        try:
            return _imported(config_file, keys, program, cancel)
        except TooOld as error:
            if not keys.catalog:
                return Loaded(complaint=f"{config_file}: {error}")
    watched = (config_file.parent / keys.catalog,) if keys.catalog else ()
    loaded = Loaded(watched=watched, stamp=stamp(watched))
    try:
        loaded.dialects = read_catalog_file(watched[0]) if watched else {}
    except DialectError as error:
        loaded.complaint = str(error)
    return loaded


def _imported(config_file: Path, keys: DialectKeys, program: str, cancel: Event | None) -> Loaded:
    scanner, loaded = Scanner(), Loaded()
    try:
        roots = scanner.roots(config_file, keys, list(installed_includes(program))[:1])
    except DialectError as error:
        roots, loaded.complaint = [], str(error)
    loaded.watched = tuple(sorted(scanner.looked_at))
    loaded.stamp = stamp(loaded.watched)
    inputs = [Path(program), *sorted(Path(importer.__file__).parent.glob("*.py"))]
    inputs += sorted({file for root in roots for file in root.closure})
    key = cache.digest(repr((roots, inputs, stamp(inputs))))
    last_good_import = f"dialects-{cache.digest(str(config_file.absolute()))[:24]}"
    cached_key, last_good = cache.read(last_good_import) or ("", {})
    if loaded.complaint or key == cached_key:
        loaded.dialects = last_good
        return loaded
    dumps, faults = _dump_all(program, roots, cancel)
    if faults:
        others = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
        loaded.complaint = f"{faults[0]}{others}"
        loaded.dialects = last_good or _own_dialects(dumps, roots, is_complete=False)
        return loaded
    loaded.dialects = _own_dialects(dumps, roots, is_complete=True)
    if loaded.dialects:
        cache.write(last_good_import, [key, loaded.dialects])
    else:
        loaded.complaint = f"{config_file}: the files under [dialects] define no dialect"
    return loaded


def _dump_all(program: str, roots: Sequence[Root], cancel: Event | None) -> tuple[list[Dump], list[str]]:
    dumps, faults = [], []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for running in [pool.submit(run_tblgen, program, root, cancel) for root in roots]:
            try:
                dumps.append(running.result())
            except TooOld:
                raise
            except DialectError as error:
                faults.append(str(error))
    return dumps, list(dict.fromkeys(faults))


def upstream_classes(versions: Sequence[int] = (BASE, *KNOWN)) -> Iterator[tuple[str, Class]]:
    for layer in dict.fromkeys(layer for version in versions for layer in shipped_data(version).values()):
        for section, kind in _SECTIONS.items():
            for name, definition in layer.data[section].items():
                yield definition["cpp_class"], Class(kind, name)


def _own_dialects(dumps: Sequence[Dump], roots: Sequence[Root], is_complete: bool) -> dict[str, Json]:
    """A file also includes parts of dialects that it merely uses. Only what stands in a root's folder is wanted."""
    folders = {str(root.file.parent) for root in roots}

    def is_own(definition: Json) -> bool:
        return os.path.dirname(definition["source"][1]) in folders

    own = {}
    for name, data in import_dialects(dumps, Locator(), with_prose=True, known=upstream_classes()).items():
        is_upstream = is_upstream_dialect(name)
        sections = {
            section: {key: each for key, each in data[section].items() if is_own(each)} for section in _SECTIONS
        }
        if sections["ops"] and is_complete and (is_own(data["info"]) or not is_upstream):
            own[name] = {**data, "info": {**data["info"], "is_authoritative": True}}
        elif any(sections.values()):
            own[name] = {**data, **sections} if is_upstream else data
    return own
