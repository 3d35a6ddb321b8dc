"""The LLVM dialect and its intrinsics."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
CONSTANT_CODE = dialect.code("llvm-constant", needs_nesting=False)
