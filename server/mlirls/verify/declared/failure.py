"""The first error in an op ends its checks, as in MLIR: one mistake, one squiggle."""

from __future__ import annotations

from mlirls.ir.base import comma
from mlirls.ir.problems import NAME, Code, Fix, Part, Problem
from mlirls.ir.tree import Signature


class Failure(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


def failure(signature: Signature, code: Code, words: str, at: Part = NAME, *fixes: Fix) -> Failure:
    return Failure(Problem(code, f"'{signature.name}' op {words}", at, fixes=fixes))


def cast_incompatible(signature: Signature) -> str:
    """MLIR's words for a cast to one result."""
    operands = comma(f"'{type}'" for type in signature.operand_types)
    noun = "type" if len(signature.operand_types) == 1 else "types"
    return f"operand {noun} {operands} and result type '{signature.result_types[0]}' are cast incompatible"
