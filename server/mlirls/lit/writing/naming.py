"""Names for the variables that capture values, blocks and aliases."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from itertools import count
from typing import NamedTuple

from mlirls.lit.writing.printed import Line, Mention

_is_numbered = re.compile(r"(?:arg)?[0-9]+").fullmatch
_starts_a_range = re.compile(r" = \S+ to |(?:, %\w+)*\) (?:in \(|= \([^)]*\) to )").match


class Binding(NamedTuple):
    name: str
    has_the_sigil: bool = False


class Names:
    """The variables that hold at one point of a test."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.bound: dict[Hashable, Binding] = {}
        self.wished: dict[Hashable, Binding] = {}
        """The names that later directives know some things by."""
        self._taken = set(taken)
        self._reserved = frozenset(self._taken)

    def pass_a_label(self) -> None:
        """As `--enable-var-scope` has it, so that the checks pass with and without."""
        self.bound = {subject: each for subject, each in self.bound.items() if each.name.startswith("$")}
        self._taken = {name for name in self._taken if name.startswith("$")} | self._reserved

    def define(self, subject: Hashable, stem: str, outlives_labels: bool) -> Binding:
        if (binding := self.wished.pop(subject, None)) is None:
            stem = "$" * outlives_labels + stem
            names = (f"{stem}_{number}" if number else stem for number in count())
            binding = Binding(next(name for name in names if name not in self._taken))
        self._taken.add(binding.name)
        self.bound[subject] = binding
        return binding


def stem_of(name: str) -> str:
    stem = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_").upper()
    return stem if stem[:1].isalpha() else f"VAL{stem}"


def stem_of_op(op: str) -> str:
    return stem_of(op.rpartition(".")[2])


def stem_for(line: Line, mention: Mention, maker: str | None, arguments: list[str]) -> str:
    """`maker` is the op of a result. `arguments` are the input's names for those of a function."""
    name = line.text[mention.start + 1 : mention.end]
    if line.head and len(values := [each for each in line.mentions if line.text[each.start] == "%"]) == len(arguments):
        if mention in values and not _is_numbered(written := arguments[values.index(mention)]):
            return stem_of(written)
    if not _is_numbered(name) or line.head:
        return stem_of(name)
    if maker:
        return stem_of_op(maker)
    if line.text.startswith("^"):
        return "BLOCK_ARG"
    if _starts_a_range(line.text, mention.end):
        return "IV"
    return "ITER" if line.text.startswith(" = %", mention.end) else stem_of(name)
