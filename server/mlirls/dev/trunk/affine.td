include "amendments.inc"
include "mlir/Dialect/Affine/IR/AffineOps.td"
