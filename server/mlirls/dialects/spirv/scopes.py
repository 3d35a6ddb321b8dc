"""Where an op may stand: in a function, a module or a graph."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.spirv import dialect
from mlirls.ir.problems import Code, Problem
from mlirls.verify.view import Op


def _misplaced(op: Op, trait: str) -> Problem:
    return op.error(f"failed to verify that {op.definition.traits[trait][0]}", code=Code.STRUCTURE)


def _is_inside(op: Op, name: str | None = None, trait: str | None = None) -> bool:
    """Whether such an op is around it, with no symbol table between."""
    for outer in op.ancestors():
        if outer.name == name or (trait and outer.has_trait(trait)):
            return True
        if outer.has_trait("SymbolTable"):
            return False
    return False


@dialect.trait_rule("InFunctionScope")
def stands_in_a_function(op: Op) -> Iterator[Problem]:
    """The op stands in a function."""
    if not _is_inside(op, trait="FunctionOpInterface"):
        yield _misplaced(op, "InFunctionScope")


@dialect.trait_rule("InGraphScope")
def stands_in_a_graph(op: Op) -> Iterator[Problem]:
    """The op stands in a `spirv.ARM.Graph`."""
    if not _is_inside(op, name="spirv.ARM.Graph"):
        yield _misplaced(op, "InGraphScope")


@dialect.trait_rule("InModuleScope")
def stands_in_a_module(op: Op) -> Iterator[Problem]:
    """The op stands directly in a module."""
    if not op.parent.has_trait("SymbolTable"):
        yield _misplaced(op, "InModuleScope")
