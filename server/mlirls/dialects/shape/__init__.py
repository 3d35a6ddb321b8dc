"""The `shape` dialect: computations on shapes."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
