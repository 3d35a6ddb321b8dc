"""The bufferization dialect: the border between tensors and buffers."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
