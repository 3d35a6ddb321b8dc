include "amendments.inc"
include "mlir/Dialect/SparseTensor/IR/SparseTensorOps.td"

def : Respell<["sparse_tensor.coordinates", "sparse_tensor.positions"], "attr-dict", "`level` `=` $level attr-dict">;
def : Respell<["sparse_tensor.concatenate"], "attr-dict", "`dimension` `=` $dimension attr-dict">;

// No judge has this dialect, so these two only follow the pattern of the others.
def : Respell<["sparse_tensor.foreach"], "attr-dict", "(`order` `=` $order^)? attr-dict">;
def : Respell<["sparse_tensor.sort"], "attr-dict", "`perm_map` `=` $perm_map (`ny` `=` $ny^)? attr-dict">;
