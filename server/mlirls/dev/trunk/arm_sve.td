include "amendments.inc"
include "mlir/Dialect/ArmSVE/IR/ArmSVE.td"
