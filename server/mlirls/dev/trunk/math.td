include "amendments.inc"
include "mlir/Dialect/Math/IR/MathOps.td"

def : Amend<["math.fma"]> { let setArguments = (ins OptionalAttr<Arith_RoundingModeAttr>:$roundingmode); }
def : Respell<["math.fma"], "$c", "$c ($roundingmode^)?">;

def : Respell<["math.is*"], "attr-dict", "(`fastmath` `` $fastmath^)? attr-dict">;

def : Amend<["math.sincos"]> {
  let dropTraits = ["SameOperandsAndResultShape", "all of {operand, sin, cos}"];
  let addTraits = [SameOperandsAndResultType];
}
