"""Kernels, their launches, and what runs inside them."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
