include "amendments.inc"
include "mlir/Dialect/PDLInterp/IR/PDLInterpOps.td"

def : Respell<["pdl_interp.apply_constraint"], "`)`", "`)` (`is_negated` `=` $isNegated^)?">;
def : Amend<["pdl_interp.func"]> { let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility); }
