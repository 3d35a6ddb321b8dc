"""Regenerates one version of the shipped catalogue: a release's from its `.td` files, and trunk's from our overlay."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from mlirls.catalog.importer.dialects import import_dialects
from mlirls.catalog.importer.records import Record
from mlirls.catalog.store import ABSENT, Json, folder_of, serialized, shipped_data, version_below
from mlirls.dev import differences, trunk_overlay
from mlirls.ir.versions import BASE, TRUNK, stated
from mlirls.project.dialect_sources import Scanner
from mlirls.project.tblgen import DialectError, Locator, run_tblgen

DEFAULT_PREFIX = Path("/usr/lib/llvm-22")
OVERLAY = Path(__file__).with_name("overlay.td")
_NOT_IN_MLIR_OPT = {"vcix"}
_GENERATES_CLASSES = re.compile(r"GET_(OP|ATTRDEF|TYPEDEF)_CLASSES")
_DEFINES_VALUES = re.compile(r"(Attr\w*|Types?|TypeDefs|Enums)\.td$")


def root_files(include: Path) -> list[Path]:
    """The files that MLIR's build runs TableGen on, rather than those that they include."""

    def is_root(file: Path) -> bool:
        header = file.with_suffix(".h.inc")
        generates = header.exists() and _GENERATES_CLASSES.search(header.read_text(encoding="utf-8"))
        return bool(generates or _DEFINES_VALUES.search(file.name))

    return sorted(filter(is_root, [*include.glob("mlir/Dialect/**/*.td"), *include.glob("mlir/IR/Builtin*.td")]))


def generate(prefix: Path, version: int = BASE, only: Sequence[str] = ()) -> dict[str, str]:
    """The text of each file in a version's folder. For trunk, `prefix` holds the release that the overlay amends."""
    include, program = prefix.absolute() / "include", str(prefix / "bin" / "llvm-tblgen")
    scanner, locator = Scanner(), Locator()

    def locate(record: Record) -> tuple[str, int]:
        file, line = locator(record)
        return (Path(file).relative_to(include).as_posix(), line) if Path(file).is_relative_to(include) else ("", 0)

    if version == TRUNK:
        return _files(trunk_overlay.changes(program, include, locate, only))
    dumps = [run_tblgen(program, scanner.root(file, [include])) for file in (*root_files(include), OVERLAY)]
    imported = import_dialects(dumps, locate, with_prose=False)
    dialects = {name: data for name, data in imported.items() if name not in _NOT_IN_MLIR_OPT}
    if version == BASE:
        return _files(dialects)
    below = shipped_data(version_below(version))
    changed = {
        name: differences.between(differences.whole(below[name]), data) if name in below else data
        for name, data in dialects.items()
    }
    return _files({name: data for name, data in changed.items() if data} | dict.fromkeys(below.keys() - dialects))


def _files(dialects: Mapping[str, Json | None]) -> dict[str, str]:
    """None stands for a dialect that the version lacks."""
    return dict((f"{name}.json", serialized(data)) if data else (name + ABSENT, "") for name, data in dialects.items())


def stored(version: int) -> dict[str, str]:
    return {file.name: file.read_bytes().decode() for file in Path(folder_of(version)).iterdir() if file.is_file()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dialects", nargs="*", metavar="DIALECT", help="for trunk: only these")
    parser.add_argument("--version", type=stated, default=BASE, help=f"(default: {BASE}); older ones go newest first")
    parser.add_argument("--prefix", type=Path, default=DEFAULT_PREFIX, help="where LLVM and MLIR are installed")
    options = parser.parse_args()
    if options.version is None or (options.dialects and options.version != TRUNK):
        parser.error("name a version that we know, and dialects only for trunk")
    try:
        files = generate(options.prefix, options.version, options.dialects)
    except DialectError as error:
        print(error, file=sys.stderr)
        return 1
    folder = Path(folder_of(options.version))
    folder.mkdir(exist_ok=True)
    for name in stored(options.version).keys() - files.keys():
        if not options.dialects or Path(name).stem in options.dialects:
            (folder / name).unlink()
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    print(f"wrote {len(files)} files to {folder}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
