include "amendments.inc"
include "mlir/Dialect/Math/IR/MathOps.td"
