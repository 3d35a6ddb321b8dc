include "amendments.inc"
include "mlir/Dialect/Shard/IR/ShardOps.td"

defvar Data = AnyTypeOf<[AnyMemRef, AnyRankedTensor]>;
def : Amend<["shard.all_gather", "shard.reduce_scatter"]> {
  let setArguments = (ins Data:$input);
  let setResults = (outs Data:$result);
}
def : Amend<["shard.reduce_scatter", "shard.scatter"]> {
  let setArguments = (ins IndexAttr:$scatter_dim);
  let dropParts = ["scatter_axis"];
}
def : Respell<["shard.reduce_scatter", "shard.scatter"], "scatter_axis", "scatter_dim">;
