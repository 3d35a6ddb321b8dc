include "amendments.inc"
include "mlir/Dialect/Tensor/IR/TensorOps.td"

def : Amend<["tensor.expand_shape", "tensor.collapse_shape"]> {
  let setArguments = (ins AnyRankedTensor:$src);
  let setResults = (outs AnyRankedTensor:$result);
}
