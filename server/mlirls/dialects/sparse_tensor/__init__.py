"""The `sparse_tensor` dialect: tensors that store only some of their elements."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
