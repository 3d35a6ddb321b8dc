include "amendments.inc"
include "mlir/Dialect/PDL/IR/PDLOps.td"
