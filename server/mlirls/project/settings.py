"""Settings, which read the same from `mlirls.toml` and from an editor."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from mlirls import reference
from mlirls.analysis.diagnostics import Levels
from mlirls.ir.problems import Severity
from mlirls.ir.versions import WHAT_TO_STATE, stated
from mlirls.support.spelling import did_you_mean, nearest

_LEVELS: dict[str, Severity | None] = {severity.name.lower(): severity for severity in Severity} | {"off": None}
_SHARED_KEYS = ("severity", "ignoredDialects", "exclude", "mlirVersion", "extensions")
_PROGRAM_KEYS = ("opt.enable", "opt.path", "opt.args", "tblgen.path", "test.build", "test.timeout")
_DIALECT_KEYS = ("dialects.files", "dialects.includes", "dialects.build", "dialects.catalog")
FORMAT_SECTIONS = ("ops", "types", "attributes", "directives")
_FORMAT_KEYS = tuple(f"formats.{section}" for section in FORMAT_SECTIONS)
# An editor keeps these in the same section, for what it does itself.
_CLIENT_KEYS = ("path", "server", "trace", "test.rerunOnSave")
MOST_SECONDS = 86_400


class Exclusion(NamedTuple):
    """A pattern as in `.gitignore`: without a slash it names a file or a folder at any depth below `root`."""

    root: Path | None
    pattern: str

    def covers(self, path: Path) -> bool:
        root = self.root or Path(path.anchor)
        if not path.is_relative_to(root):
            return False
        pattern = self.pattern.rstrip("/")
        anywhere = [] if "/" in pattern and self.root else ["**"]
        return _starts_with(path.relative_to(root).parts, [*anywhere, *(p for p in pattern.split("/") if p.strip("."))])


def _starts_with(names: tuple[str, ...], patterns: list[str]) -> bool:
    """Not by pathspec: a repository supplies the pattern, and with a dozen stars its regex never returns."""
    matched = {0}
    for pattern in patterns:
        if pattern == "**":
            matched = set(range(min(matched, default=len(names) + 1), len(names) + 1))
        else:
            matched = {at + 1 for at in matched if at < len(names) and fnmatchcase(names[at], pattern)}
    return bool(matched)


@dataclass(frozen=True)
class Settings:
    severity: Levels = field(default_factory=dict)
    ignored_dialects: frozenset[str] = frozenset()
    exclude: tuple[Exclusion, ...] = ()
    opt_enable: bool | None = None
    opt_path: str = ""
    opt_args: tuple[str, ...] = ()
    tblgen_path: str = ""
    mlir_version: int | None = None
    extensions: frozenset[str] = frozenset()
    """Those of MLIR files, beside the usual ones; in lower case."""
    test_build: str = ""
    test_timeout: float | None = None

    def overlaid(self, other: Settings) -> Settings:
        """What `other` sets wins; the dialects and the paths that either leaves out are left out."""
        return Settings(
            {**self.severity, **other.severity},
            self.ignored_dialects | other.ignored_dialects,
            self.exclude + other.exclude,
            self.opt_enable if other.opt_enable is None else other.opt_enable,
            other.opt_path or self.opt_path,
            other.opt_args or self.opt_args,
            other.tblgen_path or self.tblgen_path,
            mlir_version=other.mlir_version or self.mlir_version,
            extensions=self.extensions | other.extensions,
            test_build=other.test_build or self.test_build,
            test_timeout=other.test_timeout or self.test_timeout,
        )

    def excludes(self, path: Path | None) -> bool:
        return path is not None and any(exclusion.covers(path) for exclusion in self.exclude)


class Complaint(NamedTuple):
    key: str
    message: str


class SettingsReader:
    """Takes what is sound from a table, and has a complaint about each thing that is not."""

    def __init__(self, table: Mapping[str, object], root: Path | None, *, from_editor: bool) -> None:
        self.complaints: list[Complaint] = []
        self._root = root
        self._values: dict[str, object] = {}
        known = (*_SHARED_KEYS, *(_PROGRAM_KEYS if from_editor else ("version", *_DIALECT_KEYS, *_FORMAT_KEYS)))
        for key, value in _flattened(table):
            section, _, name = key.partition(".")
            if name in _SHARED_KEYS:
                self._complain(key, f"'{name}' belongs at the top, before any table")
            elif key in known and _has_nul(value):
                self._complain(key, f"'{key}' must not have a NUL character")
            elif key in known or section == "severity":
                self._values[key] = value
            elif not from_editor and section in ("opt", "tblgen", "test"):
                self._complain(key, f"'{key}' is read from your editor's settings or the command line, never from here")
            elif not (from_editor and (section in _CLIENT_KEYS or key in _CLIENT_KEYS)):
                self._complain(key, _unknown(key, known))

    def settings(self) -> Settings:
        enable = self._values.get("opt.enable")
        if enable is not None and not isinstance(enable, bool):
            self._complain("opt.enable", "'opt.enable' must be true or false")
        return Settings(
            dict(self._severities()),
            frozenset(self.strings("ignoredDialects")),
            tuple(Exclusion(self._root, pattern) for pattern in self.strings("exclude") if pattern.strip()),
            enable if isinstance(enable, bool) else None,
            self._program("opt.path"),
            self.strings("opt.args"),
            self._program("tblgen.path"),
            mlir_version=self._version(),
            extensions=frozenset(self._extensions()),
            test_build=self._folder("test.build"),
            test_timeout=self._seconds("test.timeout"),
        )

    def string(self, key: str) -> str:
        if isinstance(value := self._values.get(key, ""), str):
            return value
        self._complain(key, f"'{key}' must be a string")
        return ""

    def strings(self, key: str) -> tuple[str, ...]:
        value = self._values.get(key, [])
        if isinstance(value, list) and all(isinstance(each, str) for each in value):
            return tuple(value)
        self._complain(key, f"'{key}' must be a list of strings")
        return ()

    def named_strings(self, key: str) -> Iterator[tuple[str, str]]:
        """The entries of a table. TOML makes more tables of a name with dots that is not in quotes."""
        table = self._values.get(key, {})
        if not isinstance(table, dict):
            self._complain(key, f"'{key}' must be a table")
        pending = list(table.items()) if isinstance(table, dict) else []
        for name, value in pending:
            if isinstance(value, dict):
                pending += [(f"{name}.{inner}", each) for inner, each in value.items()]
            elif isinstance(value, str):
                yield name, value
            else:
                self._complain(f"{key}.{name}", f"'{name}' in '{key}' must be a string")

    def _version(self) -> int | None:
        """An editor's form has an empty text for what is unset."""
        value = self._values.get("mlirVersion", "")
        if (version := stated(value)) is None and value != "":
            self._complain("mlirVersion", f"'mlirVersion' must be {WHAT_TO_STATE}")
        return version

    def _program(self, key: str) -> str:
        """A bare name is looked up in PATH later; a path is made absolute here."""
        program = self.string(key)
        return self._absolute(program) if re.search(r"[/\\]|\$\{workspaceFolder\}", program) else program

    def _folder(self, key: str) -> str:
        return self._absolute(folder) if (folder := self.string(key)) else ""

    def _absolute(self, path: str) -> str:
        path = path.replace("${workspaceFolder}", str(self._root or "."))
        return str(Path(self._root or ".", os.path.expanduser(path)).absolute())

    def _seconds(self, key: str) -> float | None:
        value = self._values.get(key)
        if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value <= MOST_SECONDS:
            return value
        if value is not None:
            self._complain(key, f"'{key}' must be a number of seconds, above 0 and at most {MOST_SECONDS}")
        return None

    def _extensions(self) -> Iterator[str]:
        for each in self.strings("extensions"):
            if re.fullmatch(r"(\.[\w+-]+)+", each):
                yield each.lower()
            else:
                self._complain("extensions", f"an entry of 'extensions' must look like '.air', not {each!r}")

    def _severities(self) -> Iterator[tuple[str, Severity | None]]:
        for key, level in self._values.items():
            section, _, code = key.partition(".")
            if section != "severity":
                continue
            if not code:
                self._complain(key, "'severity' must be a table from diagnostic codes or rules to levels")
            elif not reference.exists(code):
                self._complain(key, f"unknown diagnostic code '{code}'{did_you_mean(reference.nearest_id(code))}")
            elif not isinstance(level, str) or level not in _LEVELS:
                self._complain(key, f"'{key}' must be one of {', '.join(_LEVELS)}")
            else:
                yield code, _LEVELS[level]

    def _complain(self, key: str, message: str) -> None:
        self.complaints.append(Complaint(key, message))


def _flattened(table: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """Dotted keys. Editors send null for what is unset, and Lua cannot tell an empty table from an empty list."""
    for key, value in table.items():
        entries = (
            [(f"{key}.{name}", each) for name, each in value.items()] if isinstance(value, dict) else [(key, value)]
        )
        yield from (entry for entry in entries if entry[1] not in (None, [], {}))


def _has_nul(value: object) -> bool:
    """No path and no argument of a program can."""
    return any(isinstance(each, str) and "\0" in each for each in (value if isinstance(value, list) else [value]))


def _unknown(key: str, known: Collection[str]) -> str:
    section = key.partition(".")[0]
    if any(each.startswith(f"{key}.") for each in known):
        return f"'{key}' must be a table"
    if section in known:
        return f"'{section}' must not be a table"
    return f"unknown setting '{key}'{did_you_mean(nearest(key, known, 3) or nearest(section, known, 3))}"
