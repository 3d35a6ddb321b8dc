"""The flags for a `*-opt` that a user's words stand for: a pipeline, flags, or a whole RUN line."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from mlirls.lit.script import Script

_run_keyword = re.compile(r"(?m)(?:^|(?<=\\))\s*//\s*RUN:")
_is_a_command = re.compile(r"(?:not\s+)?(?:-|\S*[-_]opt(?:-[0-9.]+|\.exe)?\s+[-%<\w./]*[-%<.])").match
_is_pipeline_flag = re.compile(r"--?pass-pipeline(?:=|$)").match
# These are about the input and the output, which are ours to give and take.
_NOT_OF_PASSES = ("o", "split-input-file", "verify-diagnostics", "emit-bytecode", "output-split-marker")
_is_left_out = re.compile(rf"--?(?:{'|'.join(_NOT_OF_PASSES)}|allow-unregistered-dialect)(?:=|$)").match
_runs_other_code = re.compile(r"--?load-|@").match
_is_the_input = re.compile(r"%s|-|<.*|[^=]*\.mlir").fullmatch
_ends_the_command = re.compile(r"\||&&|;|[12&]?>").match


def flags_in(pasted: str, folder: Path | None = None) -> list[str]:
    """`folder` is what `%S` means. Raises `ValueError` for an open quote."""
    text = re.sub(r"\\\s", " ", _run_keyword.sub(" ", pasted)).strip()
    if not _is_a_command(text):
        return [_pipeline_flag(text)]
    words = list(_balanced(shlex.split(text)))
    first = next((at for at, word in enumerate(words) if word.startswith("-")), len(words))
    flags = _of_passes(words[first:])
    return [re.sub(r"%[Sp]\b", lambda _: str(folder), each) for each in flags] if folder else list(flags)


def flags_on_run_lines(script: Script) -> list[str]:
    """Those of each `*-opt` that has any, as they would be pasted. A file may not offer a plugin."""
    commands = (
        [word.text for word in each.arguments if not _runs_other_code(word.text)]
        for each in script.commands
        if each.is_opt
    )
    return [each for each in dict.fromkeys(shlex.join(_of_passes(words)) for words in commands) if each]


def _of_passes(given: Iterable[str]) -> Iterator[str]:
    words = iter(given)
    for word in words:
        if _ends_the_command(word):
            return
        if word in ("-o", "--o"):
            next(words, None)
        elif flag := _is_pipeline_flag(word):
            yield _pipeline_flag(word[flag.end() :] or next(words, ""))
        elif not (_is_left_out(word) or _is_the_input(word)):
            yield word


def _pipeline_flag(pipeline: str) -> str:
    pipeline = pipeline.strip()
    is_anchored = pipeline.startswith(("builtin.module(", "any("))
    return f"--pass-pipeline={pipeline if is_anchored else f'builtin.module({pipeline})'}"


def _balanced(words: Iterable[str]) -> Iterator[str]:
    """A pipeline is often pasted without its quotes."""
    pending = ""
    for word in words:
        pending = f"{pending} {word}" if pending else word
        if pending.count("(") <= pending.count(")") and pending.count("{") <= pending.count("}"):
            yield pending
            pending = ""
    if pending:
        yield pending
