include "amendments.inc"
include "mlir/Dialect/PDLInterp/IR/PDLInterpOps.td"
