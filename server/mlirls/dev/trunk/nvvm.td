include "amendments.inc"
include "mlir/Dialect/LLVMIR/NVVMOps.td"
