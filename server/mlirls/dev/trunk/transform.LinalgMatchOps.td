include "amendments.inc"
include "mlir/Dialect/Linalg/TransformOps/LinalgMatchOps.td"
