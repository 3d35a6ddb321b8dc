"""Reports where mlirls and mlir-opt disagree on some `.mlir` files: on the verdict, or on the ops that a text holds."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mlirls.analysis.chunk import Chunk
from mlirls.analysis.document import Document
from mlirls.analysis.engine import Engine
from mlirls.dev.compare_trees import TreeComparison
from mlirls.dev.gaps import add_version_option
from mlirls.ir.problems import Severity
from mlirls.opt.tool import Tool, ToolError

GENERIC = "--mlir-print-op-generic"
_CUT = "// =CUT="
_MILESTONE = "next_text"
_TEXTS_AT_ONCE = 100
_SECONDS = 30
_milestone = re.compile(rf"^.*error: custom op '{_MILESTONE}'.*", re.MULTILINE)
_dump = re.compile(r"^// -----// IR Dump Before .*\n", re.MULTILINE)
_error = re.compile(r"^(?:<stdin>:(\d+):)?.*?error: (.*)", re.MULTILINE)


class Answer(NamedTuple):
    """mlir-opt's print of a text. If that is empty, `complaint` says why, unless mlir-opt crashed."""

    printed: str = ""
    complaint: str = ""
    line: int = 1


class Disagreement(NamedTuple):
    line: int
    subject: str
    """An op's name, if one is at fault."""
    message: str


def ask(tool: Tool, texts: Sequence[str], *flags: str) -> list[Answer]:
    """Many texts share a run. After each comes a chunk with a known error, so the log shows how far a crash got.

    If the flags ask for the IR before a pass, that is the print.
    """
    answers: list[Answer] = []
    while batch := texts[len(answers) : len(answers) + _TEXTS_AT_ONCE]:
        joined = "".join(f"\n{text}\n{_CUT}\n{_MILESTONE}\n{_CUT}" for text in batch) + "\n"
        splitting = ("--mlir-disable-threading", f"--split-input-file={_CUT}", f"--output-split-marker={_CUT}")
        outcome = tool.run(joined.encode(errors="replace"), *splitting, *flags, seconds=_SECONDS)
        prints = outcome.output.decode(errors="replace").split(_CUT)[:-1:2]
        logs = _milestone.split(outcome.log)[:-1]
        if outcome.status == 1 and len(prints) == len(logs) == len(batch):
            answers += _answers(batch, prints, logs)
        else:
            passed = len(logs) if len(logs) < len(batch) else 0
            if passed or outcome.status not in (None, 1) or len(batch) == 1:
                answers += [*ask(tool, batch[:passed], *flags), Answer()]
            else:
                answers += (answer for text in batch for answer in ask(tool, [text], *flags))
    return answers


def _answers(texts: Sequence[str], prints: list[str], logs: list[str]) -> Iterator[Answer]:
    before = 1
    for text, printed, log in zip(texts, prints, logs, strict=True):
        lines = text.count("\n") + 1
        if printed.strip():
            _, *dumps = _dump.split(log)
            yield Answer(dumps[0] if dumps else printed)
        elif error := _error.search(log):
            line = int(error[1] or 0) - before
            yield Answer("", error[2], line if 0 < line <= lines else 1)
        else:
            yield Answer("", "an error")
        before += lines + 3


def analysed(engine: Engine, text: str) -> Document:
    document = Document(engine)
    document.update(text)
    return document


def disagreements(engine: Engine, text: str, answer: Answer, is_verified: bool = True) -> Iterator[Disagreement]:
    """`answer` has the generic print of one chunk. If it is not verified, only syntax errors count."""
    document = analysed(engine, text)
    chunk = document.chunks[0]

    def found_at(offset: int, message: str) -> Disagreement:
        node = document.node_at(offset)[1]
        return Disagreement(text.count("\n", 0, offset) + 1, node.signature.name if node else "", message)

    errors = [found for found in document.diagnostics() if found.severity is Severity.ERROR]
    if not is_verified:
        nodes = ((error, document.node_at(error.span.start)[1]) for error in errors)
        errors = [error for error, node in nodes if not node or not node.signature.is_complete]
    if not answer.printed:
        if answer.complaint and not errors and is_verified:
            offset = sum(len(line) + 1 for line in text.split("\n")[: max(0, answer.line - 1)])
            start = len(text) - len(text[offset:].lstrip())
            yield found_at(start, f"missed error: {answer.complaint}")
    elif errors:
        yield from (found_at(error.span.start, f"false error: {error.message}") for error in errors)
    else:
        twin = Chunk(engine, 0, answer.printed)
        for node, message in TreeComparison(engine.language.values).differences(chunk.root, twin.root):
            yield Disagreement(text.count("\n", 0, node.start) + 1, node.signature.name, message)


def compare_text(engine: Engine, tool: Tool, text: str) -> Iterator[Disagreement]:
    chunks = analysed(engine, text).chunks
    for chunk, answer in zip(chunks, ask(tool, [chunk.text for chunk in chunks], GENERIC), strict=True):
        before = text.count("\n", 0, chunk.start)
        yield from (found._replace(line=found.line + before) for found in disagreements(engine, chunk.text, answer))


def mlir_files(paths: Sequence[Path]) -> list[Path]:
    return [file for path in paths for file in (sorted(path.rglob("*.mlir")) if path.is_dir() else [path])]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder to search")
    parser.add_argument("--opt", default="", help="the program to compare with (default: mlir-opt in PATH)")
    add_version_option(parser)
    options = parser.parse_args(arguments)
    engine, count, files = Engine(options.version), 0, mlir_files(options.paths)
    try:
        tool = Tool.find(options.opt)
        for file in files:
            for line, subject, message in compare_text(engine, tool, file.read_text("utf-8", errors="replace")):
                print(f"{file}:{line}: {subject and f'{subject}: '}{message}", flush=True)
                count += 1
    except (ToolError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    print(f"{count} disagreements in {len(files)} files", file=sys.stderr)
    return int(count > 0)


if __name__ == "__main__":
    sys.exit(main())
