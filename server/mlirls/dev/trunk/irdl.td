include "amendments.inc"
include "mlir/Dialect/IRDL/IR/IRDLOps.td"
