include "amendments.inc"
include "mlir/Dialect/Bufferization/IR/BufferizationOps.td"

def : Amend<["bufferization.alloc_tensor"]> {
  let setArguments = (ins Optional<Bufferization_TensorLikeTypeInterface>:$copy);
  let setResults = (outs Bufferization_TensorLikeTypeInterface:$result);
}
def : Amend<["bufferization.to_tensor", "bufferization.to_buffer"]> {
  let dropTraits = ["SameOperandsAndResultShape", "SameOperandsAndResultElementType"];
}
