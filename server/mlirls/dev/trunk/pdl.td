include "amendments.inc"
include "mlir/Dialect/PDL/IR/PDLOps.td"

def : Respell<["pdl.apply_native_constraint"], "`)`", "`)` (`is_negated` `=` $isNegated^)?">;
def : Amend<["pdl.pattern"]> { let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility); }
def : Respell<["pdl.pattern"], "($sym_name^)?", "($sym_visibility^)? ($sym_name^)?">;
