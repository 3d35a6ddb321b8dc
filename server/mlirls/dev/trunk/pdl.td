include "amendments.inc"
include "mlir/Dialect/PDL/IR/PDLOps.td"

def : Respell<["pdl.apply_native_constraint"], "attr-dict", "(`is_negated` `=` $isNegated^)? attr-dict">;
def : Amend<["pdl.pattern"]> { let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility); }
def : Respell<["pdl.pattern"], "($sym_name^)?", "($sym_visibility^)? ($sym_name^)?">;
