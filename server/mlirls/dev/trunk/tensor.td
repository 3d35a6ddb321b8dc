include "amendments.inc"
include "mlir/Dialect/Tensor/IR/TensorOps.td"
