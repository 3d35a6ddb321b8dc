include "amendments.inc"
include "mlir/Dialect/ArmSME/IR/ArmSMEIntrinsicOps.td"
include "mlir/Dialect/ArmSME/IR/ArmSMEOps.td"
