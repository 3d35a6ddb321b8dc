"""The dialects of a folder that has no `mlirls.toml`."""

from __future__ import annotations

from pathlib import Path
from threading import Event

from mlirls.project import answers, config
from mlirls.project.loaded import Loaded
from mlirls.project.survey import survey
from mlirls.support.files import stamp


def load_found(top: Path, tblgen: str, cancel: Event | None) -> Loaded:
    if answers.recall(answers.PROJECTS, str(top)) is False or not (found := survey(top, is_unasked=True)).files:
        return Loaded()
    if not found.is_whole:  # with some of a dialect's files, its other ops would be called unknown
        return Loaded(complaint="it is too large to search for dialects; 'mlirls init' in a project's root does that")
    from mlirls.project.dialects import load_dialects  # slow to import, and most folders have no `.td` file
    from mlirls.project.discovery import discover

    keys = discover(top, found)
    if keys == config.DialectKeys():
        return Loaded()
    # A new file beside a dialect's changes the folder.
    folders = tuple(dict.fromkeys((top / file).parent for file in keys.files))
    before = stamp(folders)
    loaded = load_dialects(top / config.FILE_NAME, keys, tblgen, cancel)
    loaded.keys = keys
    loaded.complaint = loaded.complaint.removeprefix(f"{top / config.FILE_NAME}: ").replace(" under [dialects]", "")
    loaded.watched, loaded.stamp = loaded.watched + folders, loaded.stamp + before
    return loaded
