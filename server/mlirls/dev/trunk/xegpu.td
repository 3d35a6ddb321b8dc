include "amendments.inc"
include "mlir/Dialect/XeGPU/IR/XeGPU.td"
