"""Runs a program with no shell, under caps on time and memory, and leaves nothing of it behind."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from threading import Event, RLock, Thread
from typing import IO, NamedTuple

MEMORY_CAP = 4 << 30
OUTPUT_CAP = 64 << 20
_LOOK_EVERY = 0.05
# The second keeps a batch file from taking its programs from the current folder.
_ENVIRONMENT = {"LLVM_DISABLE_SYMBOLIZATION": "1", "NoDefaultCurrentDirectoryInExePath": "1"}
_SPECIAL_TO_CMD = re.compile(r'[&|<>^%!"\r\n]')
_running: set[subprocess.Popen[bytes]] = set()
_starting = RLock()


class Cancelled(Exception):
    pass


class TooMuchOutput(Exception):
    pass


class Outcome(NamedTuple):
    status: int | None
    """`None` if time ran out; below zero for a signal."""
    output: bytes
    log: str


def run(
    command: Sequence[str], data: bytes, seconds: float, cancel: Event | None = None, folder: str | None = None
) -> Outcome:
    """Raises `OSError` if the program does not start, and `Cancelled` once `cancel` is set."""
    streams: list[bytes] = []
    try:
        with _started(command, (subprocess.PIPE,) * 3, seconds, cancel, folder, {}) as child:
            _wait(Thread(target=lambda: streams.extend(child.communicate(data)), daemon=True), seconds, cancel)
    except TimeoutError:
        return Outcome(None, b"", "")
    output, log = streams or (b"", b"")
    return Outcome(child.returncode, output, log.decode(errors="replace"))


def run_on_files(
    command: Sequence[str],
    streams: Sequence[IO[bytes]],
    seconds: float,
    cancel: Event | None,
    folder: str,
    environment: Mapping[str, str],
) -> int | None:
    """As `run`, with files for the three standard streams. Raises `TooMuchOutput` if one of them outgrows its cap."""

    def look() -> None:
        if any(os.fstat(each.fileno()).st_size > OUTPUT_CAP for each in streams[1:]):
            raise TooMuchOutput

    try:
        with _started(command, streams, seconds, cancel, folder, environment) as child:
            _wait(Thread(target=child.wait, daemon=True), seconds, cancel, look)
    except TimeoutError:
        return None
    look()
    return child.returncode


@contextmanager
def _started(
    command: Sequence[str],
    streams: Sequence[IO[bytes] | int],
    seconds: float,
    cancel: Event | None,
    folder: str | None,
    environment: Mapping[str, str],
) -> Iterator[subprocess.Popen[bytes]]:
    if cancel and cancel.is_set():
        raise Cancelled
    _check_arguments(command)
    with _starting:
        child = subprocess.Popen(
            command,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            cwd=folder,
            env={**os.environ, **_ENVIRONMENT, **environment},
            start_new_session=True,
        )
        _running.add(child)
    try:
        _cap(child.pid, seconds)
        yield child
    except BaseException:
        _end(child)
        raise
    finally:
        _running.discard(child)


def _wait(waiter: Thread, seconds: float, cancel: Event | None, look: Callable[[], None] = lambda: None) -> None:
    deadline = time.monotonic() + seconds
    waiter.start()
    while waiter.is_alive():
        if cancel and cancel.is_set():
            raise Cancelled
        if time.monotonic() > deadline:
            raise TimeoutError
        look()
        waiter.join(_LOOK_EVERY)


def _check_arguments(command: Sequence[str]) -> None:
    """A repository supplies some of them, and Windows hands a batch file's to its shell."""
    is_batch_file = sys.platform == "win32" and command[0].lower().endswith((".bat", ".cmd"))
    for argument in command[1:]:
        if "\0" in argument:
            raise OSError(f"an argument has a NUL character: {argument!r}")
        if is_batch_file and _SPECIAL_TO_CMD.search(argument):
            raise OSError(f"a batch file cannot safely be given the argument {argument!r}")


def end_all() -> None:
    """Just before our own end. No other thread can start one afterwards."""
    _starting.acquire()
    for child in list(_running):
        _end(child)


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)  # the program may be a script that started the real one


def _cap(pid: int, seconds: float) -> None:
    """Set before the program has its input. The cap on CPU time holds even if we are killed."""
    if sys.platform == "linux":
        import resource

        caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: int(seconds + 1) * (os.cpu_count() or 1)}
        if "ASAN_OPTIONS" not in os.environ:  # a sanitized build reserves terabytes
            caps[resource.RLIMIT_DATA] = MEMORY_CAP
        for kind, most in caps.items():
            with suppress(OSError, ValueError):
                resource.prlimit(pid, kind, (most, most))
