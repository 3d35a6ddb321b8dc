"""What takes the place of an op that a version of MLIR lacks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from mlirls.ir.types import Type


class Call(NamedTuple):
    """An op without regions, as far as its successor needs it."""

    operands: Sequence[str]
    operand_types: Sequence[Type]
    result_types: Sequence[Type]
    attributes: str
    """Its braces as they are written, after a space, or nothing."""


Rewrite = Callable[[Call], str | None]
"""Gives the successor's text from its name on, or None where no single op means the same."""


class SuccessorHooks:
    def __init__(self) -> None:
        self.new_names: dict[str, str] = {}
        self.successors: dict[str, Rewrite] = {}

    def moved(self, new_names: Mapping[str, str]) -> None:
        """Ops of this dialect that later versions have under other names, with the same operands and meaning."""
        self.new_names |= new_names

    def successor(self, op: str) -> Callable[[Rewrite], Rewrite]:
        return lambda rewrite: self.successors.setdefault(op, rewrite)
