include "amendments.inc"
include "mlir/Dialect/PDLInterp/IR/PDLInterpOps.td"

def : Respell<["pdl_interp.apply_constraint"], "attr-dict", "(`is_negated` `=` $isNegated^)? attr-dict">;
def : Amend<["pdl_interp.func"]> { let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility); }
