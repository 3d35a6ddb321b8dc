"""The ops that were renamed."""

from mlirls.dialects.bufferization import dialect

dialect.moved({"bufferization.to_memref": "bufferization.to_buffer"})
