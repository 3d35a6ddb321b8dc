"""Asynchronous execution."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
