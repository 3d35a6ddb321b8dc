"""The one walk over a project's files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from mlirls.project.kinds import has_mlir_name, is_firrtl
from mlirls.project.settings import Settings


def folders(
    top: Path, is_skipped: Callable[[Path], bool], on_error: Callable[[OSError], None] | None = None
) -> Iterator[tuple[Path, list[str]]]:
    """Each with the names of its files, in order. Hidden folders and links to folders are left out."""
    for folder, below, names in os.walk(top, onerror=on_error):
        below[:] = sorted(name for name in below if not name.startswith(".") and not is_skipped(Path(folder, name)))
        yield Path(folder), sorted(names)


def mlir_files(folder: Path, names: list[str], settings: Settings) -> Iterator[Path]:
    """For files that the user did not name. A pipe would never end; a broken link is worth a complaint."""
    for path in (folder / name for name in names if has_mlir_name(name, settings.extensions)):
        if not is_firrtl(path) if os.path.isfile(path) else not os.path.exists(path):
            yield path
