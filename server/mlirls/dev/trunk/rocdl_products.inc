// The matrix and dot products of rocdl.

include "rocdl_attributes.inc"

class Of<Type element, int length> { Type type = !if(!eq(length, 1), element, ROCDL_ConcreteVector<element, length>); }
defvar ABC = "$a `,` $b `,` $c";
defvar Signature = " attr-dict `:` functional-type(operands, $res)";

class Flags<list<string> names> {
  dag all = !dag(ins, !listsplat(DefaultValuedAttr<I1Attr, "0">, !size(names)), names);
  string format = !if(!empty(names), "", " prop-dict");
}

// mfma, by the types of A and B, and then of C

class Dense<list<string> names, Type element, int length, Type total, int count, Attr last = LanePermutationAttr>
    : Amend<!foreach(name, names, "rocdl.mfma." # name)> {
  let arguments = (ins Of<element, length>.type:$a, Of<element, length>.type:$b, Of<total, count>.type:$c,
                       I32Attr:$cbsz, I32Attr:$abid, last:$blgp);
  let results = (outs Of<total, count>.type:$res);
  let assemblyFormat = !strconcat(ABC, " `,` $cbsz `,` $abid `,` enum($blgp)", Signature);
}

def : Dense<["f32.4x4x1f32", "f32.16x16x4f32"], F32, 1, F32, 4>;
def : Dense<["f32.16x16x1f32", "f32.32x32x2f32"], F32, 1, F32, 16>;
def : Dense<["f32.32x32x1f32"], F32, 1, F32, 32>;
def : Dense<["f32.16x16x8.xf32"], F32, 2, F32, 4>;
def : Dense<["f32.32x32x4.xf32"], F32, 2, F32, 16>;
def : Dense<["f32.4x4x2bf16", "f32.16x16x8bf16"], I16, 2, F32, 4>;
def : Dense<["f32.16x16x2bf16", "f32.32x32x4bf16"], I16, 2, F32, 16>;
def : Dense<["f32.32x32x2bf16"], I16, 2, F32, 32>;
def : Dense<["f32.4x4x4bf16.1k", "f32.16x16x16bf16.1k"], I16, 4, F32, 4>;
def : Dense<["f32.16x16x4bf16.1k", "f32.32x32x8bf16.1k"], I16, 4, F32, 16>;
def : Dense<["f32.32x32x4bf16.1k"], I16, 4, F32, 32>;
def : Dense<["f32.16x16x32.bf16"], BF16, 8, F32, 4>;
def : Dense<["f32.32x32x16.bf16"], BF16, 8, F32, 16>;
def : Dense<["f32.4x4x4f16", "f32.16x16x16f16"], F16, 4, F32, 4>;
def : Dense<["f32.16x16x4f16", "f32.32x32x8f16"], F16, 4, F32, 16>;
def : Dense<["f32.32x32x4f16"], F16, 4, F32, 32>;
def : Dense<["f32.16x16x32.f16"], F16, 8, F32, 4>;
def : Dense<["f32.32x32x16.f16"], F16, 8, F32, 16>;
def : Dense<["f32.16x16x32.*8"], I64, 1, F32, 4>;
def : Dense<["f32.32x32x16.*8"], I64, 1, F32, 16>;
def : Dense<["f64.4x4x4f64"], F64, 1, F64, 1, NegationAttr>;
def : Dense<["f64.16x16x4f64"], F64, 1, F64, 4, NegationAttr>;
def : Dense<["i32.4x4x4i8", "i32.16x16x16i8"], I32, 1, I32, 4>;
def : Dense<["i32.16x16x4i8", "i32.32x32x8i8"], I32, 1, I32, 16>;
def : Dense<["i32.32x32x4i8"], I32, 1, I32, 32>;
def : Dense<["i32.16x16x32.i8"], I64, 1, I32, 4>;
def : Dense<["i32.32x32x16.i8"], I64, 1, I32, 16>;
def : Dense<["i32.16x16x64.i8"], I32, 4, I32, 4>;
def : Dense<["i32.32x32x32.i8"], I32, 4, I32, 16>;

def : Amend<["rocdl.mfma.scale.*"]> {
  let arguments = (ins LLVM_VectorOf<I32>:$a, LLVM_VectorOf<I32>:$b, LLVM_VectorOf<F32>:$c, MatrixFormatAttr:$cbsz,
                       MatrixFormatAttr:$blgp, I32Attr:$opselA, I32:$scaleA, I32Attr:$opselB, I32:$scaleB);
  let results = (outs LLVM_ScalarOrVectorOf<F32>:$res);
  let assemblyFormat = !strconcat(ABC, " `,` enum($cbsz) `,` enum($blgp) `,` $opselA `,` $scaleA `,` $opselB `,` $scaleB", Signature);
}

// smfmac. B is twice as long as A, and a 32 by 32 product has half the depth of a 16 by 16 one.

class Sparse<string name, Type element, int length, Type total, int count> : Amend<["rocdl.smfmac." # name]> {
  let arguments = (ins Of<element, length>.type:$a, Of<element, !mul(2, length)>.type:$b, Of<total, count>.type:$c,
                       I32:$index, I32Attr:$cbsz, I32Attr:$abid);
  let results = (outs Of<total, count>.type:$res);
  let assemblyFormat = !strconcat(ABC, " `,` $index `,` $cbsz `,` $abid", Signature);
}

foreach side = [16, 32] in {
  defvar rows = side # "x" # side # "x";
  defvar depth = !div(512, side);
  defvar count = !div(!mul(side, side), 64);
  def : Sparse<"f32." # rows # depth # ".bf16", I16, 4, F32, count>;
  def : Sparse<"f32." # rows # depth # ".f16", F16, 4, F32, count>;
  def : Sparse<"f32." # rows # !mul(2, depth) # ".bf16", BF16, 8, F32, count>;
  def : Sparse<"f32." # rows # !mul(2, depth) # ".f16", F16, 8, F32, count>;
  foreach length = [2, 4] in {
    def : Sparse<"f32." # rows # !mul(length, depth) # ".*8", I32, length, F32, count>;
    def : Sparse<"i32." # rows # !mul(length, depth) # ".i8", I32, length, I32, count>;
  }
}

// wmma

class Defaulted<EnumAttr kind>
    : DefaultValuedAttr<kind, kind.enum.cppType # "::" # !head(kind.enum.enumerants).symbol>;
class Clauses<list<string> names> {
  string format = !interleave(!foreach(name, names, "`,` `" # name # "` `=` enum($" # name # ")"), " ") # " prop-dict attr-dict";
}

defvar Signed = ["rocdl.wmma.*f16*.16x16x32.*", "rocdl.wmma.f32.16x16x4.f32", "rocdl.wmma.f32.16x16x32.*"];
defvar Modified = !listconcat(Signed, ["rocdl.wmma.f*.16x16x64.*", "rocdl.wmma.f*.16x16x128.*"]);
def : Amend<Signed> { let dropParts = ["signA", "signB"]; }
def : Amend<!listconcat(Modified, ["rocdl.wmma.scale*"])> { let setArguments = (ins Defaulted<ModifierAttr>:$modC); }
def : Amend<Modified> {
  let assemblyFormat = !strconcat(ABC, " `,` `modC` `=` enum($modC) prop-dict", Signature);
}
def : Respell<["rocdl.wmma.*f16.16x16x16.*", "rocdl.wmma.i32.*"], "attr-dict", "prop-dict attr-dict">;

defvar ScaleClauses = ["modC", "scaleAType", "fmtScaleA", "scaleBType", "fmtScaleB"];
def : Amend<["rocdl.wmma.scale*"]> {
  let setArguments = (ins Defaulted<ScaleRowAttr>:$scaleAType, Defaulted<ScaleFormatAttr>:$fmtScaleA,
                          Defaulted<ScaleRowAttr>:$scaleBType, Defaulted<ScaleFormatAttr>:$fmtScaleB);
}
def : Amend<["rocdl.wmma.scale*.f8f6f4"]> {
  let setArguments = (ins Defaulted<MatrixFormatAttr>:$fmtA, Defaulted<MatrixFormatAttr>:$fmtB);
}
def : Respell<["rocdl.wmma.scale*.f8f6f4"], "attr-dict", Clauses<!listconcat(["fmtA", "fmtB"], ScaleClauses)>.format>;
def : Respell<["rocdl.wmma.scale*.f4"], "attr-dict", Clauses<ScaleClauses>.format>;

// swmmac

class SparseWave<string name, Type factor, Type total, list<string> flags = []> : ROCDL_Op<"swmmac." # name> {
  let arguments = !con((ins factor:$a, factor:$b, total:$c, I32:$index), Flags<flags>.all);
  let results = (outs total:$res);
  let assemblyFormat = !strconcat(ABC, " `,` $index", Flags<flags>.format, Signature);
}

defvar Integers = LLVM_ScalarOrVectorOf<AnyInteger>;
defvar Halves = LLVM_ScalarOrVectorOf<F16>;
defvar BFloats = LLVM_ScalarOrVectorOf<BF16>;
defvar Floats = LLVM_ScalarOrVectorOf<F32>;
defvar Signs = ["signA", "signB"];
defvar Reuse = ["reuseA", "reuseB"];
defvar SmallFloats = ["bf8.bf8", "bf8.fp8", "fp8.bf8", "fp8.fp8"];

def : SparseWave<"bf16.16x16x32.bf16", LLVM_VectorOf<AnyInteger>, LLVM_VectorOf<AnyInteger>>;
def : SparseWave<"f32.16x16x32.bf16", LLVM_VectorOf<AnyInteger>, LLVM_VectorOf<F32>>;
def : SparseWave<"f16.16x16x32.f16", LLVM_VectorOf<F16>, LLVM_VectorOf<F16>>;
def : SparseWave<"f32.16x16x32.f16", LLVM_VectorOf<F16>, LLVM_VectorOf<F32>>;
def : SparseWave<"bf16.16x16x64.bf16", BFloats, BFloats, !listconcat(Signs, Reuse)>;
def : SparseWave<"bf16f32.16x16x64.bf16", BFloats, BFloats, !listconcat(Signs, Reuse)>;
def : SparseWave<"f32.16x16x64.bf16", BFloats, Floats, !listconcat(Signs, Reuse)>;
def : SparseWave<"f16.16x16x64.f16", Halves, Halves, !listconcat(Signs, Reuse)>;
def : SparseWave<"f32.16x16x64.f16", Halves, Floats, !listconcat(Signs, Reuse)>;
foreach pair = SmallFloats in {
  def : SparseWave<"f32.16x16x32." # pair, Integers, Floats>;
  def : SparseWave<"f16.16x16x128." # pair, Integers, Halves, Reuse>;
  def : SparseWave<"f32.16x16x128." # pair, Integers, Floats, Reuse>;
}
foreach depth = ["32.iu4", "32.iu8", "64.iu4"] in
  def : SparseWave<"i32.16x16x" # depth, Integers, Integers, Signs # ["clamp"]>;
def : SparseWave<"i32.16x16x128.iu8", Integers, Integers, !listconcat(Signs, Reuse, ["clamp"])>;

// Dot products

class Dot<string name, Type factor, Type total, list<string> flags = []> : ROCDL_Op<name> {
  let arguments = !con((ins factor:$a, factor:$b, total:$c), Flags<flags>.all);
  let results = (outs total:$res);
  let assemblyFormat = !strconcat(ABC, Flags<flags>.format, Signature);
}

foreach pair = SmallFloats in
  def : Dot<"dot4.f32." # pair, I32, F32>;
def : Dot<"fdot2", ROCDL_V2F16Type, F32, ["clamp"]>;
def : Dot<"fdot2.f16.f16", ROCDL_V2F16Type, F16>;
def : Dot<"fdot2.bf16.bf16", ROCDL_V2BF16Type, BF16>;
def : Dot<"fdot2.f32.bf16", ROCDL_V2BF16Type, F32, ["clamp"]>;
foreach name = ["sdot2", "udot2"] in
  def : Dot<name, ROCDL_V2I16Type, I32, ["clamp"]>;
foreach name = ["sdot4", "sdot8", "udot4", "udot8"] in
  def : Dot<name, I32, I32, ["clamp"]>;
foreach name = ["sudot4", "sudot8"] in
  def : Dot<name, I32, I32, Signs # ["clamp"]>;
