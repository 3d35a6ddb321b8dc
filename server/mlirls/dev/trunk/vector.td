include "amendments.inc"
include "mlir/Dialect/Vector/IR/VectorOps.td"
