include "amendments.inc"
include "mlir/Dialect/Quant/IR/QuantOps.td"
