include "amendments.inc"
include "mlir/Dialect/SCF/IR/SCFOps.td"
