"""Complex numbers."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
