"""Where a dialect's folder registers its hooks."""

from __future__ import annotations

from mlirls.dialects.sketching import SketchHooks
from mlirls.dialects.successors import SuccessorHooks
from mlirls.verify.hooks import RuleHooks


class Dialect(RuleHooks, SketchHooks, SuccessorHooks):
    """A folder's `__init__` makes one, named `dialect`. All its modules are imported when the dialect is first used."""

    def __init__(self, rule_order: tuple[str, ...] = ()) -> None:
        """Where several modules have rules for one op or for traits, `rule_order` names them as their rules run."""
        self.rule_order = rule_order
        RuleHooks.__init__(self)
        SketchHooks.__init__(self)
        SuccessorHooks.__init__(self)
