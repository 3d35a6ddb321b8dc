"""The flags that a file is to be run with, and the RUN line that says so."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from pathlib import Path

from mlirls.lit.model import LitTest
from mlirls.opt.pasted import flags_in
from mlirls.reproducers import Refusal
from mlirls.reproducers.definitions import crash_reproducer, split_resources

Flags = tuple[str, ...]
UNREGISTERED = "--allow-unregistered-dialect"
# These would write files, hide the failure, or bury it in output.
_is_in_the_way = re.compile(r"--?(?:debug(?:-only)?|mlir-print-ir-[\w-]++|[\w-]+-reproducer)(?:=|$)").match
_loads_code = re.compile(r"--?load(?:-[\w-]++)?(?:=|$)").match
_is_for_reading = re.compile(r"--?(?:no-implicit-module|irdl-file|load-dialect-plugin)(?:=|$)").match
_keywords = re.compile(
    r"(?:RUN|DEFINE|REQUIRES|XFAIL|UNSUPPORTED)(?=:)|expected(?=-)|(?:^|// )-(?=----)", re.MULTILINE
).sub


def typed_flags(words: str, folder: Path) -> Flags:
    """From a pass pipeline, flags, or a whole RUN line."""
    try:
        return tuple(flag for flag in _joined(flags_in(words, folder)) if not _is_in_the_way(flag))
    except ValueError:
        raise Refusal("a quote in the flags is not closed") from None


def own_flags(text: str, folder: Path) -> list[Flags]:
    """Those of a crash reproducer, or of each `*-opt` that a RUN line gives the file to. A file may name no code."""
    if crash := crash_reproducer(split_resources(text)[1]):
        return [crash.flags]
    commands = (each for each in LitTest(text).script.commands if each.is_opt and each.reads_the_test)
    found = (typed_flags(shlex.join(["-", *(word.text for word in each.arguments)]), folder) for each in commands)
    return list(dict.fromkeys(tuple(filterfalse(_loads_code, flags)) for flags in found)) or [()]


def _joined(words: Iterable[str]) -> list[str]:
    """Each flag with its value. A word by itself would be a second input, or a file of more flags."""
    flags: list[str] = []
    for word in words:
        if word.startswith("-"):
            flags.append(word)
        elif flags and "=" not in flags[-1]:
            flags[-1] += f"={word}"
    return flags


def for_reading(flags: Flags) -> Flags:
    return tuple(filter(_is_for_reading, flags))


def heading(program: str, flags: Sequence[str], notes: Iterable[str]) -> str:
    """A RUN line, and notes below it."""
    name, *words = (_quoted(" ".join(word.splitlines())).replace("%", "%%") for word in (program, *flags))
    return f"// RUN: {' '.join([name, '%s', *words])}\n{commented(notes)}\n"


def _quoted(flag: str) -> str:
    name, equals, value = flag.partition("=")
    return shlex.quote(name) + equals + (value and shlex.quote(value))


def commented(lines: Iterable[str]) -> str:
    """They may quote a file or a program, whose words must not become directives."""
    text = _keywords(r"\g<0> ", "\n".join(lines))
    return "".join(f"// {line}".rstrip() + "\n" for line in text.splitlines())
