include "amendments.inc"
include "mlir/Dialect/Shape/IR/ShapeOps.td"

def : Respell<["shape.broadcast"], "attr-dict", "(`error` `=` $error^)? attr-dict">;
