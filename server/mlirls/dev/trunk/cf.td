include "amendments.inc"
include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.td"

def : Amend<["cf.switch"]> { let setArguments = (ins AnySignlessInteger:$flag); }
