"""Runs a program with no shell, under caps on time and memory, and leaves nothing of it behind."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Event, Thread
from typing import NamedTuple

MEMORY_CAP = 4 << 30
_LOOK_EVERY = 0.05
_running: set[subprocess.Popen[bytes]] = set()


class Cancelled(Exception):
    pass


class Outcome(NamedTuple):
    status: int | None
    """`None` if time ran out; below zero for a signal."""
    output: bytes
    log: str


def run(command: Sequence[str], data: bytes, seconds: float, cancel: Event | None = None) -> Outcome:
    """Raises `OSError` if the program does not start, and `Cancelled` once `cancel` is set."""
    if cancel and cancel.is_set():
        raise Cancelled
    child = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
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


def end_all() -> None:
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
