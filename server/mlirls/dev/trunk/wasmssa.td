include "amendments.inc"
include "mlir/Dialect/WasmSSA/IR/WasmSSAOps.td"
