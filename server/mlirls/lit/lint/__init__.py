"""What is wrong with a test's FileCheck lines, found with no program.

An error is something that FileCheck refuses, or that must fail. A warning is a check that silently checks nothing.
Each part keeps its findings with the test's pages, and only puts them together here.
"""

from __future__ import annotations

from dataclasses import replace

from mlirls.analysis.diagnostics import Diagnostic
from mlirls.ir.problems import Code, Severity
from mlirls.lit.calls import FileCheckCall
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
            errors = (*refusals(test, call), *undefined_variables(test, call))
            found += (
                each if _is_sure(each, test, call) else replace(each, severity=Severity.WARNING) for each in errors
            )
            found += unknown_ops(test, call.prefixes, target)
    return list({(each.span, each.code, each.message): each for each in found}.values())


def _is_sure(error: Diagnostic, test: LitTest, call: FileCheckCall) -> bool:
    """Python's `filecheck` is laxer. And a test that splits its input, yet has one chunk, may be a part of one."""
    if call.command.tool == "filecheck":
        return False
    return error.code is not Code.CHECK_PREFIX or "-split-input-file" not in test.text or "// -----" in test.text
