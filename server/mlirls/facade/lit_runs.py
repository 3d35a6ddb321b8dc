"""Running a lit test under a project's settings. Nothing here touches a document."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from threading import Event

from mlirls.ir.problems import Span
from mlirls.lit.chunks import chunk_around, runnable_chunks
from mlirls.lit.model import LitTest
from mlirls.opt.runs.project_lit import NotKnownToLit, run_with_lit
from mlirls.opt.runs.results import CannotRun, Report
from mlirls.opt.runs.runner import DEFAULT_SECONDS, Runner
from mlirls.opt.runs.toolbox import Toolbox
from mlirls.project.builds import program_folders
from mlirls.project.lit_config import filecheck_switches
from mlirls.project.lit_trust import Grant
from mlirls.project.settings import Settings
from mlirls.support.files import FileError, read_text

__all__ = ["chunk_around", "chunk_at", "is_a_test", "run_test", "runnable_chunks", "runner_for"]


def is_a_test(text: str) -> bool:
    return bool(LitTest(text).script.runs)


def chunk_at(text: str, offset: int) -> Span | None:
    """`None` if the test is all of one piece."""
    return chunk_around(runnable_chunks(text, LitTest(text).script), offset)


def runner_for(path: Path, settings: Settings, cancel: Event | None = None) -> Runner:
    toolbox = Toolbox(settings.opt_path, _program_folders(path, settings))
    return Runner(
        Path(os.path.abspath(path)), toolbox, filecheck_switches(path), settings.test_timeout or DEFAULT_SECONDS, cancel
    )


def _program_folders(test: Path, settings: Settings) -> tuple[Path, ...]:
    if settings.test_build:
        return tuple(program_folders([Path(settings.test_build)]))
    grant = Grant.needed_for(test)
    return grant.programs if grant.is_given_for(test) else ()


def run_test(runner: Runner, text: str, chunk: Span | None = None, *, wants_output: bool = True) -> Report:
    """With the project's lit if that can run it. Raises `CannotRun` and `process.Cancelled`."""
    if not (lit := runner.toolbox.lit):
        return runner.run(text, chunk)
    if chunk or not _is_saved(runner.path, text):
        return _without_lit(runner, text, chunk, "it runs only whole, saved files")
    try:
        report = run_with_lit(lit, runner, text)
    except NotKnownToLit as error:
        return _without_lit(runner, text, chunk, str(error))
    # Lit keeps neither FileCheck's input nor what its variables matched.
    with suppress(CannotRun):
        if wants_output and (own := runner.run(text)).verdict is report.verdict:
            own.log, own.notes = report.log, []
            return own
    return report


def _without_lit(runner: Runner, text: str, chunk: Span | None, why: str) -> Report:
    note = f"llvm-lit was not used: {why}"
    try:
        report = runner.run(text, chunk)
    except CannotRun as error:
        raise CannotRun(f"{error} ({note})") from None
    report.notes += [note] * (chunk is None)
    return report


def _is_saved(path: Path, text: str) -> bool:
    """An editor does not send the byte order mark, and may send other line ends than the file has."""
    try:
        return read_text(path).removeprefix("\ufeff").splitlines() == text.removeprefix("\ufeff").splitlines()
    except FileError:
        return False
