"""`mlirls check --fix`: rewrites files for the version of MLIR in use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from mlirls.cli import terminal
from mlirls.cli.findings import Job, version_for
from mlirls.cli.inputs import Inputs
from mlirls.cli.outcome import complain
from mlirls.facade import Analysis
from mlirls.support.files import FileError, decode, read_bytes
from mlirls.support.writing import rewrite


def fix_files(names: Sequence[str], inputs: Inputs, job: Job, trouble: Callable[[str], None]) -> None:
    for name in names:
        project, path = inputs.project_of(name), Path(name)
        if not path.is_file() or not inputs.may_rewrite(name):
            continue
        try:
            old = read_bytes(path)
            decode(old)
        except FileError:
            continue  # the check that follows says why
        analysis = Analysis(old.decode(), project.setup(version=version_for(name, project, job)))
        analysis.update()
        total = analysis.rewrite_for_its_version()
        analysis.close()
        try:
            if total:
                rewrite(path, old, analysis.buffer.text.encode())
                complain(f"{name}: rewrote {terminal.counted(total, 'place')}")
        except FileError as error:
            trouble(f"{name}: {error}")
