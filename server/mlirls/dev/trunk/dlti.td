include "amendments.inc"
include "mlir/Dialect/DLTI/DLTIAttrs.td"
