"""What a `*-opt` says about itself. It is asked once for each build."""

from __future__ import annotations

import os
import re
from functools import lru_cache

from mlirls.opt.tool import Tool, ToolError

_SECONDS = 10


def llvm_version(tool: Tool) -> str:
    """Such as `22.1.8` or `24.0.0git`. Empty if it does not say."""
    found = re.search(r"LLVM version (\d[\w.-]{0,40})", _answer(tool, "--version"), re.ASCII)
    return found[1] if found else ""


def dialects(tool: Tool) -> frozenset[str]:
    """Empty if it does not say."""
    return frozenset(re.findall(r"\w+", _answer(tool, "--show-dialects").partition("Dialects:")[2]))


def help_text(tool: Tool) -> str:
    return _answer(tool, "--help")


def _answer(tool: Tool, flag: str) -> str:
    try:
        return _asked(tool, flag, os.stat(tool.program).st_mtime_ns)
    except (OSError, ToolError):
        return ""


@lru_cache(32)
def _asked(tool: Tool, flag: str, _built: int) -> str:
    outcome = tool.run(b"", flag, seconds=_SECONDS)
    return outcome.output.decode(errors="replace") + outcome.log
