"""Which directives an editor works with, and which of them is at a place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlirls.ir.problems import Span
from mlirls.lit.calls import Prefixes
from mlirls.lit.model import Check, LitTest
from mlirls.lit.shell import Traced


class Reading(NamedTuple):
    """How one FileCheck call reads the test."""

    prefixes: Prefixes
    definitions: tuple[Traced, ...] = ()
    ends_at_labels: bool = False


def readings(test: LitTest) -> list[Reading]:
    """`CHECK` lines are worked with even before a RUN line reads them."""
    found = [
        Reading(call.prefixes, call.definitions, test.has_switch(call, "enable-var-scope"))
        for call in test.script.calls
    ]
    if not any(Prefixes().checks <= each.prefixes.checks for each in found):
        found.append(Reading(Prefixes()))
    return list(dict.fromkeys(found))


def checks_in(test: LitTest, lines: range) -> Iterator[Check]:
    """`lines` are indices of the test's lines."""
    prefixes = list(dict.fromkeys(each.prefixes for each in readings(test)))
    for index in lines:
        if directive := next(filter(None, (test.directive(each, index) for each in prefixes)), None):
            yield Check(test.starts[index], directive)


def check_at(test: LitTest, offset: int) -> Check | None:
    """From its prefix to the end of its line."""
    index = test.index_at(offset)
    check = None if index is None else next(checks_in(test, range(index, index + 1)), None)
    return check if check and check.span.start <= offset else None


def touches(span: Span, offset: int) -> bool:
    return span.start <= offset <= span.end
