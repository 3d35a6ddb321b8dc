"""`mlirls format`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from mlirls.cli.inputs import STANDARD_INPUT, Inputs, shown_name
from mlirls.cli.outcome import MISUSE, complain
from mlirls.cli.terminal import harmless
from mlirls.facade import Analysis
from mlirls.support.files import FileError, decode, read_bytes, reason
from mlirls.support.writing import rewrite


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input")
    parser.add_argument("--check", action="store_true", help="change nothing; list the files that would change")


def run(options: argparse.Namespace) -> int:
    troubles: list[str] = []

    def trouble(message: str) -> None:
        troubles.append(message)
        complain(message)

    inputs, would_change = Inputs(trouble), False
    for name in inputs.files(options.paths):
        if not inputs.may_rewrite(name):
            continue
        try:
            old = sys.stdin.buffer.read() if name == STANDARD_INPUT else read_bytes(Path(name))
            decode(old)  # for its message on a file that is no UTF-8 text
            analysis = Analysis(old.decode(), inputs.project_of(name).setup())
            analysis.update()
            if analysis.failure:
                raise FileError(f"not formatted, because of an internal error ({analysis.failure})")
            new = analysis.formatted().encode()
            analysis.close()
            if options.check:
                would_change |= new != old
                sys.stdout.write(f"{harmless(shown_name(name))}\n" * (new != old))
            elif name == STANDARD_INPUT:
                sys.stdout.buffer.write(new)
            elif new != old:
                rewrite(Path(name), old, new)
        except FileError as error:
            trouble(f"{shown_name(name)}: {error}")
        except BrokenPipeError:
            raise
        except OSError as error:
            trouble(f"{shown_name(name)}: {reason(error)}")
    return MISUSE if troubles else int(would_change)
