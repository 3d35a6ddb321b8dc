include "transform.inc"
include "mlir/Dialect/Linalg/TransformOps/LinalgMatchOps.td"

def : Options<["match.structured.body"], ["reduction_position", "!passthrough", "!elementwise", "contraction"]>;
def : Options<["match.structured.dim"], ["!parallel", "!reduction"]>;
def : Options<["match.structured.init", "match.structured.input"], ["!permutation", "!projected_permutation"]>;
