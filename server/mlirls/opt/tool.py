"""Finds the user's `*-opt`, and asks it to print or to transform IR."""

from __future__ import annotations

import re
import signal
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from mlirls.opt import process
from mlirls.opt.bytecode import with_string_replaced
from mlirls.opt.programs import find_program
from mlirls.opt.refusals import STANDARD_INPUT, explained

_USUAL_NAMES = ("mlir-opt", *(f"mlir-opt-{version}" for version in range(30, 16, -1)))
_SECONDS_FOR_A_COMMAND = 60
_LONGEST_LOG = 2000
_STRING_OF_STANDARD_INPUT = re.compile("".join(rf"(?:{c}|\\(?i:{ord(c):x}))" for c in STANDARD_INPUT) + '"')


class ToolError(Exception):
    """Its message is for the user."""


@dataclass(frozen=True)
class Tool:
    program: str
    arguments: tuple[str, ...] = ()
    input_name: str = STANDARD_INPUT
    """What messages and locations call the text that the program is given."""

    @staticmethod
    def find(path: str = "", arguments: tuple[str, ...] = ()) -> Tool:
        for name in (path,) if path else _USUAL_NAMES:
            if program := find_program(name):
                return Tool(program, arguments)
        raise ToolError(f"cannot find the program '{path}'" if path else "cannot find 'mlir-opt' in PATH")

    @property
    def name(self) -> str:
        return Path(self.program).name

    def run(self, data: bytes, *flags: str, seconds: float, cancel: Event | None = None) -> process.Outcome:
        command = [self.program, "--allow-unregistered-dialect", *self.arguments, *flags]
        try:
            return process.run(command, data, seconds, cancel)
        except (OSError, ValueError) as error:
            raise ToolError(f"cannot run '{self.program}': {getattr(error, 'strerror', None) or error}") from None

    def run_pipeline(self, text: str, pipeline: str, cancel: Event | None = None, folder: Path | None = None) -> str:
        """`pipeline` may be pasted flags too, in which `%S` is `folder`."""
        from mlirls.opt.pasted import flags_in  # slow to import

        try:
            flags = flags_in(pipeline, folder)
        except ValueError:
            raise ToolError("the flags have a quote that is not closed") from None
        return self._output(encoded(text), cancel, *flags).decode(errors="replace")

    def generic_form(self, text: str, cancel: Event | None = None) -> str:
        return self._output(encoded(text), cancel, "--mlir-print-op-generic").decode(errors="replace")

    def to_bytecode(self, text: str, cancel: Event | None = None) -> bytes:
        data = self._output(encoded(text), cancel, "--emit-bytecode")
        if _STRING_OF_STANDARD_INPUT.search(text):  # equal strings are stored once, and the text's own must stay
            return data
        return with_string_replaced(data, STANDARD_INPUT.encode(), self.input_name.encode(errors="replace"))

    def from_bytecode(self, data: bytes, cancel: Event | None = None) -> str:
        """With locations, so that saving the text as bytecode again loses nothing."""
        return self._output(data, cancel, "--mlir-print-debuginfo").decode(errors="replace")

    def _output(self, data: bytes, cancel: Event | None, *flags: str) -> bytes:
        outcome = self.run(data, *flags, seconds=_SECONDS_FOR_A_COMMAND, cancel=cancel)
        if outcome.status == 0:
            return outcome.output
        if failure := self.failure(outcome, _SECONDS_FOR_A_COMMAND):
            raise ToolError(f"{failure} (on {self.input_name})")
        raise ToolError(explained(outcome.log, self.name, self.input_name))

    def failure(self, outcome: process.Outcome, seconds: float) -> str | None:
        """What happened, if the program gave no verdict."""
        if outcome.status is None:
            return f"{self.name} did not finish in {seconds:g} s"
        if outcome.status in (0, 1) and "LLVM ERROR" not in outcome.log:
            return None
        how = f"status {outcome.status}"
        with suppress(ValueError):
            how = signal.Signals(-outcome.status).name
        cause = re.search(r"(?m)(Assertion .*|^LLVM ERROR.*|^UNREACHABLE.*)", outcome.log)
        return f"{self.name} crashed ({how})" + (f": {cause[0].strip()[:_LONGEST_LOG]}" if cause else "")


def encoded(text: str) -> bytes:
    """As MLIR's lexer wants it, which knows no byte order mark and counts lines by `\\n`. No offset changes."""
    if text.startswith("\ufeff"):
        text = " " + text[1:]
    return re.sub(r"\r(?!\n)", "\n", text).encode(errors="replace")
