// Arithmetic on floats, and conversions between them. A part of nvvm.td.

def AnyDirection : ConfinedAttr<FPRoundingModeAttr, [CaseIsOneOf<["none", "rm", "rn", "rp", "rz"], [0, 1, 2, 3, 4]>]>;
def NearestOrZero : ConfinedAttr<FPRoundingModeAttr, [CaseIsOneOf<["rn", "rz"], [1, 4]>]>;
def NoneOrUnit : ConfinedAttr<SaturationModeAttr, [CaseIsOneOf<["none", "sat"], [0, 2]>]>;

// Arithmetic

defvar Scalars = [F16, BF16, F32, F64];
defvar ScalarOrPair = AnyTypeOf<Scalars # [VectorOfLengthAndType<[2], Scalars>]>;
defvar Wide = AnyTypeOf<[F32, F64]>;

class Arithmetic<string name, Type type, list<string> operands, dag modes, string format, bit verifies = 1>
    : NVVM_Op<name, [SameOperandsAndResultType]> {
  let arguments = !con(!dag(ins, !listsplat(type, !size(operands)), operands), modes);
  let results = (outs type:$res);
  let assemblyFormat = !interleave(!foreach(operand, operands, "$" # operand), " `,` ") # format # " attr-dict `:` type($res)";
  let hasVerifier = verifies;
}

foreach name = ["addf", "subf", "mulf"] in
  def Arithmetic_ # name : Arithmetic<name, ScalarOrPair, ["lhs", "rhs"],
      (ins Rounding<"NONE", AnyDirection>:$rnd, Saturation<"NONE", NoneOrUnit>:$sat, Off:$ftz), Options<["rnd", "sat", "ftz"]>.text>;
def DivfOp : Arithmetic<"divf", Wide, ["lhs", "rhs"], (ins Rounding<"NONE", AnyDirection>:$rnd, Off:$ftz, Off:$approx, Off:$full),
                        Options<["rnd", "ftz", "approx", "full"]>.text>;
def FmaOp : Arithmetic<"fma", ScalarOrPair, ["a", "b", "c"],
    (ins AnyDirection:$rnd, Saturation<"NONE", NoneOrUnit>:$sat, Off:$ftz, Off:$relu, Off:$oob),
    " `,` `rnd` `=` $rnd" # Options<["sat", "ftz", "relu", "oob"]>.text>;
def : WasWritten<["nvvm.fma"], "$a `,` $b `,` $c attr-dict `:` type($res)">;
def SqrtOp : Arithmetic<"sqrt", Wide, ["src"], (ins AnyDirection:$rnd, Off:$ftz), " `,` `rnd` `=` $rnd" # Options<["ftz"]>.text>;
def : WasWritten<["nvvm.sqrt"], "$src attr-dict `:` type($res)">;

class Approximate<string name, Type type, bit verifies = 0>
    : Arithmetic<name, type, ["src"], (ins Off:$ftz), Options<["ftz"]>.text, verifies>;
foreach name = ["cos", "sin", "log2", "sqrt.approx"] in
  def Approximate_ # !subst(".", "_", name) : Approximate<name, F32>;
def RsqrtOp : Approximate<"rsqrt", Wide>;
def Ex2Op : Approximate<"ex2", AnyTypeOf<[F32, VectorOfLengthAndType<[1], [F32]>, VectorOfLengthAndType<[2], [F16]>,
                                          VectorOfLengthAndType<[2], [BF16]>]>, 1>;

def : Before<["nvvm.dot.accumulate.2way"], "`,` `b_hi` `=` $b_hi">;

// Conversions

class OneOfTypes<list<Type> types> : TypeAttrOf<AnyTypeOf<types>>;
defvar F4Type = OneOfTypes<[F4E2M1FN]>;
defvar F6Type = OneOfTypes<[F6E2M3FN, F6E3M2FN]>;
defvar AnyF8Type = OneOfTypes<[F8E8M0FNU, F8E4M3FN, F8E5M2]>;
defvar TwoBytes = VectorOfLengthAndType<[2], [I8]>;
defvar TwoBFloats = VectorOfLengthAndType<[2], [BF16]>;
defvar Packed = AnyTypeOf<[I16, TwoBytes]>;
defvar Nearest = (ins Rounding<"RN", NearestOrZero>:$rnd, Off:$pzo);
defvar NearestOptions = Options<["rnd", "relu", "pzo"]>.text;
defvar Modes = ["rnd", "sat", "relu", "pzo"];
defvar ScaleFactor = Clause<"scale_factor", "$scaleFactor">.text;

def : Amend<["nvvm.convert.f16x2.to.f8x2", "nvvm.convert.f32x2.to.f[46]x2"]> { let setArguments = Nearest; }
def : Before<["nvvm.convert.f16x2.to.f8x2", "nvvm.convert.f32x2.to.f[46]x2"], NearestOptions>;

def : Amend<["nvvm.convert.f32x2.to.f8x2", "nvvm.convert.f32x2.to.*f16x2"]> { let setArguments = (ins Off:$pzo); }
def : Respell<["nvvm.convert.f32x2.to.*f16x2"], "(`,` $random_bits^)?",
              Optionals<[Clause<"random_bits", "$random_bits">.text] # Named<Modes>.all>.text>;

def : Amend<["nvvm.convert.bf16x2.to.f8x2"]> {
  let dropParts = ["a"];
  let setArguments = (ins TwoBFloats:$src, AnyF8Type:$dstTy, Off:$relu, Off:$pzo);
}
def : Respell<["nvvm.convert.bf16x2.to.f8x2"], "$a", "$src">;
def : Before<["nvvm.convert.f32x2.to.f8x2", "nvvm.convert.bf16x2.to.f8x2"], Options<Modes>.text>;
def : Before<["nvvm.convert.float.to.tf32"], Options<["rnd", "sat", "relu"]>.text>;
def : Before<["nvvm.convert.f32x4.*", "nvvm.convert.f[468]x2.to.f16x2"], Options<["relu"]>.text>;

class FromNarrow<string source, Attr kinds> : Amend<["nvvm.convert." # source # ".to.f16x2"]> {
  let setArguments = (ins kinds:$srcType);
  let hasVerifier = 0;
}
def : FromNarrow<"f4x2", F4Type>;
def : FromNarrow<"f6x2", F6Type>;
def : FromNarrow<"f8x2", OneOfTypes<[F8E4M3FN, F8E5M2]>>;

class Conversion<string name, dag takes, Type gives, string format> : NVVM_Op<"convert." # name> {
  let arguments = takes;
  let results = (outs gives:$dst);
  let assemblyFormat = format;
}

foreach element = [F16, BF16] in {
  defvar source = !tolower(!cast<string>(element));
  defvar takes = !con((ins VectorOfLengthAndType<[2], [element]>:$src, Off:$relu), Nearest);
  defvar format = !strconcat("$src", NearestOptions, "attr-dict `:` type($src) `->` type($dst) `(` $dstTy `)`");
  def ToF4_ # source : Conversion<source # "x2.to.f4x2", !con(takes, (ins F4Type:$dstTy)), I8, format>;
  def ToF6_ # source : Conversion<source # "x2.to.f6x2", !con(takes, (ins F6Type:$dstTy)), Packed, format>;
}

class Scaled<string name, dag takes, Type gives, string operands, list<string> options, string types>
    : Conversion<name, !con(takes, (ins Optional<I16>:$scaleFactor, Off:$relu)), gives,
                 operands # Optionals<[ScaleFactor] # Named<options>.all>.text # "attr-dict `:` " # types> {
  list<string> otherFormats = [operands # " (`,` $scaleFactor^)? attr-dict `:` " # types];
}
class ToBFloats<string source, dag takes, string type = "`(` $srcType `)`", Attr modes = NoneOrFinite>
    : Scaled<source # ".to.bf16x2", !con(takes, (ins Saturation<"NONE", modes>:$sat)), TwoBFloats, "$src", ["sat", "relu"],
             "type($src) " # type # " `->` type($dst)">;

def FromF4Op : ToBFloats<"f4x2", (ins I8:$src, F4Type:$srcType)>;
def FromF6Op : ToBFloats<"f6x2", (ins TwoBytes:$src, F6Type:$srcType)>;
def FromF8Op : ToBFloats<"f8x2", (ins TwoBytes:$src, AnyF8Type:$srcType)> { let hasVerifier = 1; }
def FromS2F6Op : ToBFloats<"s2f6x2", (ins TwoBytes:$src), "", SaturationModeAttr>;
def FloatsToS2F6Op : Scaled<"f32x2.to.s2f6x2", (ins F32:$a, F32:$b), Packed, "$a `,` $b", ["relu"], "type($dst)">;
def BFloatsToS2F6Op : Scaled<"bf16x2.to.s2f6x2", (ins TwoBFloats:$src), Packed, "$src", ["relu"], "type($src) `->` type($dst)">;
