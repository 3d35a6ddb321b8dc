"""The first error in an op ends its checks, as in MLIR: one mistake, one squiggle."""

from __future__ import annotations

from mlirls.ir.problems import NAME, Code, Fix, Part, Problem
from mlirls.ir.tree import Signature


class Failure(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


def failure(signature: Signature, code: Code, words: str, at: Part = NAME, *fixes: Fix) -> Failure:
    return Failure(Problem(code, f"'{signature.name}' op {words}", at, fixes=fixes))
