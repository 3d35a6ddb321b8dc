"""Where a dialect's folder registers its hooks."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from mlirls.catalog.predicates.evaluation import Function
from mlirls.dialects.sketching import SketchHooks
from mlirls.dialects.successors import SuccessorHooks
from mlirls.verify.hooks import RuleHooks

F = TypeVar("F", bound=Function)


class Dialect(RuleHooks, SketchHooks, SuccessorHooks):
    """A folder's `__init__` makes one, named `dialect`. All its modules are imported when the dialect is first used."""

    def __init__(self, rule_order: tuple[str, ...] = ()) -> None:
        """Where several modules have rules for one op or for traits, `rule_order` names them as their rules run."""
        self.rule_order = rule_order
        self.predicates: dict[str, Function] = {}
        RuleHooks.__init__(self)
        SketchHooks.__init__(self)
        SuccessorHooks.__init__(self)

    def predicate(self, name: str) -> Callable[[F], F]:
        """A function that catalogues call by this name, which starts with the dialect's unless it is shared."""

        def register(function: F) -> F:
            self.predicates[name] = function
            return function

        return register
