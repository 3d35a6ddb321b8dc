include "amendments.inc"
include "mlir/Dialect/LLVMIR/XeVMOps.td"
