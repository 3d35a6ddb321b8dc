include "amendments.inc"
include "mlir/Dialect/Func/IR/FuncOps.td"
