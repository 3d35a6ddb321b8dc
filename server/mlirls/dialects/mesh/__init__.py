"""The `mesh` dialect, which MLIR 22 renamed to `shard`."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
