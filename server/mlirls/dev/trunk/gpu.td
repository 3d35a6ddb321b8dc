include "amendments.inc"
include "mlir/Dialect/GPU/IR/GPUOps.td"
