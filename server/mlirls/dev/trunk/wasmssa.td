include "amendments.inc"
include "mlir/Dialect/WasmSSA/IR/WasmSSAOps.td"

// No judge has this dialect, so these only follow the pattern of other dialects.
def : Respell<["wasmssa.import_func", "wasmssa.import_table"], "attr-dict", "`type` `=` $type attr-dict">;
def : Respell<["wasmssa.import_mem"], "attr-dict", "`limits` `=` $limits attr-dict">;
