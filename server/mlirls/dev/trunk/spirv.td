include "amendments.inc"
include "mlir/Dialect/SPIRV/IR/SPIRVOps.td"
