"""Runs a program with no shell, under caps on time and memory, and leaves nothing of it behind."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Event, RLock, Thread
from typing import NamedTuple

MEMORY_CAP = 4 << 30
_LOOK_EVERY = 0.05
# The second keeps a batch file from taking its programs from the current folder.
_ENVIRONMENT = {"LLVM_DISABLE_SYMBOLIZATION": "1", "NoDefaultCurrentDirectoryInExePath": "1"}
_SPECIAL_TO_CMD = re.compile(r'[&|<>^%!"\r\n]')
_running: set[subprocess.Popen[bytes]] = set()
_starting = RLock()


class Cancelled(Exception):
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
    if cancel and cancel.is_set():
        raise Cancelled
    _check_arguments(command)
    with _starting:
        child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env={**os.environ, **_ENVIRONMENT},
            start_new_session=True,
        )
        _running.add(child)
    streams: list[bytes] = []
    talk = Thread(target=lambda: streams.extend(child.communicate(data)), daemon=True)
    deadline = time.monotonic() + seconds
    try:
        _cap(child.pid, seconds)
        talk.start()
        while talk.is_alive():
            if cancel and cancel.is_set():
                raise Cancelled
            if time.monotonic() > deadline:
                return Outcome(None, b"", "")
            talk.join(_LOOK_EVERY)
    finally:
        if not streams:
            _end(child)
        _running.discard(child)
    output, log = streams or (b"", b"")
    return Outcome(child.returncode, output, log.decode(errors="replace"))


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
