"""`mlirls catalog`: exports a project's dialects to a file that needs no `llvm-tblgen`."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

from mlirls.cli import terminal
from mlirls.cli.outcome import CLEAN, Misuse, complain
from mlirls.project import config
from mlirls.project.dialect_files import exported
from mlirls.project.dialects import load_dialects
from mlirls.support.files import FileError
from mlirls.support.writing import write_whole

DEFAULT_NAME = "mlirls-catalog.json"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-o",
        "--output",
        metavar="FILE",
        help=f"(default: dialects.catalog of mlirls.toml, or {DEFAULT_NAME} beside it)",
    )
    add("--tblgen", metavar="PROGRAM", default="", help="the llvm-tblgen that reads the project's dialects")


def run(options: argparse.Namespace) -> int:
    if (file := config.find(Path.cwd())) is None:
        raise Misuse(f"no {config.FILE_NAME} in this folder or above; 'mlirls init' writes one")
    try:
        found = config.load(file)
    except config.ConfigError as error:
        raise Misuse(str(error)) from None
    for complaint in found.complaints:
        complain(complaint)
    keys = found.dialects
    if not (keys.files or keys.build):
        raise Misuse(f"{file}: [dialects] has neither 'files' nor 'build', so there is nothing to export")
    loaded = load_dialects(file, replace(keys, catalog="", formats=()), options.tblgen)
    if loaded.complaint or loaded.faults:
        raise Misuse(loaded.complaint or str(loaded.faults[0]))
    output = Path(options.output) if options.output else file.parent / (keys.catalog or DEFAULT_NAME)
    data = exported(loaded.dialects, output.absolute().parent).encode()
    try:
        if options.output and output.exists() and not output.is_file():  # such as /dev/stdout
            output.write_bytes(data)
        else:
            write_whole(output, data)
    except FileError as error:
        raise Misuse(f"{output}: {error}") from None
    ops = sum(len(data["ops"]) for data in loaded.dialects.values())
    counts = f"{terminal.counted(len(loaded.dialects), 'dialect')}, {terminal.counted(ops, 'op')}"
    print(terminal.printable(f"wrote {output}: {counts}"))
    if not keys.catalog:
        print(f"to use it, set 'catalog' under [dialects] in {config.FILE_NAME}")
    return CLEAN
