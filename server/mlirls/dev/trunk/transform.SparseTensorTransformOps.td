include "amendments.inc"
include "mlir/Dialect/SparseTensor/TransformOps/SparseTensorTransformOps.td"
