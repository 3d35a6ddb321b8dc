include "amendments.inc"
include "mlir/Dialect/OpenACC/OpenACCOps.td"
