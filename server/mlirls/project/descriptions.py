"""Finds a definition in its `.td` file. Upstream's prose is not shipped, so it is read from an installed MLIR."""

from __future__ import annotations

import inspect
import os
import re
from functools import cache, lru_cache
from pathlib import Path

from mlirls.ir.definitions import OpDef, ParametricDef, Source
from mlirls.project.tblgen import find_tblgen, installed_includes
from mlirls.support.files import FileError, read_text

_NEXT_RECORD = re.compile(r"\[\{.*?\}\]|(^(?:def|defm|class|multiclass)\b)", re.DOTALL | re.MULTILINE)
_DESCRIPTION = re.compile(r"\b\w*[dD]escription\s*=\s*\[\{(.*?)\}\]", re.DOTALL)
_SUMMARY = re.compile(r'\bsummary\s*=\s*(?:\[\{(.*?)\}\]|"((?:[^"\\]|\\.)*)"\s*;)', re.DOTALL)


@cache
def _installed() -> list[Path]:
    return list(dict.fromkeys(installed_includes(find_tblgen())))


@lru_cache(maxsize=64)
def _upstream_record(source: Source) -> tuple[Source, str] | None:
    """Where it stands in the version that is installed, and its text."""
    head = re.compile(rf"^[ \t]*def\s+{re.escape(source.record)}\b", re.MULTILINE)
    for path in (folder / source.file for folder in _installed() if source.file):
        try:
            text = read_text(path)
        except FileError:
            continue
        if start := head.search(text):
            end = next((match.start() for match in _NEXT_RECORD.finditer(text, start.end()) if match[1]), len(text))
            return Source(source.record, str(path), text.count("\n", 0, start.start()) + 1), text[start.start() : end]
    return None


def located(source: Source) -> Source | None:
    """With the absolute path of a file that exists."""
    if os.path.isabs(source.file):
        return source if os.path.isfile(source.file) else None
    found = _upstream_record(source)
    return found[0] if found else None


def description_of(definition: OpDef | ParametricDef) -> str:
    """Its summary if it has no description, and empty if we have neither."""
    if os.path.isabs(definition.source.file) or not (found := _upstream_record(definition.source)):
        return definition.description or definition.summary
    prose = _DESCRIPTION.search(found[1]) or _SUMMARY.search(found[1])
    return inspect.cleandoc(next(filter(None, prose.groups()), "")) if prose else ""
