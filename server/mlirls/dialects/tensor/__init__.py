"""The tensor dialect: making, slicing and reshaping immutable tensors."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
