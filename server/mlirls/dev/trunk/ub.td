include "amendments.inc"
include "mlir/Dialect/UB/IR/UBOps.td"
