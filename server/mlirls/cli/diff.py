"""`mlirls diff`."""

from __future__ import annotations

import argparse
import sys

from mlirls.cli import inputs
from mlirls.cli.outcome import Misuse
from mlirls.cli.terminal import CYAN, GREEN, RED, printable, wants_colour
from mlirls.facade.dumps import difference
from mlirls.support.files import FileError

_COLOURS = {"-": RED, "+": GREEN, "@": CYAN}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="A", help="a file, or - for standard input")
    parser.add_argument("new", metavar="B", help="the file to compare it with")
    parser.add_argument("--locations", action="store_true", help="compare locations too")


def run(options: argparse.Namespace) -> int:
    if options.old == options.new == inputs.STANDARD_INPUT:
        raise Misuse("only one of the files can be standard input")
    titles = printable(inputs.shown_name(options.old)), printable(inputs.shown_name(options.new))
    diff = difference(read(options.old), read(options.new), titles, with_locations=options.locations)
    print_diff(diff)
    return int(bool(diff))


def read(name: str) -> str:
    try:
        return inputs.read(name)
    except FileError as error:
        raise Misuse(f"{inputs.shown_name(name)}: {error}") from None


def print_diff(diff: str) -> None:
    colours = _COLOURS if wants_colour(sys.stdout) else {}
    for line in map(printable, diff.split("\n")[:-1]):
        print(f"\x1b[{colours[line[0]]}m{line}\x1b[0m" if line[:1] in colours else line)
