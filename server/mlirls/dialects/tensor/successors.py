"""The ops that left the dialect."""

from mlirls.dialects.tensor import dialect

dialect.moved({"tensor.pack": "linalg.pack", "tensor.unpack": "linalg.unpack"})
