include "amendments.inc"
include "mlir/Dialect/Bufferization/IR/BufferizationOps.td"
