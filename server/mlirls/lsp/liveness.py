"""Tells whether the editor's process still runs."""

from __future__ import annotations

import os
import sys

_LARGEST_ID = 2**31 - 1
_SYNCHRONIZE = 0x100000


def is_running(pid: int) -> bool:
    if not 0 < pid <= _LARGEST_ID:
        return False
    try:
        return _probe(pid)
    except OSError as error:
        return isinstance(error, PermissionError)


if sys.platform == "win32":
    import _winapi

    def _probe(pid: int) -> bool:
        """Signal 0 is Ctrl-C here."""
        handle = _winapi.OpenProcess(_SYNCHRONIZE, False, pid)
        try:
            return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
        finally:
            _winapi.CloseHandle(handle)

else:

    def _probe(pid: int) -> bool:
        os.kill(pid, 0)
        return True
