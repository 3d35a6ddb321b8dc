"""The LLVM dialect and its intrinsics."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
