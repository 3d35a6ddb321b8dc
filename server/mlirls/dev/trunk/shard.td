include "amendments.inc"
include "mlir/Dialect/Shard/IR/ShardOps.td"
