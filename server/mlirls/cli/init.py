"""`mlirls init`: finds a project's dialects and writes its `mlirls.toml`."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from mlirls.cli import terminal
from mlirls.cli.outcome import CLEAN, Misuse
from mlirls.project import config
from mlirls.project.dialect_sources import discover
from mlirls.support.files import reason


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="the project's root (default: .)")


def run(options: argparse.Namespace) -> int:
    folder = Path(options.folder)
    if not folder.is_dir():
        raise Misuse(f"{folder}: not a folder")
    keys, path = discover(folder.resolve()), folder / config.FILE_NAME
    try:
        with path.open("x", encoding="utf-8", errors="replace") as file:
            file.write(_text(keys))
    except FileExistsError:
        raise Misuse(f"{path} is already there; remove it to have it written again") from None
    except OSError as error:
        raise Misuse(f"{path}: {reason(error)}") from None
    if keys.build:
        contents = f"the dialects of the build in {keys.build}"
    else:
        contents = terminal.counted(len(keys.files), ".td file") if keys.files else "no dialects"
    print(terminal.printable(f"wrote {path}, with {contents}"))
    return CLEAN


def _text(keys: config.DialectKeys) -> str:
    lines = [f"build = {json.dumps(keys.build, ensure_ascii=False)}"] if keys.build else []
    for key, paths in (("files", keys.files), ("includes", keys.includes)):
        if paths:
            lines += [f"{key} = [", *(f"  {json.dumps(path, ensure_ascii=False)}," for path in paths), "]"]
    return "\n".join([f"version = {config.FORMAT_VERSION}", *(["", "[dialects]", *lines] if lines else []), ""])
