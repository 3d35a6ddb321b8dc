"""The `spirv` dialect."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("structure", "memory"))
EXECUTION_MODE_CODE = dialect.code("spirv-execution-mode")
