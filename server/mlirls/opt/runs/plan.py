"""Which RUN lines apply on this machine, and whether they are plain enough to run with no shell."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

from mlirls.lit.script import Run, Script
from mlirls.lit.shell import Command, Redirection
from mlirls.opt.runs.results import CannotRun

_is_plain_program = re.compile(r"(?:[\w.-]+[-_](?:opt|translate)|FileCheck|split-file)(?:-[0-9.]+)?").fullmatch
_substitution = re.compile(
    r"%(?:%|/?[sSptT](?![A-Za-z])|basename_t|\{pathsep\}|(?P<unknown>\{[^}]*\}?|[A-Za-z_][\w-]*))"
)
_SYSTEMS = {"system-linux": "linux", "system-darwin": "darwin", "system-windows": "win32"}
_ADVICE = "that needs the llvm-lit of the project's build"
NULL_DEVICE = "/dev/null"
JOINS = (Redirection("2>&", "1"), Redirection(">&", "2"), Redirection("1>&", "2"))
_OPERATORS = ("<", ">", ">>", "1>", "1>>", "2>", "2>>", "&>", "&>>")


def holds(feature: str) -> bool | None:
    """`None` for what only the project's lit configuration knows."""
    name = feature.lstrip("! ")
    known = {"true": True, "*": True, "false": False} | {each: sys.platform == _SYSTEMS[each] for each in _SYSTEMS}
    return known[name] != (feature.count("!") % 2 == 1) if name in known else None


def runs_to_make(script: Script) -> list[Run]:
    """Raises `CannotRun` unless all of them can be."""
    runs = [run for run in script.runs if all(holds(name) in (wanted, None) for name, wanted in run.features)]
    if not runs:
        raise CannotRun("the file has no RUN line")
    for run in runs:
        if not run.is_complete:
            raise CannotRun("a RUN line ends in a backslash, or is too long")
        if why := _why_not(run):
            raise CannotRun(f"a RUN line {why}; {_ADVICE}")
    return runs


def _why_not(run: Run) -> str | None:
    if unknown := [name for name, _ in run.features if holds(name) is None]:
        return f"depends on the feature '{unknown[0]}'"
    if joints := [each.then for each in run.pipelines if each.then not in ("", "&&")]:
        return f"has '{joints[0]}'"
    if run.text.endswith(("|", "<", ">", "&")):
        return f"ends in '{run.text[-1]}'"
    return next(filter(None, map(_why_not_plain, run.commands)), None)


def _why_not_plain(command: Command) -> str | None:
    if wrappers := [each.text for each in command.wrappers if each.text not in ("not", "--crash")]:
        return f"has '{wrappers[0]}'"
    if not _is_plain_program(command.program.text):
        return f"runs '{command.program.text}', which is no *-opt, *-translate, not, split-file or FileCheck"
    for word in command.arguments:
        if word.needs_a_shell:
            return f"has '{word.text}', which a shell would expand"
        # In a flag of FileCheck, a `%` most often starts the name of a value.
        if not (command.is_filecheck and word.text.startswith("-")):
            if name := next((each[0] for each in _substitution.finditer(word.text) if each["unknown"]), None):
                return f"has the project's own substitution '{name}'"
    for each in command.redirections:
        is_temporary = each.target.startswith(("%t", "%T")) and ".." not in each.target
        is_allowed = each.operator == "<" or is_temporary or each.target == NULL_DEVICE
        if each not in JOINS and not (each.operator in _OPERATORS and is_allowed):
            return f"has the redirection '{each.operator}{each.target}'"
    return None


def substituted(word: str, source: Path, folder: Path, scratch: Path) -> str:
    """`source` has the text, and `folder` what the test refers to."""
    temporary = scratch / f"{source.name}.tmp"
    paths = {"s": source, "S": folder, "p": folder, "t": temporary, "T": scratch}
    values = {"%%": "%", "%basename_t": source.name, "%{pathsep}": os.pathsep}
    values |= {f"%{name}": str(paths[name]) for name in paths} | {f"%/{name}": paths[name].as_posix() for name in paths}
    return _substitution.sub(lambda found: values.get(found[0], found[0]), word)
