include "amendments.inc"
include "mlir/Dialect/Shape/IR/ShapeOps.td"
