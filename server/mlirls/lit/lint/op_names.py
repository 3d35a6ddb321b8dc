"""Warnings: a pattern that names an op that does not exist. As a `-NOT` it always passes, and else it never does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import compress

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.ir.problems import Code, Severity
from mlirls.lit.calls import Prefixes
from mlirls.lit.directives import Kind
from mlirls.lit.model import ByLine, LitTest
from mlirls.support.spelling import did_you_mean, nearest
from mlirls.syntax.target import Target

_PRINTED_BY_OTHERS = ("llvm", "nvvm", "rocdl", "spirv", "omp", "acc", "gpu", "transform", "dlti")
"""Their names are also those of intrinsics, of attributes that no `.td` file declares, or of a project's own ops."""


class OpNames:
    def __init__(self, test: LitTest, prefixes: Prefixes, target: Target) -> None:
        self._test = test
        self._prefixes = prefixes
        self._target = target
        self._findings = ByLine(self._read)

    def diagnostics(self) -> Iterator[Diagnostic]:
        test = self._test
        findings = self._findings.of_all(test.lines)
        if not any(findings) or not all(each.is_opt or each.is_filecheck for each in test.script.commands):
            return
        is_in_use = cache(self._is_in_use)
        for line, found in zip(compress(range(len(findings)), findings), filter(None, findings), strict=True):
            if not is_in_use(test.lines[line][slice(*found.span)], found.meant is None):
                yield found.shifted(test.starts[line])

    def _is_in_use(self, name: str, trusts_checks: bool) -> bool:
        """If the IR has it, or a check that passes, the project has it, whatever we know."""
        text = self._test.text
        for found in re.finditer(re.escape(name), text):
            before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
            if "//" not in before or (trusts_checks and ":" in before and "-NOT" not in before):
                return True
        return False

    def _read(self, line: str) -> Diagnostic | None:
        directive = self._test.reader(self._prefixes)[line]
        span = directive.op_name if directive else None
        if directive is None or span is None:
            return None
        name, catalog = line[slice(*span)], self._target.catalog
        dialect = name.partition(".")[0]
        if catalog.op(name) or dialect not in self._target.first.catalog.dialect_names:
            return None
        # A pattern matches the start of a longer name too.
        known = (*catalog.op_names(dialect), *catalog.type_names(dialect), *catalog.attribute_names(dialect))
        if any(each.startswith(name) for each in known):
            return None
        is_negative = directive.kind is Kind.NOT
        meant = nearest(name, catalog.op_names(dialect), most=2 if is_negative and len(name) > 12 else 1)
        if not meant and (not is_negative or dialect in _PRINTED_BY_OTHERS):
            return None
        outcome = "this check can never fail" if is_negative else "this check cannot pass"
        fixes = (QuickFix(f"Change to '{meant}'", (TextEdit(span, meant),)),) if meant else ()
        message = f"there is no op '{name}', so {outcome}{did_you_mean(meant)}"
        return Diagnostic(span, Code.UNKNOWN_OP_IN_CHECK, message, Severity.WARNING, fixes, meant=meant)
