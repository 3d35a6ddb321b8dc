"""The `wasmssa` dialect: WebAssembly in SSA form."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
