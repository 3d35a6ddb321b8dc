include "amendments.inc"
include "mlir/Dialect/ArmSVE/IR/ArmSVE.td"

def Scalable : Type<And<[IsVectorTypeWithAnyDimScalablePred, HasAnyRankOfPred<[1]>]>,
                    "scalable 1D vector of any non-token type values", "::mlir::VectorType">;
def : Amend<!foreach(name, ["add", "sub", "mul", "[su]div", "fadd", "fsub", "fmul", "fdiv", "[su]dot", "[su]mmla", "usmmla"],
                     "arm_sve.intr." # name)> {
  let arguments = (ins Scalable, Scalable, Scalable);
}
def : Amend<["arm_sve.intr.zip.*"]> { let setArguments = (ins Scalable:$v1, Scalable:$v2); }
def : Amend<["arm_sve.intr.zip.x4"]> { let setArguments = (ins Scalable:$v3, Scalable:$v4); }

def FmlaOp : ArmSVE_Op<"fmla", [AllTypesMatch<["src1", "src2"]>, AllTypesMatch<["acc", "dst"]>]> {
  defvar Floats = ScalableVectorOfLengthAndType<[4], [F32]>;
  let arguments = (ins Floats:$acc, Floats:$src1, Floats:$src2, I32:$index);
  let results = (outs Floats:$dst);
  let assemblyFormat = "$acc `,` $src1 `,` $src2 `,` $index attr-dict `:` type($src1) `to` type($dst)";
}

def FmlaIntrOp : ArmSVE_Op<"intr.fmla.lane"> {
  let arguments = (ins Scalable, Scalable, Scalable, AnySignlessInteger);
  let results = (outs LLVM_Type:$res);
}
