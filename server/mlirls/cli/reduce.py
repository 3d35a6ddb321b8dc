"""`mlirls reduce`."""

from __future__ import annotations

import argparse
import signal
import sys
from pathlib import Path
from threading import Event

from mlirls.cli.diff import read
from mlirls.cli.inputs import STANDARD_INPUT, shown_name
from mlirls.cli.outcome import CLEAN, INTERRUPTED, Misuse, complain
from mlirls.cli.reproduce import add_shared_options, deliver, find_tool
from mlirls.cli.terminal import is_terminal
from mlirls.facade import reproducers
from mlirls.opt.tool import ToolError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="an input that your *-opt fails on, or - for standard input")
    add(
        "--passes",
        default="",
        help="a pipeline, or flags as in --passes='--cse --canonicalize' (default: the file's own)",
    )
    add(
        "--time-limit",
        type=_seconds,
        default=reproducers.SECONDS_TO_REDUCE,
        metavar="SECONDS",
        help="after this, write the smallest input so far (default: %(default)s)",
    )
    add_shared_options(parser)


def run(options: argparse.Namespace) -> int:
    text, tool, stop = read(options.file), find_tool(options), Event()
    path = None if options.file == STANDARD_INPUT else Path(options.file)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: stop.set())
    try:
        limits = reproducers.Limits(options.time_limit, stop, _show_progress)
        reduced = reproducers.reduce(text, path, options.passes, tool, limits)
    except (reproducers.Refusal, ToolError) as error:
        if stop.is_set():
            return INTERRUPTED
        raise Misuse(f"{shown_name(options.file)}: {error}") from None
    finally:
        _overwrite_line("")
    deliver(reduced.text, options.output)
    complain(reduced.summary)
    return INTERRUPTED if stop.is_set() else CLEAN


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = 0
    most = reproducers.MOST_SECONDS_TO_REDUCE
    if not 0 < seconds <= most:
        raise argparse.ArgumentTypeError(f"it must be a number of seconds, above 0 and at most {most}")
    return seconds


def _show_progress(left: int, total: int) -> None:
    _overwrite_line(f"{left:,} of {total:,} lines are left; Ctrl-C keeps these")


def _overwrite_line(words: str) -> None:
    if is_terminal(sys.stderr):
        print(f"\r{words}\x1b[K", end="", file=sys.stderr, flush=True)
