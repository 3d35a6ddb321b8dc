"""Which `.td` files define a project's dialects, found by reading them: nothing here runs a program."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mlirls.project.config import DialectKeys
from mlirls.project.patterns import matching
from mlirls.project.survey import BUILD_LIST
from mlirls.project.tblgen import DialectError, Root
from mlirls.support.files import FileError, read_text

_LARGEST_FILE = 10_000_000
_COMMENT_OR_CODE = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)|\[\{.*?(?:\}\]|\Z)', re.DOTALL)
_INCLUDE = re.compile(r'^\s*include\s+"([^"]+)"', re.MULTILINE)
_DIALECT = re.compile(r"\bdef\s+\w+\s*:\s*\w*Dialect\b")
_EXTENSION = re.compile(
    r'include\s+"mlir/Dialect/.*\b(?:def\s+\w+|class\s+\w+\s*<[^{;]*>)\s*:\s*\w*(?:Op|Def)\s*<', re.DOTALL
)
"""It adds to one of MLIR's dialects, whose own file need not be at hand."""
_PASS_OR_PATTERN = re.compile(r"\bdef\b\s*\w*\s*:\s*(\w*Pat|Pattern|Pass|InterfacePass)\s*<")
_BUILD_ENTRY = re.compile(r'filepath:\s*"([^"\n]*)"\s*includes:\s*"([^"\n]*)"')


class _Facts(NamedTuple):
    includes: tuple[str, ...] = ()
    has_definitions: bool = False
    has_dialect: bool = False
    has_passes_or_patterns: bool = False
    is_extension: bool = False


def _normal(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _opens(path: Path) -> bool:
    """As a pipe does too, on which TableGen would wait."""
    return os.path.exists(path) and not os.path.isdir(path)


def text_of(file: Path) -> str:
    """Other programs use the suffix `.td` too, for files of any size."""
    try:
        is_source = os.path.isfile(file) and file.stat().st_size <= _LARGEST_FILE
        return file.read_text(encoding="utf-8", errors="replace") if is_source else ""
    except OSError:
        return ""


class Scanner:
    def __init__(self) -> None:
        self._facts: dict[Path, _Facts] = {}
        self._found: dict[tuple[str, tuple[Path, ...]], Path | None] = {}
        self.looked_at: set[Path] = set()
        """Every file and folder whose change may change the outcome, with those that were missing."""

    def facts(self, file: Path) -> _Facts:
        if file not in self._facts:
            self.looked_at.add(file)
            text = _COMMENT_OR_CODE.sub(lambda match: match[1] or "", text_of(file))
            patterns = (r"\bdefm?\b", _DIALECT, _PASS_OR_PATTERN, _EXTENSION)
            found = (bool(re.search(pattern, text)) for pattern in patterns)
            self._facts[file] = _Facts(tuple(_INCLUDE.findall(text)), *found)
        return self._facts[file]

    def _find(self, name: str, folders: tuple[Path, ...]) -> Path | None:
        if (name, folders) not in self._found:
            places = [_normal(folder / name) for folder in folders]
            found = self._found[name, folders] = next(filter(_opens, places), None)
            self.looked_at.update(() if found else places)
        return self._found[name, folders]

    def root(self, file: Path, includes: Iterable[Path]) -> Root:
        folders = tuple(dict.fromkeys(map(_normal, (*includes, file.parent))))
        closure = [_normal(file)]
        for each in closure:
            found = (self._find(name, folders) for name in self.facts(each).includes)
            closure += [path for path in dict.fromkeys(found) if path and path not in closure]
        return Root(closure[0], folders, tuple(closure))

    def outermost(self, roots: Iterable[Root]) -> list[Root]:
        """Those that define part of a dialect and that no other includes."""

        def is_wanted(root: Root) -> bool:
            own, near = self.facts(root.file), [file for file in root.closure if file.parent == root.file.parent]
            if any(self.facts(file).has_passes_or_patterns for file in near):
                return False
            # A file that only includes another folder's is there to generate bindings.
            has_dialect = own.is_extension or any(self.facts(file).has_dialect for file in root.closure)
            return (own.has_definitions or len(near) > 1) and has_dialect

        wanted = {root.file: root for root in roots if is_wanted(root)}
        # What a file includes from another folder stays a root: each root's folder says which dialects are wanted.
        inner: set[Path] = set()
        for file, root in sorted(wanted.items()):
            if file not in inner:  # two files may include each other
                inner.update(each for each in root.closure[1:] if each.parent == file.parent)
        return [root for file, root in sorted(wanted.items()) if file not in inner]

    def roots(self, config_file: Path, keys: DialectKeys, installed: Sequence[Path]) -> list[Root]:
        """`installed` is searched after the project's own folders."""
        base = config_file.parent
        includes = [*(base / os.path.expanduser(folder) for folder in keys.includes), *installed]
        named, matched = [], list(self._built(config_file, keys.build, includes)) if keys.build else []
        for pattern in map(os.path.expanduser, keys.files):
            if os.path.isfile(base / pattern):
                named.append(self.root(base / pattern, includes))
                continue
            files = [file for file in matching(base, pattern) if file.suffix == ".td"]
            self.looked_at.update((base / pattern, base / re.split(r"[^/]*[*?[]", pattern)[0]))
            self.looked_at.update(file.parent for file in files)
            if not files:
                raise DialectError(f"{_place(config_file, pattern)}: no .td file matches '{pattern}'")
            matched += [self.root(file, includes) for file in files]
        return [*named, *self.outermost(matched)]

    def _built(self, config_file: Path, build: str, includes: Sequence[Path]) -> Iterator[Root]:
        folder = config_file.parent / os.path.expanduser(build)
        listing = folder if folder.name == BUILD_LIST else folder / BUILD_LIST
        self.looked_at.add(listing)
        try:
            entries = _BUILD_ENTRY.findall(read_text(listing))
        except FileError as error:
            raise DialectError(f"{_place(config_file, build)}: cannot read {listing}: {error}") from None
        for file, folders in dict(entries).items():
            own = [listing.parent / name for name in folders.split(";") if name]
            yield self.root(listing.parent / file, [*own, *includes])


def _place(config_file: Path, words: str) -> str:
    try:
        before, found, _ = read_text(config_file).partition(words)
    except FileError:
        found = before = ""
    line = before.count("\n") + 1
    return f"{config_file}:{line}" if found else str(config_file)
