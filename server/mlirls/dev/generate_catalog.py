"""Regenerates the shipped catalogue from the `.td` files of an installed MLIR."""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path

from mlirls.catalog.importer.dialects import import_dialects
from mlirls.catalog.importer.records import Record
from mlirls.catalog.store import DATA_FOLDER, serialized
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


def generate(prefix: Path) -> dict[str, str]:
    """The text of each dialect's file."""
    include, program = prefix.absolute() / "include", str(prefix / "bin" / "llvm-tblgen")
    scanner, locator = Scanner(), Locator()
    dumps = [run_tblgen(program, scanner.root(file, [include])) for file in (*root_files(include), OVERLAY)]

    def locate(record: Record) -> tuple[str, int]:
        file, line = locator(record)
        return (Path(file).relative_to(include).as_posix(), line) if Path(file).is_relative_to(include) else ("", 0)

    dialects = import_dialects(dumps, locate, with_prose=False)
    return {name: serialized(data) for name, data in dialects.items() if name not in _NOT_IN_MLIR_OPT}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, default=DEFAULT_PREFIX, help="where LLVM and MLIR are installed")
    try:
        files = generate(parser.parse_args().prefix)
    except DialectError as error:
        print(error, file=sys.stderr)
        return 1
    for name, text in files.items():
        fresh = Path(DATA_FOLDER, f"{name}.new")
        fresh.write_bytes(text.encode())
        fresh.replace(fresh.with_suffix(".json"))
    for file in Path(DATA_FOLDER).glob("*.json"):
        if file.stem not in files:
            file.unlink()
    print(f"wrote {len(files)} dialects to {DATA_FOLDER}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
