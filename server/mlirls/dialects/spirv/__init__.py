"""The `spirv` dialect."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
EXECUTION_MODE_CODE = dialect.code("spirv-execution-mode")
