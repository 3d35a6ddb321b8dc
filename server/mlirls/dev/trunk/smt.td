include "amendments.inc"
include "mlir/Dialect/SMT/IR/SMT.td"
