include "amendments.inc"
include "mlir/Dialect/Arith/IR/ArithOps.td"
