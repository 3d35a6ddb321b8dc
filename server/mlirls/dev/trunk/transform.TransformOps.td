include "amendments.inc"
include "mlir/Dialect/Transform/IR/TransformOps.td"
