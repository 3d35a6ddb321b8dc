"""What several dialects have in common: directives, the rules of interfaces, and helpers."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("functions", "atomics", "branches", "index_lists", "casts", "destinations"))
