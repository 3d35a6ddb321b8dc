include "amendments.inc"
include "mlir/Dialect/Index/IR/IndexOps.td"

def : Amend<["#index.cmp_predicate"]> { let assemblyFormat = "`<` $value `>`"; }
def : Respell<["index.cmp"], "`` $pred", "enum($pred)">;
