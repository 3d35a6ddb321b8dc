include "amendments.inc"
include "mlir/Dialect/MLProgram/IR/MLProgramOps.td"
