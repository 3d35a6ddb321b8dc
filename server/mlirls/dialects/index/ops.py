"""The rules of the index dialect."""

from __future__ import annotations

from mlirls.dialects.index import dialect
from mlirls.dialects.shared.casts import cast_rule, crosses_index

dialect.rule("index.casts", "index.castu")(cast_rule(crosses_index, "exactly one must be 'index'"))
