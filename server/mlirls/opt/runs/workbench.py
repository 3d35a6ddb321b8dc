"""A temporary folder in which the commands of one run are started, one after another, within one cap on time."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import IO

from mlirls.lit.shell import Redirection
from mlirls.opt import process
from mlirls.opt.runs import plan
from mlirls.opt.runs.results import CannotRun
from mlirls.opt.tool import encoded


class Workbench:
    def __init__(self, scratch: Path, path: Path, text: str, seconds: float, cancel: Event | None) -> None:
        self._scratch, self._path, self._seconds, self._cancel = scratch, path, seconds, cancel
        self._deadline = time.monotonic() + seconds
        self.source = self._file_with(encoded(text))

    def _file_with(self, data: bytes) -> Path:
        """The test itself if it is saved, since a check may name its folder."""
        with suppress(OSError):
            if self._path.is_file() and self._path.read_bytes() == data:
                return self._path
        copy = self._scratch / self._path.parent.name / self._path.name
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(data)
        return copy

    def substituted(self, word: str) -> str:
        return plan.substituted(word, self.source, self._path.parent, self._scratch)

    def file(self, word: str) -> Path:
        return Path(os.devnull) if word == plan.NULL_DEVICE else self._scratch / self.substituted(word)

    def run(
        self,
        command: Sequence[str],
        data: bytes = b"",
        redirections: Sequence[Redirection] = (),
        environment: Mapping[str, str] | None = None,
    ) -> process.Outcome:
        """Raises `CannotRun` if it does not start, or meets a cap."""
        name = Path(command[0]).name
        try:
            with ExitStack() as stack:
                own = [stack.enter_context(TemporaryFile(dir=self._scratch)) for _ in range(3)]
                own[0].write(data)
                own[0].seek(0)
                streams = self._redirected(own, redirections, stack)
                left = max(0, self._deadline - time.monotonic())
                status = process.run_on_files(
                    command, streams, left, self._cancel, str(self._scratch), environment or {}
                )
                if status is None:
                    raise CannotRun(f"the test did not finish in {self._seconds:g} s; {name} was stopped")
                return process.Outcome(status, _all_of(own[1]), _all_of(own[2]).decode(errors="replace"))
        except process.TooMuchOutput:
            raise CannotRun(f"{name} wrote more than {process.OUTPUT_CAP >> 20} MB, and was stopped") from None
        except (OSError, ValueError) as error:
            raise CannotRun(f"cannot run {name}: {error}") from None

    def _redirected(
        self, own: Sequence[IO[bytes]], redirections: Sequence[Redirection], stack: ExitStack
    ) -> list[IO[bytes]]:
        streams = list(own)
        for operator, target in redirections:
            if operator == "<":
                streams[0] = stack.enter_context(self.file(target).open("rb"))
                continue
            if operator.endswith("&"):
                stream = streams[int(target)]
            else:
                stream = stack.enter_context(self.file(target).open("ab" if ">>" in operator else "wb"))
            for number in {"2": [2], "&": [1, 2]}.get(operator[0], [1]):
                streams[number] = stream
        return streams


def _all_of(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    return stream.read()
