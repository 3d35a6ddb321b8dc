"""Where a dialect's folder registers its hooks."""

from __future__ import annotations

from mlirls.syntax.hooks import SyntaxHooks
from mlirls.verify.hooks import RuleHooks


class Dialect(SyntaxHooks, RuleHooks):
    """A folder's `__init__` makes one, named `dialect`. All its modules are imported when the dialect is first used."""

    def __init__(self) -> None:
        SyntaxHooks.__init__(self)
        RuleHooks.__init__(self)
