"""The `spirv` dialect."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
