"""Asks the program in `opt.path` which MLIR it was built from, in the background."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from mlirls.lsp.background import Post, in_background
from mlirls.opt import facts
from mlirls.opt.tool import Tool, ToolError
from mlirls.project.mlir_version import InUse, of_llvm
from mlirls.project.settings import Settings
from mlirls.support.files import Stamp, stamp


class OptVersions:
    def __init__(self, post: Post, changed: Callable[[], None]) -> None:
        self._post = post
        self._changed = changed
        self._asked: dict[Tool, Stamp] = {}
        self._answers: dict[Tool, InUse | None] = {}

    def of(self, settings: Settings) -> InUse | None:
        """None until it has answered. After a rebuild, the old answer holds until the new one comes."""
        if not settings.opt_path:
            return None
        try:
            tool = Tool.find(settings.opt_path, settings.opt_args)
        except ToolError:
            return None
        if self._asked.get(tool) != (built := stamp([Path(tool.program)])):
            self._asked[tool] = built
            in_background(lambda _: facts.llvm_version(tool), self._post).add_done_callback(partial(self._take, tool))
        return self._answers.get(tool)

    def _take(self, tool: Tool, asked: Future[str]) -> None:
        self._answers[tool] = of_llvm(asked.result(), tool.program)
        self._changed()
