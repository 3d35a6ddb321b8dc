"""What the user has answered about programs and projects. It is kept with the user, out of any repository's reach."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from mlirls.opt.programs import find_program
from mlirls.support.files import FileError, read_text

PROJECTS = "projects"
"""A topic: what the user was told of the dialects found in a folder, or `False` if they want none."""
_TRUST = {"trusted": True, "untrusted": False}
_unsaved: dict[str, dict[str, Any]] = {}
"""If the file cannot be written, an answer holds until the server ends."""


def is_workspace_trusted() -> bool | None:
    """What the editor said when it started us. `None` if it has no such notion."""
    return _TRUST.get(os.environ.get("MLIRLS_WORKSPACE", ""))


def may_run(program: str) -> bool | None:
    """For a program that a project holds or names, by its absolute path. `None` if the user has yet to be asked."""
    target = os.path.realpath(program)
    if (in_path := find_program(os.path.basename(program))) and os.path.realpath(in_path) == target:
        return True
    if is_workspace_trusted() is False:
        return False
    # A link that has come to lead elsewhere is another program. A rebuilt one is the same.
    answer = recall("programs", program)
    return False if answer is False else answer == target or None


def remember_consent(program: str, is_given: bool) -> None:
    remember("programs", program, is_given and os.path.realpath(program))


def forget_consent(folders: Collection[Path]) -> None:
    for program in _all().get("programs", {}):
        if any(map(Path(program).is_relative_to, folders)):
            remember("programs", program, None)


def recall(topic: str, subject: str) -> str | bool | None:
    answer = _all().get(topic, {}).get(subject)
    return answer if isinstance(answer, str | bool) else None


def remember(topic: str, subject: str, answer: str | bool | None) -> None:
    """`None` forgets it."""
    from mlirls.support.writing import write_whole  # slow to import, and seldom needed

    answers = _all()
    given = answers.get(topic, {}) | {subject: answer}
    answers[topic] = {key: each for key, each in given.items() if each is not None}
    try:
        _file().parent.mkdir(parents=True, exist_ok=True)
        write_whole(_file(), json.dumps(answers, indent=2).encode())
        _unsaved.clear()
    except (OSError, FileError):
        _unsaved.update(answers)


def _all() -> dict[str, dict[str, Any]]:
    with suppress(FileError, ValueError):
        if not _unsaved and isinstance(saved := json.loads(read_text(_file())), dict):
            return {topic: each for topic, each in saved.items() if isinstance(each, dict)}
    return dict(_unsaved)


def _file() -> Path:
    return user_state_path("mlirls", appauthor=False) / "answers.json"
