"""`mlirls reproduce`."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from mlirls.cli.inputs import shown_name
from mlirls.cli.outcome import CLEAN, FAULTY, Misuse
from mlirls.cli.passes import log_texts
from mlirls.cli.terminal import harmless, is_terminal
from mlirls.facade import reproducers
from mlirls.opt.tool import Tool, ToolError
from mlirls.support.files import FileError
from mlirls.support.writing import write_whole


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a log or a folder of dumps, a crash reproducer, or - for standard input",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--pass", dest="number", type=int, metavar="N", help="as 'mlirls passes' counts (default: the one that failed)")
    add("--line", type=int, metavar="N", help="the pass that comes after the dump on this line")
    add("--run", action="store_true", help="run the pipeline of a crash reproducer, which is otherwise only shown")
    add_shared_options(parser)


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help="where to write the result (default: standard output)")
    add("--opt-path", metavar="PROGRAM", default="", help="your *-opt (default: mlir-opt)")
    add("--opt-arg", metavar="ARG", action="append", default=[], help="for that program, as --opt-arg=--flag")


def run(options: argparse.Namespace) -> int:
    text, has_failed = "\n".join(log_texts(options.file).values()), False
    try:
        if options.run:
            result, has_failed = reproducers.run_crash_reproducer(text, find_tool(options))
        elif reproducers.is_crash_reproducer(text) and not reproducers.is_log(text):
            result = reproducers.pipeline_of(text)
        else:
            result = _extracted(text, options)
    except (reproducers.Refusal, ToolError) as error:
        raise Misuse(f"{shown_name(options.file)}: {error}") from None
    deliver(result, options.output)
    return FAULTY if has_failed else CLEAN


def _extracted(log: str, options: argparse.Namespace) -> str:
    extractor = reproducers.extractor(log, options.opt_path, tuple(options.opt_arg))
    if options.number is not None:
        return extractor.of_number(options.number)
    if options.line is not None:
        if not 0 < options.line <= log.count("\n") + 1:
            raise reproducers.Refusal(f"there is no line {options.line}")
        from_the_line_on = log.split("\n", options.line - 1)[-1]
        return extractor.at(len(log) - len(from_the_line_on.partition("\n")[2]) - 1)
    if (result := extractor.of_the_failure()) is None:
        raise reproducers.Refusal("no pass is shown to have failed; choose one with --pass or --line")
    return result


def find_tool(options: argparse.Namespace) -> Tool:
    try:
        return replace(Tool.find(options.opt_path, tuple(options.opt_arg)), input_name=shown_name(options.file))
    except ToolError as error:
        raise Misuse(f"{error}; name one with --opt-path") from None


def deliver(text: str, output: str | None) -> None:
    if output in (None, "-"):
        sys.stdout.write("\n".join(map(harmless, text.split("\n"))) if is_terminal(sys.stdout) else text)
        return
    try:
        write_whole(Path(str(output)), text.encode(errors="replace"))
    except FileError as error:
        raise Misuse(f"{output}: {error}") from None
