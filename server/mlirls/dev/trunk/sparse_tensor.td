include "amendments.inc"
include "mlir/Dialect/SparseTensor/IR/SparseTensorOps.td"
