"""Fixes that change a number or a truth value, however its attribute is spelt."""

from __future__ import annotations

from mlirls.ir.problems import Fix
from mlirls.verify.view import Op


def number_fix(op: Op, attribute: str, *allowed: int) -> Fix | None:
    """To the nearest of the allowed numbers. Of two as near, it takes the greater."""
    written = op.integer(attribute)
    wanted = min(allowed, key=lambda number: (abs(number - written), -number), default=None)
    return None if wanted is None else Fix.reword(op.part(attribute), str(written), str(wanted))


def turned_off(op: Op, attribute: str) -> Fix:
    """It is offered wherever the attribute is written as `true`."""
    return Fix.reword(op.part(attribute), "true", "false")
