"""Loops and memory accesses whose bounds and subscripts are affine."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
