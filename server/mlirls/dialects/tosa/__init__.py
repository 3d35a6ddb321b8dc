"""The `tosa` dialect: the Tensor Operator Set Architecture."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("scaled_type", "arithmetic", "layout", "windows", "older", "shapes"))
