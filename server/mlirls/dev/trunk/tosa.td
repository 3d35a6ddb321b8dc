include "amendments.inc"
include "mlir/Dialect/Tosa/IR/TosaOps.td"
