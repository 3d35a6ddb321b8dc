include "amendments.inc"
include "mlir/Dialect/NVGPU/IR/NVGPUOps.td"
