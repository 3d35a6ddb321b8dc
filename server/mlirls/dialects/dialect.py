"""Where a dialect's folder registers its hooks."""

from __future__ import annotations

from mlirls.verify.hooks import RuleHooks


class Dialect(RuleHooks):
    """A folder's `__init__` makes one, named `dialect`. All its modules are imported when the dialect is first used."""
