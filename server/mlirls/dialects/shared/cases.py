"""Errors on the case of an enum attribute."""

from __future__ import annotations

from mlirls.ir.problems import Fix
from mlirls.verify.view import Op


def case_fix(op: Op, attribute: str, wanted: str) -> Fix | None:
    """It is offered wherever the present case is written as a keyword."""
    written = op.enum(attribute)
    return Fix.reword(op.part(attribute), written, wanted) if written else None
