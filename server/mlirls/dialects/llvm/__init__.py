"""The LLVM dialect and its intrinsics."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("globals", "addresses", "memory", "pointer_widths"))
CONSTANT_CODE = dialect.code("llvm-constant", needs_nesting=False)
