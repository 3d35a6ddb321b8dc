"""Running a lit test under a project's settings. Nothing here touches a document."""

from __future__ import annotations

from pathlib import Path
from threading import Event

from mlirls.lit.chunks import chunk_around, runnable_chunks
from mlirls.opt.runs.runner import Runner
from mlirls.opt.runs.toolbox import Toolbox
from mlirls.project.lit_config import filecheck_switches
from mlirls.project.settings import Settings

__all__ = ["chunk_around", "runnable_chunks", "runner_for"]


def runner_for(path: Path, settings: Settings, cancel: Event | None = None) -> Runner:
    return Runner(path.absolute(), Toolbox(settings.opt_path), filecheck_switches(path), cancel=cancel)
