"""Block and scattered memory access, and matrix products, on Intel GPUs."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("blocks", "older", "scattered"))
