include "amendments.inc"
include "mlir/Dialect/Async/IR/AsyncOps.td"
