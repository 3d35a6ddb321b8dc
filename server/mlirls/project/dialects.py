"""A project's own dialects: imported with `llvm-tblgen` and cached, or read from a catalogue file."""

from __future__ import annotations

import functools
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Event
from typing import NamedTuple

from mlirls.catalog import importer
from mlirls.catalog.importer.classes import Class, Kind, dialect_name, full_name
from mlirls.catalog.importer.dialects import import_dialects
from mlirls.catalog.importer.records import Dump
from mlirls.catalog.store import Json, is_upstream_dialect, shipped_data
from mlirls.ir.versions import BASE, KNOWN
from mlirls.project.builds import build_folders, mlir_includes
from mlirls.project.config import DialectKeys
from mlirls.project.dialect_files import read_catalog_file
from mlirls.project.dialect_sources import Scanner, text_of
from mlirls.project.format_faults import format_faults
from mlirls.project.loaded import Loaded
from mlirls.project.stated_formats import with_stated_formats
from mlirls.project.tblgen import DialectError, Locator, Root, TooOld, find_tblgen, installed_includes
from mlirls.project.td_dumping import Dumped, dump_all
from mlirls.project.td_faults import Fault
from mlirls.support import cache
from mlirls.support.files import stamp

_SECTIONS: dict[str, Kind] = {"ops": "op", "types": "type", "attributes": "attribute"}


def load_dialects(config_file: Path, keys: DialectKeys, tblgen: str = "", cancel: Event | None = None) -> Loaded:
    """It may take seconds, and touches nothing shared, so a thread can run it. The file itself need not exist."""
    loaded = _load(config_file, keys, tblgen, cancel)
    if keys.formats:
        is_whole = not (loaded.complaint or loaded.faults)
        loaded.dialects, faults = with_stated_formats(loaded.dialects, keys.formats, config_file, is_whole)
        loaded.faults += tuple(faults)
    return loaded


def _load(config_file: Path, keys: DialectKeys, tblgen: str, cancel: Event | None) -> Loaded:
    program = find_tblgen(tblgen)
    if (keys.files or keys.build) and (program or not keys.catalog):
        if program is None:
            missing = f"'{tblgen}' was not found" if tblgen else "it is not on PATH"
            advice = "name it in the setting 'tblgen.path' or with --tblgen"
            return Loaded(
                complaint=f"{config_file}: its dialects need llvm-tblgen, but {missing}; {advice}", lacks_tblgen=True
            )
        try:
            return _imported(config_file, keys, program, cancel)
        except TooOld as error:
            if not keys.catalog:
                return Loaded(complaint=f"{config_file}: {error}", lacks_tblgen=True)
    watched = (config_file.parent / keys.catalog,) if keys.catalog else ()
    loaded = Loaded(watched=watched, stamp=stamp(watched))
    try:
        loaded.dialects = read_catalog_file(watched[0]) if watched else {}
    except DialectError as error:
        loaded.complaint = str(error)
    return loaded


def _imported(config_file: Path, keys: DialectKeys, program: str, cancel: Event | None) -> Loaded:
    scanner, loaded = Scanner(), Loaded(program=program)
    installed = mlir_includes(build_folders(config_file.parent)) or list(installed_includes(program))[:1]
    try:
        roots = scanner.roots(config_file, keys, installed)
    except DialectError as error:
        roots, loaded.complaint = [], str(error)
    loaded.mlir = next((file.parents[2] for root in roots for file in root.closure if file.match("mlir/IR/*")), None)
    if roots and not (loaded.mlir or installed):
        advice = "install them, configure the project's build, or name their folder in 'includes'"
        loaded.complaint = f"{config_file}: its dialects need MLIR's own .td files; {advice}"
    loaded.watched = tuple(sorted(scanner.looked_at))
    loaded.stamp = stamp(loaded.watched)
    inputs = [
        Path(program),
        *sorted(Path(importer.__file__).parent.glob("*.py")),
        *sorted(Path(__file__).parent.glob("*.py")),
    ]
    inputs += sorted({file for root in roots for file in root.closure})
    key = cache.digest(repr((roots, inputs, stamp(inputs))))
    last_import = f"dialects-{cache.digest(str(config_file.absolute()))[:24]}"
    cached_key, dialects, *faults = cache.read(last_import) or ("", {})
    entry = _Entry(cached_key, dialects, *(tuple(Fault(*fault) for fault in listed) for listed in faults))
    if not loaded.complaint and key != entry.key:
        dumped = dump_all(program, roots, cancel)
        ambiguous = _defined_twice(dumped.dumps)
        fresh = {name: data for name, data in _own_dialects(dumped, roots).items() if name not in ambiguous}
        if not (fresh or dumped.faults):
            what = f"'{min(ambiguous)}' in more than one way" if ambiguous else "no dialect"
            loaded.complaint = f"{config_file}: the files under [dialects] define {what}"
            return loaded
        dialects = _with_last_good(fresh, entry.dialects) if dumped.faults else fresh
        entry = _Entry(key, dialects, tuple(dumped.faults), tuple(format_faults(fresh)))
        # A fault with no line, such as a lack of time, need not recur.
        cache.write(last_import, entry if all(fault.line for fault in entry.faults) else entry._replace(key=""))
    loaded.dialects = entry.dialects
    if not loaded.complaint:
        loaded.faults, loaded.format_faults = entry.faults, entry.format_faults
    return loaded


def _with_last_good(fresh: dict[str, Json], last: dict[str, Json]) -> dict[str, Json]:
    """A slip in a `.td` file loses nothing. A dialect that has gained names since is out of date, though."""

    def serves(name: str) -> bool:
        if name not in fresh:
            return True
        has_all = all(fresh[name][section].keys() <= last[name][section].keys() for section in _SECTIONS)
        return has_all and "is_partial" in fresh[name]["info"] and "is_partial" not in last[name]["info"]

    return fresh | {name: data for name, data in last.items() if serves(name)}


def upstream_classes(versions: Sequence[int] = (BASE, *KNOWN)) -> Iterator[tuple[str, Class]]:
    for layer in dict.fromkeys(layer for version in versions for layer in shipped_data(version).values()):
        for section, kind in _SECTIONS.items():
            for name, definition in layer.data[section].items():
                yield definition["cpp_class"], Class(kind, name)


def _own_dialects(dumped: Dumped, roots: Sequence[Root]) -> dict[str, Json]:
    """A file also includes parts of dialects that it merely uses. Only what stands in a root's folder is wanted."""
    folders = {str(root.file.parent) for root in roots}

    def is_own(definition: Json) -> bool:
        return os.path.dirname(definition["source"][1]) in folders

    imported = import_dialects(dumped.dumps, Locator(), with_prose=True, known=upstream_classes())
    own, partial = {}, _partial_dialects(imported, dumped.losers, roots)
    for name, data in imported.items():
        is_upstream = is_upstream_dialect(name)
        sections = {
            section: {key: each for key, each in data[section].items() if is_own(each)} for section in _SECTIONS
        }
        if name in partial and not is_upstream:
            own[name] = {**data, "info": {**data["info"], "is_partial": True}}
        elif sections["ops"] and name not in partial and (is_own(data["info"]) or not is_upstream):
            own[name] = {**data, "info": {**data["info"], "is_authoritative": True}}
        elif any(sections.values()):
            own[name] = {**data, **sections} if is_upstream else data
    return own


def _defined_twice(dumps: Sequence[Dump]) -> set[str]:
    """As each chapter of a tutorial defines its dialect anew. We cannot tell which one a file is written for."""
    locate, text_in = Locator(), functools.cache(lambda file: text_of(Path(file)))
    dialect_files, op_files = defaultdict[str, set[str]](set), defaultdict[tuple[str, str], set[str]](set)
    for dump in dumps:
        for record in dump.instances("Dialect"):
            dialect_files[record.text("name")].add(locate(record)[0])
    for record in (record for dump in dumps for record in dump.instances("Op")):
        if len(dialect_files[name := dialect_name(record)]) > 1:
            op_files[name, full_name(record)].add(text_in(locate(record)[0]))
    return {name for (name, _), texts in op_files.items() if len(texts) > 1}


def _partial_dialects(dialects: dict[str, Json], losers: set[Path], roots: Sequence[Root]) -> set[str]:
    """What a file lost belongs to the dialects of its folder, or else to any that it is read with."""
    files = {
        name: {
            Path(each["source"][1]) for each in (data["info"], *(e for key in _SECTIONS for e in data[key].values()))
        }
        for name, data in dialects.items()
    }
    partial: set[str] = set()
    for loser in losers:
        near = [name for name in dialects if any(file.parent == loser.parent for file in files[name])]
        included = {file for root in roots if loser in root.closure for file in root.closure}
        partial.update(near or (name for name in dialects if files[name] & included))
    return partial


class _Entry(NamedTuple):
    key: str
    dialects: dict[str, Json]
    faults: tuple[Fault, ...] = ()
    format_faults: tuple[Fault, ...] = ()
