include "amendments.inc"
include "mlir/Dialect/AMDGPU/IR/AMDGPU.td"
