include "amendments.inc"
include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.td"
