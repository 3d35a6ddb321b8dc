include "amendments.inc"
include "mlir/Dialect/ArmNeon/ArmNeon.td"
