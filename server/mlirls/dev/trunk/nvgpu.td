include "nvvm_attributes.inc"
include "mlir/Dialect/NVGPU/IR/NVGPUOps.td"

def : BracketCase<["#nvgpu.*"]>;

class Before<list<string> targets, string clauses> : Respell<targets, "attr-dict", clauses # " attr-dict">;
def : Before<["nvgpu.device_async_copy"], "(`bypassL1` $bypassL1^)?">;
def : Before<["nvgpu.device_async_wait"], "(`numGroups` `=` $numGroups^)?">;
def : Before<["nvgpu.ldmatrix"], "`numTiles` `=` $numTiles `transpose` `=` $transpose">;
def : Before<["nvgpu.mma.sync", "nvgpu.mma.sp.sync"], "`mmaShape` `=` $mmaShape">;
def : Before<["nvgpu.mma.sp.sync"], "(`sparsitySelector` `=` $sparsitySelector^)?">;
def : Before<["nvgpu.mma.sync", "nvgpu.mma.sp.sync"], "(`tf32Enabled` $tf32Enabled^)?">;
def : Before<["nvgpu.warpgroup.mma"], "(`waitGroup` `=` $waitGroup^)? (`transposeA` $transposeA^)? (`transposeB` $transposeB^)?">;

def : Amend<["nvgpu.rcp"]> {
  let setArguments = (ins Rounding<"NONE">:$rounding, Off:$approx, Off:$ftz);
  let assemblyFormat = "$in prop-dict attr-dict `:` type($out)";
}

class FloatCast<string name, dag more, string operand = ""> : NVGPU_Op<name> {
  defvar Floats = AnyTypeOf<[AnyFloat, VectorOfAnyRankOf<[AnyFloat]>]>;
  let arguments = !con((ins Floats:$in, Rounding<"RN">:$rnd), more);
  let results = (outs Floats:$out);
  let assemblyFormat = "$in " # operand # " prop-dict attr-dict `:` type($in) `to` type($out)";
  let hasVerifier = 1;
}
def ExtfOp : FloatCast<"extf", (ins Off:$relu)>;
def TruncfOp : FloatCast<"truncf", (ins Saturation<"SATFINITE", NoneOrFinite>:$sat, Off:$relu, Optional<I32>:$random_bits),
                         "(`,` $random_bits^)?">;
