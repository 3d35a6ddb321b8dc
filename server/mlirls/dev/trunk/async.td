include "amendments.inc"
include "mlir/Dialect/Async/IR/AsyncOps.td"

// No judge has this dialect, so these only follow the pattern of other dialects.
def : Respell<["async.call"], "attr-dict",
  "(`arg_attrs` `=` $arg_attrs^)? (`,` `res_attrs` `=` $res_attrs^)? attr-dict">;
def : Respell<["async.runtime.add_ref", "async.runtime.drop_ref"], "attr-dict", "`count` `=` $count attr-dict">;
