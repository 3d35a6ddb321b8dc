"""The dialect of NVIDIA's GPU intrinsics."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("conversions", "memory", "older"))
