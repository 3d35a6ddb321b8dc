"""Integer and floating-point arithmetic."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
