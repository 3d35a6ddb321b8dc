"""How a command ends."""

from __future__ import annotations

import sys

from mlirls.cli.terminal import printable

VERSION = "0.1.0"
"""As in pyproject.toml. Asking the package's metadata would make each start a twentieth slower."""
CLEAN = 0
FAULTY = 1
MISUSE = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


class Misuse(Exception):
    """The command cannot go on. The message is one line for the user."""


def complain(message: str) -> None:
    print(f"mlirls: {printable(message)}", file=sys.stderr)
