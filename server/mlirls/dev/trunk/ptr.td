include "amendments.inc"
include "mlir/Dialect/Ptr/IR/PtrOps.td"
