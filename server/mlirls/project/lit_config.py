"""The flags that a project's lit configuration gives every FileCheck. Its Python is searched, and never run."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from mlirls.support.files import FileError, read_text

_ROOTS = ("lit.cfg.py", "lit.cfg")
_LOCAL = ("lit.local.cfg.py", "lit.local.cfg")
_switches = re.compile(r"#.*|-(enable-var-scope|allow-unused-prefixes)(?:=(\w+))?").finditer


def filecheck_switches(test: Path | None) -> frozenset[str]:
    """Without their dashes. The configuration nearest to the test decides."""
    is_on: dict[str, bool] = {}
    for folder in test.absolute().parents if test else ():
        for name in (*_LOCAL, *_ROOTS):
            with suppress(FileError):
                stated = (each for each in _switches(read_text(folder / name)) if each[1])
                is_on = {each[1]: (each[2] or "").lower() not in ("0", "false") for each in stated} | is_on
                if name in _ROOTS:
                    return frozenset(switch for switch in is_on if is_on[switch])
    return frozenset(switch for switch in is_on if is_on[switch])
