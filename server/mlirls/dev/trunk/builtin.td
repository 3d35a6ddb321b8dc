include "amendments.inc"
include "mlir/IR/BuiltinOps.td"
