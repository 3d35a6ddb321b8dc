"""Whether the user lets a project's tests run. A RUN line's flags can write files and load plugins."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mlirls.project import answers
from mlirls.project.builds import program_folders, top_of
from mlirls.project.projects import Projects

_TOPIC = "programs"
"""Kept with the other consents, so that it is withdrawn with them."""


class Grant(NamedTuple):
    """What the user is asked to agree to."""

    root: Path
    programs: tuple[Path, ...]
    """The folders of programs that the project's builds have or name."""

    @staticmethod
    def needed_for(test: Path, opened: tuple[Path, ...] = ()) -> Grant:
        folder = test.absolute().parent
        builds = Projects(lambda _: None).of(folder).builds_for(folder)
        return Grant(top_of(folder, opened) or folder, tuple(program_folders(builds)))

    def is_given_for(self, test: Path) -> bool:
        """For a folder above the test, and for each of these programs."""
        return any(set(self._places()) <= set(each.split("\n")) for each in _answers_above(test))

    def remember(self) -> None:
        answers.remember(_TOPIC, str(self.root), "\n".join(self._places()))

    def _places(self) -> list[str]:
        return [os.path.realpath(each) for each in self.programs]


def _answers_above(test: Path) -> Iterator[str]:
    found = (answers.recall(_TOPIC, str(folder)) for folder in test.absolute().parents)
    return (each for each in found if isinstance(each, str))
