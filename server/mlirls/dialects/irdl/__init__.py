"""The `irdl` dialect: dialect definitions as IR."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
