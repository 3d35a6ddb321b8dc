include "amendments.inc"
include "mlir/Dialect/OpenMP/OpenMPOps.td"
