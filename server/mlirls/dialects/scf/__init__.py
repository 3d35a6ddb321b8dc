"""Structured control flow."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
