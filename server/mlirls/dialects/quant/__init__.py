"""The `quant` dialect: quantized types and their casts."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
