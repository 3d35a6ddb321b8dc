"""Warnings: a pattern that names an op that does not exist. As a `-NOT` it always passes, and else it never does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.ir.problems import Code, Severity
from mlirls.lit.calls import Prefixes
from mlirls.lit.directives import Directive, Kind
from mlirls.lit.model import LitTest
from mlirls.lit.pages import Page
from mlirls.support.spelling import did_you_mean, nearest
from mlirls.syntax.target import Target

_PRINTED_BY_OTHERS = ("llvm", "nvvm", "rocdl", "spirv", "omp", "acc", "gpu", "transform", "dlti")
"""Their names are also those of intrinsics, of attributes that no `.td` file declares, or of a project's own ops."""


def unknown_ops(test: LitTest, prefixes: Prefixes, target: Target) -> Iterator[Diagnostic]:
    findings = test.facts(_of_page, prefixes, target)
    if not any(findings) or not all(each.is_opt or each.is_filecheck for each in test.script.commands):
        return
    is_in_use = cache(partial(_is_in_use, test.text))
    for first, on_page in zip(test.page_starts, findings, strict=False):
        for line, found in on_page:
            if not is_in_use(test.lines[first + line][slice(*found.span)], found.meant is None):
                yield found.shifted(test.starts[first + line])


def _of_page(page: Page, prefixes: Prefixes, target: Target) -> list[tuple[int, Diagnostic]]:
    found = ((line, _of_directive(each, target)) for line, each in enumerate(page.directives(prefixes)) if each)
    return [(line, each) for line, each in found if each]


def _is_in_use(text: str, name: str, trusts_checks: bool) -> bool:
    """If the IR has it, or a check that passes, the project has it, whatever we know."""
    for found in re.finditer(re.escape(name), text):
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if "//" not in before or (trusts_checks and ":" in before and "-NOT" not in before):
            return True
    return False


@lru_cache(maxsize=256)
def _of_directive(directive: Directive, target: Target) -> Diagnostic | None:
    span = directive.op_name
    if span is None:
        return None
    name, catalog = directive.line[slice(*span)], target.catalog
    dialect = name.partition(".")[0]
    if catalog.op(name) or dialect not in target.first.catalog.dialect_names:
        return None
    if (info := catalog.dialect(dialect)) and info.is_partial:
        return None
    # A pattern matches the start of a longer name too.
    known = (*catalog.op_names(dialect), *catalog.type_names(dialect), *catalog.attribute_names(dialect))
    if any(each.startswith(name) for each in known):
        return None
    is_negative = directive.kind is Kind.NOT
    meant = nearest(name, catalog.op_names(dialect), most=2 if is_negative and len(name) > 12 else 1)
    # A project's passes also set attributes with its dialect's prefix, which no `.td` file declares.
    if not meant and (not is_negative or dialect in _PRINTED_BY_OTHERS or target.owns(dialect)):
        return None
    outcome = "this check can never fail" if is_negative else "this check cannot pass"
    fixes = (QuickFix(f"Change to '{meant}'", (TextEdit(span, meant),)),) if meant else ()
    message = f"there is no op '{name}', so {outcome}{did_you_mean(meant)}"
    return Diagnostic(span, Code.UNKNOWN_OP_IN_CHECK, message, Severity.WARNING, fixes, meant=meant)
