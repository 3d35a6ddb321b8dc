"""The linalg dialect: loop nests described by indexing maps."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("loops", "bodies", "named"))
