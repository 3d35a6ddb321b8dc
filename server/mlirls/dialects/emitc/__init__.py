"""The `emitc` dialect: C and C++ source."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("older", "operators"))
