"""The `omp` dialect: OpenMP."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("clauses", "loops", "nesting", "older", "targets"))
