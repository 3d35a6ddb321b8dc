include "amendments.inc"
include "mlir/Dialect/EmitC/IR/EmitC.td"
