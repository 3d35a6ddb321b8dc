"""The memref dialect: buffers, and views of them."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
