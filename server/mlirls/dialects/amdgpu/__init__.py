"""Buffers, lane exchanges and matrix products on AMD GPUs."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
