"""What is wrong with a test's FileCheck lines, found with no program.

An error is something that FileCheck refuses, or that must fail. A warning is a check that silently checks nothing.
Each part keeps its findings with the test's pages, and only puts them together here.
"""

from __future__ import annotations

from mlirls.analysis.diagnostics import Diagnostic
from mlirls.lit.lint.ignored import ignored_checks
from mlirls.lit.lint.op_names import unknown_ops
from mlirls.lit.lint.refused import refusals
from mlirls.lit.lint.undefined import undefined_variables
from mlirls.lit.model import LitTest
from mlirls.syntax.target import Target


def lint(test: LitTest, target: Target) -> list[Diagnostic]:
    found = list(ignored_checks(test)) if test.script.runs else []
    for call in test.calls:
        if not call.command.is_negated:
            found += (
                *refusals(test, call),
                *undefined_variables(test, call),
                *unknown_ops(test, call.prefixes, target),
            )
    return list({(each.span, each.code, each.message): each for each in found}.values())
