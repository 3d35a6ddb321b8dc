"""`mlirls init`: finds a project's dialects and writes its `mlirls.toml`."""

from __future__ import annotations

import argparse
from pathlib import Path

from mlirls.cli import terminal
from mlirls.cli.outcome import CLEAN, Misuse
from mlirls.project import config
from mlirls.project.discovery import discover


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="the project's root (default: .)")


def run(options: argparse.Namespace) -> int:
    folder = Path(options.folder)
    if not folder.is_dir():
        raise Misuse(f"{folder}: not a folder")
    keys, path = discover(folder.resolve()), folder / config.FILE_NAME
    try:
        config.create(path, keys)
    except config.ConfigError as error:
        raise Misuse(str(error)) from None
    if keys.build:
        contents = f"the dialects of the build in {keys.build}"
    else:
        contents = terminal.counted(len(keys.files), ".td file") if keys.files else "no dialects"
    print(terminal.printable(f"wrote {path}, with {contents}"))
    return CLEAN
