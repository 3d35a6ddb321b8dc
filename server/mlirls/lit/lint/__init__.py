"""What is wrong with a test's FileCheck lines, found with no program.

An error is something that FileCheck refuses, or that must fail. A warning is a check that silently checks nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import Any, TypeVar

from mlirls.analysis.diagnostics import Diagnostic
from mlirls.lit.lint.ignored import IgnoredChecks
from mlirls.lit.lint.op_names import OpNames
from mlirls.lit.lint.refused import Refusals, of_flags
from mlirls.lit.model import LitTest
from mlirls.syntax.target import Target

T = TypeVar("T")


class Linter:
    """It keeps its findings by line from one version of a test to the next."""

    def __init__(self, test: LitTest, target: Target) -> None:
        self._test = test
        self._target = target
        self._parts: dict[Hashable, Any] = {}

    def diagnostics(self) -> list[Diagnostic]:
        test, old, kept = self._test, self._parts, dict[Hashable, Any]()

        def part(make: Callable[..., T], *key: Hashable) -> T:
            found: T = kept.get((make, key)) or old.get((make, key)) or make(test, *key)
            kept[make, key] = found
            return found

        found: list[Diagnostic] = []
        if test.script.runs:
            readings = frozenset(call.prefixes for call in test.script.calls)
            found += part(IgnoredChecks, readings).diagnostics()
        for call in test.calls:
            if call.command.is_negated:
                continue
            names = frozenset(each.text for each in call.definitions)
            refusals = part(Refusals, call.prefixes, names, test.has_switch(call, "enable-var-scope"))
            found += refusals.diagnostics(call)
            found += of_flags(test, call, refusals.prefixes_in_use)
            found += part(OpNames, call.prefixes, self._target).diagnostics()
        self._parts = kept
        distinct = {(each.span, each.code, each.message): each for each in found}
        return sorted(distinct.values(), key=attrgetter("span"))
