include "amendments.inc"
include "mlir/Dialect/LLVMIR/ROCDLOps.td"
