"""Which definition each use of a FileCheck variable means."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlirls.lit.directives import Directive, Kind
from mlirls.lit.patterns import Variable


class Mention(NamedTuple):
    line: int
    """Its index in the test's `lines`."""
    variable: Variable


def in_matching_order(directives: Iterable[Directive | None]) -> Iterator[tuple[int, Directive]]:
    """A `-NOT` is tried only once the match after it is found, and so sees the variables of that match."""
    waiting: list[tuple[int, Directive]] = []
    ready: list[tuple[int, Directive]] = []
    for line, directive in enumerate(directives):
        if directive is None:
            continue
        kind = directive.kind
        if ready and kind is not Kind.DAG:
            yield from ready
            ready = []
        if kind is Kind.NOT:
            waiting.append((line, directive))
            continue
        if waiting:
            ready, waiting = waiting, []
            if kind is Kind.LABEL:
                yield from ready
                ready = []
        yield line, directive
    yield from (*ready, *waiting)


class Scope:
    """The variables that are defined at some point of a call's work. One that `-D` defines has no mention."""

    def __init__(self, predefined: Iterable[str], ends_at_labels: bool) -> None:
        self.defined: dict[str, Mention | None] = {key: None for name in predefined for key in (name, f"#{name}")}
        self._ends_at_labels = ends_at_labels

    def read(
        self, line: int, kind: Kind, variables: Iterable[Variable]
    ) -> Iterator[tuple[Variable, Mention | None, bool]]:
        """Each variable of the next directive, with its definition and whether it has one."""
        if kind is Kind.LABEL and self._ends_at_labels:
            self.defined = {key: each for key, each in self.defined.items() if "$" in key}
        # A `-NOT` that matches fails the test, so nothing later sees what it defines.
        defined = self.defined
        own: dict[str, Mention | None] = {} if kind is Kind.NOT else defined
        for variable in variables:
            key = variable.key
            if variable.is_definition:
                own[key] = Mention(line, variable)
            yield variable, own.get(key) or defined.get(key), key in own or key in defined
