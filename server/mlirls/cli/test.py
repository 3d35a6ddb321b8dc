"""`mlirls test`."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from mlirls.cli import inputs
from mlirls.cli.outcome import FAULTY, MISUSE, Misuse, complain
from mlirls.cli.terminal import GREEN, RED, harmless, printable, wants_colour
from mlirls.facade import lit_runs
from mlirls.opt.runs.results import CannotRun, Report
from mlirls.opt.runs.runner import DEFAULT_SECONDS
from mlirls.project.lit_trust import Grant
from mlirls.project.settings import MOST_SECONDS, Settings
from mlirls.support.files import FileError, read_text
from mlirls.support.writing import rewrite
from mlirls.text.buffer import TextBuffer

_NOT_RUN = "NOT RUN"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a test, or a folder of tests")
    parser.add_argument("--update", action="store_true", help="write or mend the CHECK lines from the real output")
    parser.add_argument("--line", type=int, metavar="N", help="only the chunk that has this line")
    parser.add_argument("--show-output", action="store_true", help="print what FileCheck was given")
    parser.add_argument("--build", default="", metavar="FOLDER", help="use the llvm-lit and programs of this build")
    parser.add_argument("--opt-path", default="", metavar="PROGRAM", help="your *-opt; others are sought beside it")
    parser.add_argument(
        "--timeout", type=float, default=DEFAULT_SECONDS, metavar="SECONDS", help="for each test (default: %(default)s)"
    )


def run(options: argparse.Namespace) -> int:
    troubles: list[str] = []

    def trouble(message: str) -> None:
        troubles.append(message)
        complain(message)

    settings, found = _settings(options), inputs.Inputs(trouble)
    names, counts, advised = found.files(options.paths), Counter[str](), set[Path]()
    if options.line is not None and len(names) != 1:
        raise Misuse("--line needs exactly one file")
    for name in names:
        try:
            text = read_text(Path(name))
            if name not in options.paths and not lit_runs.is_a_test(text):
                continue
            _advise_of_a_build(Path(name), settings, advised)
            if not options.update:
                counts[_run(name, text, settings, options)] += 1
            elif found.may_rewrite(name):
                counts[_update(name, text, settings, options.line)] += 1
        except (FileError, CannotRun) as error:
            counts[_NOT_RUN] += 1
            trouble(f"{name}: {error}")
    if not counts and not troubles:
        raise Misuse("found no file with a RUN line")
    if counts.total() > 1:
        print(", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    return FAULTY if counts["FAIL"] or counts["XPASS"] else MISUSE * bool(troubles)


def _settings(options: argparse.Namespace) -> Settings:
    if inputs.STANDARD_INPUT in options.paths:
        raise Misuse("a test must be a file")
    if options.update and options.show_output:
        raise Misuse("--show-output does not go with --update")
    if not 0 < options.timeout <= MOST_SECONDS:
        raise Misuse(f"--timeout must be above 0 and at most {MOST_SECONDS}")
    if options.build and not os.path.isdir(options.build):
        raise Misuse(f"{options.build}: no such folder")
    settings = Settings(opt_path=options.opt_path, test_timeout=options.timeout)
    return replace(settings, test_build=os.path.abspath(options.build)) if options.build else settings


def _advise_of_a_build(test: Path, settings: Settings, advised: set[Path]) -> None:
    grant = Grant.needed_for(test)
    if grant.programs and not settings.test_build and grant.root not in advised and not grant.is_given_for(test):
        advised.add(grant.root)
        complain(
            f"the programs in {grant.programs[0]} are not used; to use them, add --build {grant.programs[0].parent}"
        )


def _offset(text: str, line: int | None) -> int | None:
    buffer = TextBuffer(text)
    if line is not None and not 1 <= line <= buffer.line_count:
        raise Misuse(f"--line must be from 1 to {buffer.line_count}")
    return None if line is None else buffer.line_start(line - 1)


def _run(name: str, text: str, settings: Settings, options: argparse.Namespace) -> str:
    offset = _offset(text, options.line)
    chunk = None if offset is None else lit_runs.chunk_at(text, offset)
    runner = lit_runs.runner_for(Path(name), settings)
    report = lit_runs.run_test(runner, text, chunk, wants_output=options.show_output)
    _print(name, report)
    if options.show_output:
        print(*map(printable, report.output.splitlines()), sep="\n")
    return report.verdict.value


def _update(name: str, text: str, settings: Settings, line: int | None) -> str:
    from mlirls.facade.check_updates import update_checks  # slow to import

    update = update_checks(text, lit_runs.runner_for(Path(name), settings), _offset(text, line))
    if update.text != text:
        rewrite(Path(name), text.encode(), update.text.encode())
    for words in (update.summary, *(f"note: {each}" for each in update.notes)):
        print(f"{harmless(name)}: {printable(words)}", flush=True)
    return "FAIL" if not update.passes else "UPDATED" if update.text != text else "UNCHANGED"


def _print(name: str, report: Report) -> None:
    verdict, name = report.verdict.value, harmless(name)
    if wants_colour(sys.stdout):
        verdict = f"\x1b[{RED if report.verdict.is_failure else GREEN}m{verdict}\x1b[0m"
    print(f"{verdict}: {name}")
    for failure in report.failures:
        first, *others = map(printable, failure.message.split("\n"))
        print(f"{name}:{failure.line + 1}: error: {first}", *others, sep="\n    ")
    for note in report.notes:
        print(f"{name}: note: {printable(note)}")
    sys.stdout.flush()
