include "amendments.inc"
include "mlir/Dialect/MPI/IR/MPIOps.td"
