"""The `polynomial` dialect, which MLIR had until 20."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
