"""The rules of the index dialect."""

from __future__ import annotations

from mlirls.dialects.index import dialect
from mlirls.dialects.shared.casts import cast_rule
from mlirls.ir.types import INDEX, Type


def _crosses_index(source: Type, target: Type) -> bool:
    return (source is INDEX) != (target is INDEX)


dialect.rule("index.casts", "index.castu")(cast_rule(_crosses_index, "exactly one must be 'index'"))
