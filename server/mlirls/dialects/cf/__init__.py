"""Branches between blocks."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
