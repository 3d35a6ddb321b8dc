include "amendments.inc"
include "mlir/IR/BuiltinOps.td"
include "dlti_query.inc"

def : AddDlti<"builtin.module">;
def : Respell<["builtin.module"], "attr-dict-with-keyword", "prop-dict attr-dict-with-keyword">;
