"""One call of FileCheck on a RUN line, and what its flags ask for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from mlirls.lit.shell import Command, Traced

DEFAULT_PREFIX = "CHECK"
_DEFAULT_COMMENTS = ("COM", "RUN")
_TAKES_A_VALUE = frozenset(
    {"D", "check-prefix", "check-prefixes", "comment-prefixes", "implicit-check-not", "input-file"}
    | {"dump-input", "dump-input-context", "dump-input-filter"}
)
_option = re.compile(r"--?(D(?=.)|[\w-]+)(=?)").match
_defined_name = re.compile(r"(?:#(?:%[^,]*,)?\s*)?(\$?\w+)").match
_is_substituted = re.compile(r"[%$`]").search


class Prefixes(NamedTuple):
    """All that decides which lines are directives."""

    checks: frozenset[str] = frozenset({DEFAULT_PREFIX})
    comments: frozenset[str] = frozenset(_DEFAULT_COMMENTS)


@dataclass(frozen=True, slots=True)
class FileCheckCall:
    command: Command
    check_file: str
    """As written; `%s` is the test itself."""
    prefixes: Prefixes
    named_prefixes: tuple[Traced, ...]
    """Those that its flags name, with their places."""
    definitions: tuple[Traced, ...]
    """The names that `-D` defines."""
    switches: frozenset[str]
    """The flags that are on, without their dashes, such as `enable-var-scope`."""
    is_understood: bool
    """It is not if the project's lit configuration may add prefixes or variables, through a substitution."""

    @property
    def reads_the_test(self) -> bool:
        return self.check_file == "%s"


def call_of(command: Command) -> FileCheckCall:
    values: dict[str, list[Traced]] = {name: [] for name in _TAKES_A_VALUE}
    switches: set[str] = set()
    files: list[str] = []
    words = iter(command.arguments)
    for word in words:
        option = _option(word.text)
        if option is None:
            files.append(word.text)
        elif option[1] not in _TAKES_A_VALUE:
            if word.text[option.end() :].lower() not in ("0", "false"):
                switches.add(option[1])
        elif option[2] or option.end() < len(word.text):
            values[option[1]].append(word.traced.part(option.end()))
        elif following := next(words, None):
            values[option[1]].append(following.traced)
    listed = _items([*values["check-prefix"], *values["check-prefixes"]])  # trunk takes a list for both
    named = sorted(
        (each for each in listed if each.text and not _is_substituted(each.text)), key=lambda each: each.span
    )
    comments = [each.text for each in _items(values["comment-prefixes"])]
    names = [each.part(*found.span(1)) for each in values["D"] if (found := _defined_name(each.text))]
    is_wrapped = command.program.text.startswith("%") or any("FILECHECK_OPTS" in each.text for each in command.wrappers)
    return FileCheckCall(
        command,
        "%s" if "%s" in files else next(iter(files), ""),
        Prefixes(
            frozenset([each.text for each in named] if listed else [DEFAULT_PREFIX]),
            frozenset(comments or _DEFAULT_COMMENTS),
        ),
        tuple(named),
        tuple(names),
        frozenset(switches),
        len(files) == 1 and len(named) == len(listed) and len(names) == len(values["D"]) and not is_wrapped,
    )


def _items(lists: list[Traced]) -> list[Traced]:
    return [each.part(*item.span()) for each in lists for item in re.finditer(r"[^,]+", each.text)]
