"""The rules of the index dialect."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.index import dialect
from mlirls.dialects.shared.casts import check_cast, crosses_index
from mlirls.ir.problems import Problem
from mlirls.verify.view import Op


@dialect.rule("index.casts", "index.castu")
def cast_has_one_index_side(op: Op) -> Iterator[Problem]:
    """A cast goes from `index` to an integer, or from an integer to `index`."""
    return check_cast(op, crosses_index, "exactly one must be 'index'")
