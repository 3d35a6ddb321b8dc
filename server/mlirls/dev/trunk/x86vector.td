include "amendments.inc"
include "mlir/Dialect/X86Vector/X86Vector.td"
