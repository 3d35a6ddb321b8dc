"""The command line. A command is a module here with `configure(parser)` and `run(options) -> int`."""

from __future__ import annotations

import argparse
import errno
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from threading import Timer
from typing import NoReturn

from mlirls.cli.outcome import INTERRUPTED, MISUSE, PIPE_CLOSED, VERSION, Misuse, complain
from mlirls.cli.terminal import printable
from mlirls.support.spelling import did_you_mean, nearest

_SECONDS_UNTIL_REPEAT = 0.05
# Only the module of the command that is run is imported.
_COMMANDS = {
    "serve": "speak LSP on standard input and output (the default)",
    "check": "report the mistakes in files and folders",
    "format": "mend the indentation and stray spaces of files",
    "diff": "compare two files as programs, whatever their values and aliases are called",
    "passes": "list the passes in a log of dumps, with what each changed",
    "reproduce": "write a test that stands alone for one pass of a log",
    "reduce": "shrink a file while your *-opt still fails on it in the same way",
    "test": "run lit tests, or write their CHECK lines from the real output",
    "explain": "say what a rule or a diagnostic code asks, with a mistake and its mend",
    "init": "find the project's own dialects and write mlirls.toml",
    "catalog": "export the project's own dialects to a file that needs no llvm-tblgen",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """It may quote a file's name that looks like a flag."""
        super().error(printable(message))


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows would write to a pipe in its old code page, which no log viewer expects.
            is_unset = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_unset else None, errors="backslashreplace")
    sys.unraisablehook = _repeat_a_lost_interrupt
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except Misuse as error:
        complain(str(error))
        status = MISUSE
    except KeyboardInterrupt:
        status = INTERRUPTED
    except OSError as error:
        status = PIPE_CLOSED if _is_closed_pipe(error) else MISUSE
        if status == MISUSE:
            complain(str(error))
        # Python flushes once more as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def _is_closed_pipe(error: OSError) -> bool:
    is_so_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_so_on_windows


def _interrupt() -> None:
    if sys.platform == "win32":  # there, `kill` ends the process at once
        signal.raise_signal(signal.SIGINT)
    else:
        os.kill(os.getpid(), signal.SIGINT)


def _repeat_a_lost_interrupt(unraisable: sys.UnraisableHookArgs) -> None:
    """Python drops an exception raised in a weak reference's callback, and freeing a tree runs many."""
    if unraisable.exc_type is KeyboardInterrupt:
        Timer(_SECONDS_UNTIL_REPEAT, _interrupt).start()
    else:
        sys.__unraisablehook__(unraisable)


def _run(arguments: list[str]) -> int:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "serve")
    name = arguments[0]
    if name == "--version":
        print(f"mlirls {VERSION}")
        return 0
    if name not in _COMMANDS and not name.startswith("-"):
        advice = did_you_mean(f"mlirls check {name}" if os.path.exists(name) else nearest(name, _COMMANDS, 2))
        raise Misuse(f"unknown command '{name}'{advice or '; the commands are ' + ', '.join(_COMMANDS)}")
    parser = _Parser(prog="mlirls", description="A language server and checker for MLIR.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND")
    parsers = {each: commands.add_parser(each, help=does, description=does) for each, does in _COMMANDS.items()}
    if name not in _COMMANDS:
        parser.print_help()
        return 0
    module = importlib.import_module(f"{__name__}.{name}")
    module.configure(parsers[name])
    status: int = module.run(parsers[name].parse_intermixed_args(arguments[1:]))
    return status
