"""Modules, and the cast that conversions leave behind."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
