"""Asynchronous copies and matrix products on NVIDIA GPUs."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
