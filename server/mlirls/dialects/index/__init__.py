"""Arithmetic on indices."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
