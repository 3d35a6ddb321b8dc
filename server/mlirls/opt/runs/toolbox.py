"""Finds the program that a RUN line names. The line chooses among the user's programs, and never gives a path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mlirls.opt.programs import find_program
from mlirls.opt.runs.results import CannotRun
from mlirls.opt.tool import Tool, ToolError

_VERSIONS = range(30, 16, -1)


@dataclass(frozen=True)
class Toolbox:
    opt_path: str = ""
    """The user's setting."""
    folders: tuple[Path, ...] = ()
    """Of a build whose programs the user has agreed to."""

    @property
    def lit(self) -> str | None:
        """That of the project's own build. Another's would not know where its tests are."""
        if not self.folders:
            return None
        script = self.folders[0] / "llvm-lit.py"  # as Windows has it
        return str(script) if script.is_file() else find_program(str(script.with_suffix("")))

    def find(self, name: str) -> str:
        if program := next(filter(None, map(find_program, self._places(name))), None):
            return program
        raise CannotRun(f"cannot find '{name}' in a build of the project, beside your *-opt, or in PATH")

    def _places(self, name: str) -> Iterator[str]:
        if re.fullmatch(rf"{re.escape(name)}(-[0-9.]+)?(\.\w+)?", os.path.basename(self.opt_path)):
            yield self.opt_path
        yield from (str(folder / name) for folder in self.folders)
        if self.opt_path:
            yield from self._beside_the_opt(name)
        yield name
        yield from self._beside_the_opt(name)
        yield from (f"{name}-{version}" for version in _VERSIONS)

    def _beside_the_opt(self, name: str) -> Iterator[str]:
        """Debian's `mlir-opt-22` is a link into a folder that has the plain names."""
        with suppress(ToolError):
            program = Path(Tool.find(self.opt_path).program)
            yield from (str(each.with_name(name)) for each in (program, program.resolve()))
