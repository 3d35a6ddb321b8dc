include "amendments.inc"
include "mlir/Dialect/ArmSVE/IR/ArmSVE.td"

def FmlaOp : ArmSVE_Op<"fmla", [AllTypesMatch<["src1", "src2"]>, AllTypesMatch<["acc", "dst"]>]> {
  defvar Floats = ScalableVectorOfLengthAndType<[4], [F32]>;
  let arguments = (ins Floats:$acc, Floats:$src1, Floats:$src2, I32:$index);
  let results = (outs Floats:$dst);
  let assemblyFormat = "$acc `,` $src1 `,` $src2 `,` $index attr-dict `:` type($src1) `to` type($dst)";
}

def FmlaIntrOp : ArmSVE_Op<"intr.fmla.lane"> {
  defvar Scalable = Type<And<[AnyScalableVectorOfAnyRank.predicate, HasAnyRankOfPred<[1]>]>,
                         "scalable 1D vector of any non-token type values">;
  let arguments = (ins Scalable, Scalable, Scalable, AnySignlessInteger);
  let results = (outs LLVM_Type:$res);
}
