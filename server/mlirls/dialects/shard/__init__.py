"""Tensors that are spread over a grid of devices."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("grids", "collectives", "mesh"))
