include "amendments.inc"
include "mlir/Dialect/Func/IR/FuncOps.td"
include "dlti_query.inc"

def : AddDlti<"func.func">;
def : Respell<["func.call"], "attr-dict", "prop-dict attr-dict">;
def : Respell<["func.call_indirect"], "attr-dict",
              "oilist<`,`>(`arg_attrs` `=` $arg_attrs | `res_attrs` `=` $res_attrs) attr-dict">;
