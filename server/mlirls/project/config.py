"""Finds, reads and writes `mlirls.toml`. It holds data only: nothing in it names a program."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mlirls.project.settings import FORMAT_SECTIONS, Settings, SettingsReader
from mlirls.support.files import BYTE_ORDER_MARK, FileError, read_text, reason

FILE_NAME = "mlirls.toml"
FORMAT_VERSION = 1


class StatedFormat(NamedTuple):
    section: str
    name: str
    text: str
    line: int


@dataclass(frozen=True)
class DialectKeys:
    """The `[dialects]` table, with its paths as they are written."""

    files: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    build: str = ""
    catalog: str = ""
    formats: tuple[StatedFormat, ...] = ()
    """The `[formats]` table."""


@dataclass(frozen=True)
class Config:
    settings: Settings = field(default_factory=Settings)
    dialects: DialectKeys = DialectKeys()
    complaints: tuple[str, ...] = ()
    """About the entries that were left out, each with file and line."""


class ConfigError(Exception):
    """Nothing in the file can be used, or it cannot be written. The message has the file and the line."""


def find(folder: Path) -> Path | None:
    """The nearest one, in this folder or above."""
    candidates = (each / FILE_NAME for each in (folder, *folder.parents))
    return next(filter(os.path.isfile, candidates), None)


def load(path: Path) -> Config:
    import tomllib  # slow to import, and many projects have no such file

    try:
        text = read_text(path).removeprefix(BYTE_ORDER_MARK)
        table = tomllib.loads(text)
    except FileError as error:
        raise ConfigError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        place = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        message, line = place.groups() if place else (error, text.rstrip().count("\n") + 1)
        raise ConfigError(f"{path}:{line}: not valid TOML: {message}") from None
    if (version := table.get("version", FORMAT_VERSION)) != FORMAT_VERSION:
        message = f"this mlirls reads format version {FORMAT_VERSION}, not {version!r}"
        raise ConfigError(f"{path}:{_line_of('version', text)}: {message}")
    reader = SettingsReader(table, path.parent, from_editor=False)
    settings = reader.settings()
    dialects = DialectKeys(
        reader.strings("dialects.files"),
        reader.strings("dialects.includes"),
        reader.string("dialects.build"),
        reader.string("dialects.catalog"),
        tuple(
            StatedFormat(section, name, format, _line_of(f"formats.{section}.{name}", text))
            for section in FORMAT_SECTIONS
            for name, format in reader.named_strings(f"formats.{section}")
        ),
    )
    return Config(settings, dialects, tuple(f"{path}:{_line_of(key, text)}: {why}" for key, why in reader.complaints))


def create(path: Path, keys: DialectKeys) -> None:
    """It never replaces a file."""
    try:
        with path.open("x", encoding="utf-8", errors="replace") as file:
            file.write(_text(keys))
    except FileExistsError:
        raise ConfigError(f"{path} is already there; remove it to have it written again") from None
    except OSError as error:
        raise ConfigError(f"{path}: {reason(error)}") from None


def _text(keys: DialectKeys) -> str:
    lines = [f"build = {json.dumps(keys.build, ensure_ascii=False)}"] if keys.build else []
    for key, paths in (("files", keys.files), ("includes", keys.includes)):
        if paths:
            lines += [f"{key} = [", *(f"  {json.dumps(path, ensure_ascii=False)}," for path in paths), "]"]
    return "\n".join([f"version = {FORMAT_VERSION}", *(["", "[dialects]", *lines] if lines else []), ""])


def _line_of(key: str, text: str) -> int:
    """The TOML reader keeps no places, so each part of the key is sought after the one before."""
    at = 0
    for name in key.split("."):
        if found := re.compile(rf"""(?<![\w-]){re.escape(name)}["']?[ \t]*[=.\]]""").search(text, at):
            at = found.start()
    return text.count("\n", 0, at) + 1
