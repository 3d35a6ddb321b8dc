"""The Python API. The engine is imported on first use, since every command imports this package."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Literal, cast

if TYPE_CHECKING:
    from mlirls.facade import Analysis, Span
    from mlirls.project.projects import Projects

Level = Literal["error", "warning", "information", "hint"]
_one_at_a_time = Lock()
"""Calls share their engines, which are not safe for threads."""


@dataclass(frozen=True)
class Related:
    """Lines and columns count from 1, columns in code points. The end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    message: str


@dataclass(frozen=True)
class Diagnostic(Related):
    severity: Level
    code: str
    rule: str
    """The code again, unless a dialect's rule found it."""
    related: tuple[Related, ...] = ()

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: {self.severity}: {self.message} [{self.code}]"


def check(
    text: str,
    *,
    path: str | os.PathLike[str] | None = None,
    mlir_version: int | str | None = None,
    ignored_dialects: Iterable[str] = (),
) -> list[Diagnostic]:
    """The diagnostics of a text, in its order. With `path`, it is judged as a file there would be, by its project.

    Raises `ValueError` for a version that we do not know, and for a project that cannot be read.
    """
    with _one_at_a_time:
        analysis = _analysed(text.removeprefix("\ufeff"), path, mlir_version, ignored_dialects)
        found = sorted(analysis.diagnostics(), key=lambda each: each.span)
        analysis.close()

    def place(span: Span) -> tuple[int, int, int, int]:
        (line, column), (end_line, end_column) = map(analysis.buffer.position, span)
        return line + 1, column + 1, end_line + 1, end_column + 1

    return [
        Diagnostic(
            *place(each.span),
            each.message,
            cast(Level, each.severity.name.lower()),
            str(each.code),
            each.rule or str(each.code),
            tuple(Related(*place(note.span), note.message) for note in each.related),
        )
        for each in found
    ]


def format(text: str, *, path: str | os.PathLike[str] | None = None) -> str:
    """The text with its indentation and stray spaces mended, as `mlirls format` would leave it."""
    with _one_at_a_time:
        analysis = _analysed(text, path, None, ())
        formatted = analysis.formatted()
        analysis.close()
    return formatted


def _analysed(
    text: str, path: str | os.PathLike[str] | None, version: int | str | None, ignored: Iterable[str]
) -> Analysis:
    from mlirls.facade import WHAT_TO_STATE, Analysis, stated
    from mlirls.project.mlir_version import as_stated

    if version is not None and stated(version) is None:
        raise ValueError(f"mlir_version must be {WHAT_TO_STATE}")
    file = Path(os.path.abspath(path)) if path else None
    folder = file.parent if file else None
    try:
        project = _projects().of(folder)
        if load := project.pending_load(""):
            project.take(load(None), _refuse)
    except ValueError:
        _projects.cache_clear()  # a project complains only once
        raise
    settings = project.config.settings
    names = frozenset([ignored] if isinstance(ignored, str) else ignored)
    settings = replace(settings, ignored_dialects=settings.ignored_dialects | names)
    in_use = as_stated(stated(version), "mlir_version") or project.version_in(folder)
    analysis = Analysis(text, project.setup(settings, in_use), file)
    analysis.update()
    return analysis


@cache
def _projects() -> Projects:
    from mlirls.project.projects import Projects

    return Projects(_refuse)


def _refuse(complaint: str) -> None:
    raise ValueError(complaint)
