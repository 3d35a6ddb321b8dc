include "amendments.inc"
include "mlir/Dialect/SCF/IR/SCFOps.td"

def : Amend<["scf.parallel"]> { let setArguments = (ins UnitAttr:$unsignedCmp); }
