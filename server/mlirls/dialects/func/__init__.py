"""Functions and calls."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
