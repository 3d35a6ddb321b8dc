include "amendments.inc"
include "mlir/Dialect/MemRef/IR/MemRefOps.td"
