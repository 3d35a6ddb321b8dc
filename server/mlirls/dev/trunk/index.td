include "amendments.inc"
include "mlir/Dialect/Index/IR/IndexOps.td"
