// The intrinsics of the llvm dialect, for llvm.td.

class LLVM_Intrinsics<list<string> names> { list<string> full = !foreach(name, names, "llvm.intr." # name); }

defvar Functional = "`:` functional-type(operands, results)";
defvar Called = !strconcat("`(` operands `)` attr-dict ", Functional);

class LLVM_Intrinsic<string name, dag given, string format, list<Trait> traits = [], dag taken = (outs LLVM_Type:$res)>
    : LLVM_Op<"intr." # name, traits> {
  let arguments = given;
  let results = taken;
  let assemblyFormat = format;
}

def : Drop<LLVM_Intrinsics<["strip.invariant.group"] # !foreach(name, [
    "add", "sub", "mul", "and", "or", "xor", "shl", "ashr", "lshr", "smax", "smin", "umax", "umin", "select",
    "fadd", "fsub", "fmul", "fdiv", "frem", "fneg", "fma", "fmuladd", "trunc", "zext", "sext", "fptrunc", "fpext",
    "fptosi", "fptoui", "sitofp", "uitofp", "inttoptr", "ptrtoint"], "vp." # name)>.full>;

// Arithmetic

foreach name = ["clmul", "pdep", "pext", "smulh", "umulh"] in
  def LLVM_#name : LLVM_BinarySameArgsIntrOpI<name>;
foreach name = ["maximumnum", "minimumnum"] in {
  def LLVM_#name : LLVM_BinarySameArgsIntrOpF<name>;
  def LLVM_vector_reduce_f#name : LLVM_VecReductionF<"f" # name>;
}
foreach name = ["fmaximum", "fminimum"] in
  def LLVM_vp_reduce_#name : LLVM_VPReductionF<name>;

def LLVM_ModfOp : LLVM_Intrinsic<"modf", LLVM_SincosOp.arguments, Called, [Pure]> { let hasVerifier = 1; }
def LLVM_ArithmeticFenceOp : LLVM_Intrinsic<"arithmetic.fence", (ins LLVM_ScalarOrVectorOf<LLVM_AnyFloat>:$in), Called,
                                            [Pure, SameOperandsAndResultType]>;
def LLVM_vector_repeat : LLVM_Intrinsic<"vector.repeat", (ins LLVM_AnyVector:$vec), Called, [Pure]>;
def LLVM_FakeUseOp : LLVM_Intrinsic<"fake.use", (ins Variadic<LLVM_Type>:$args),
                                    "$args attr-dict `:` type($args)", [], (outs)>;

def : Amend<["llvm.intr.ldexp"]> {
  let arguments = (ins LLVM_ScalarOrVectorOf<LLVM_AnyFloat>:$val, LLVM_ScalarOrVectorOf<AnySignlessInteger>:$exp);
  let setArguments = FastmathFlag;
}
def : Amend<LLVM_Intrinsics<["vector.reduce.fadd", "vector.reduce.fmul"]>.full> { let assemblyFormat = Called; }
def : Respell<LLVM_Intrinsics<[
    "acos", "asin", "atan", "atan2", "ceil", "copysign", "cos", "cosh", "exp", "exp10", "exp2", "fabs", "floor", "fma",
    "fmuladd", "frexp", "ldexp", "log*", "max*", "min*", "modf", "nearbyint", "pow*", "rint", "round*", "sin*", "sqrt",
    "tan*", "trunc", "vector.reduce.f*"]>.full, "attr-dict", Fastmath>;

def : Amend<["llvm.intr.ubsantrap"]> { let assemblyFormat = "`failureKind` `=` $failureKind attr-dict"; }

// Constrained floating point

class LLVM_Constrained<string name, int count, bit rounds, string types, list<Trait> traits = []>
    : LLVM_Intrinsic<"experimental.constrained." # name,
        !con(!dag(ins, !listsplat(LLVM_Type, count), !foreach(at, !range(count), "arg_" # at)),
             !if(rounds, (ins ValidRoundingModeAttr:$roundingmode), (ins)),
             (ins FPExceptionBehaviorAttr:$fpExceptionBehavior)),
        !interleave(!foreach(at, !range(count), "$arg_" # at), " `,` ") # !if(rounds, " $roundingmode", "")
          # " $fpExceptionBehavior attr-dict " # types,
        [Pure] # traits>;
multiclass LLVM_OfOneType<list<string> names, int count, bit rounds> {
  foreach name = names in
    def _#name : LLVM_Constrained<name, count, rounds, "`:` type($arg_0)", [SameOperandsAndResultType]>;
}
defm LLVM_constrained : LLVM_OfOneType<[
    "acos", "asin", "atan", "cos", "cosh", "exp", "exp2", "log", "log10", "log2", "nearbyint", "rint", "sin", "sinh",
    "sqrt", "tan", "tanh"], 1, 1>;
defm LLVM_constrained : LLVM_OfOneType<["atan2", "fadd", "fdiv", "fmul", "frem", "fsub", "pow"], 2, 1>;
defm LLVM_constrained : LLVM_OfOneType<["fma", "fmuladd"], 3, 1>;
defm LLVM_constrained : LLVM_OfOneType<["ceil", "floor", "round", "roundeven", "trunc"], 1, 0>;
defm LLVM_constrained : LLVM_OfOneType<["maximum", "maxnum", "minimum", "minnum"], 2, 0>;

defvar Converted = "`:` type($arg_0) `to` type($res)";
foreach name = ["fptosi", "fptoui", "lround", "llround"] in
  def LLVM_constrained_#name : LLVM_Constrained<name, 1, 0, Converted>;
foreach name = ["lrint", "llrint"] in
  def LLVM_constrained_#name : LLVM_Constrained<name, 1, 1, Converted>;
foreach name = ["ldexp", "powi"] in
  def LLVM_constrained_#name : LLVM_Constrained<name, 2, 1, Functional>;
foreach name = ["fcmp", "fcmps"] in
  def LLVM_constrained_#name : LLVM_Constrained<name, 2, 0, "`:` type($arg_0)", [SameTypeOperands, TypesMatchWith<
      "result type has i1 element type and same shape as operands", "arg_0", "res", "::getI1SameShape($_self)">]>;
def : Amend<["llvm.intr.experimental.constrained.fcmp*"]> { let setArguments = (ins FCmpPredicate:$predicate); }
def : Respell<["llvm.intr.experimental.constrained.fcmp*"], "$arg_0 `,`", "$predicate $arg_0 `,`">;

def : Amend<["llvm.intr.experimental.constrained.*"]> { let setArguments = FastmathFlag; }
def : Respell<["llvm.intr.experimental.constrained.*"], "attr-dict", Fastmath>;

// Coroutines

def : Replace<"LLVM_TokenType", "Token">;
def : Amend<LLVM_Intrinsics<["coro.id", "coro.save"]>.full> { let addTraits = [TokenProducerTrait]; }
def : Amend<LLVM_Intrinsics<["coro.begin", "coro.end", "coro.free", "coro.suspend"]>.full> {
  let addTraits = [TokenConsumerTrait];
}

def LLVM_coro_alloc : LLVM_Intrinsic<"coro.alloc", (ins Token:$id), !strconcat("$id attr-dict ", Functional), [TokenConsumerTrait]>;
def LLVM_coro_done : LLVM_Intrinsic<"coro.done", (ins LLVM_AnyPointer:$handle), !strconcat("$handle attr-dict ", Functional)>;
def LLVM_coro_is_in_ramp : LLVM_Intrinsic<"coro.is_in_ramp", (ins), "attr-dict `:` type($res)">;
foreach name = ["frame", "noop"] in
  def LLVM_coro_#name : LLVM_Intrinsic<"coro." # name, (ins), "attr-dict `:` type($res)", [], (outs LLVM_AnyPointer:$res)>;
foreach name = ["dead", "destroy"] in
  def LLVM_coro_#name : LLVM_Intrinsic<"coro." # name, (ins LLVM_AnyPointer:$handle),
                                       "$handle attr-dict `:` qualified(type($handle))", [], (outs)>;

class LLVM_Await<string name, string types, dag taken> : LLVM_Intrinsic<"coro.await.suspend." # name,
    (ins LLVM_AnyPointer:$awaiter, LLVM_AnyPointer:$frame, LLVM_AnyPointer:$wrapper),
    "$awaiter `,` $frame `,` $wrapper attr-dict " # types, [], taken>;
def LLVM_coro_await_bool : LLVM_Await<"bool", Functional, (outs LLVM_Type:$res)>;
foreach name = ["handle", "void"] in
  def LLVM_coro_await_#name : LLVM_Await<name, "`:` type(operands)", (outs)>;

// Masked accesses

defvar Aligned = "(`,` `alignment` `(` $alignment^ `)`)? prop-dict attr-dict";
def : Amend<LLVM_Intrinsics<["masked.load", "masked.store", "masked.gather", "masked.scatter"]>.full> {
  let setArguments = !con((ins OptionalAttr<I64Attr>:$alignment), LLVM_LoadOp.aliasAttrs);
}
foreach op = [LLVM_MaskedLoadOp, LLVM_MaskedStoreOp, LLVM_masked_gather, LLVM_masked_scatter] in
  def : Amend<["llvm." # op.opName]> { let otherFormats = [op.assemblyFormat]; }
def : Amend<["llvm.intr.masked.store"]> { let setArguments = (ins UnitAttr:$nontemporal); }
def : Respell<LLVM_Intrinsics<["masked.load", "masked.gather"]>.full,
              "operands attr-dict", !strconcat("`(` operands `)` ", Aligned)>;
def : Respell<LLVM_Intrinsics<["masked.store", "masked.scatter"]>.full, "$value `,`", "`(` $value `,`">;
def : Respell<LLVM_Intrinsics<["masked.store", "masked.scatter"]>.full, "attr-dict", !strconcat("`)` ", Aligned)>;

// Matrices

defvar Sized = "`,` `rows` `=` $rows `,` `columns` `=` $columns attr-dict";
def : Respell<["llvm.intr.matrix.column.major.*"], "attr-dict", !strconcat("`,` `is_volatile` `=` $isVolatile ", Sized)>;
def : Respell<["llvm.intr.matrix.transpose"], "attr-dict", Sized>;
def : Respell<["llvm.intr.matrix.multiply"], "attr-dict", [{
  `,` `lhs_rows` `=` $lhs_rows `,` `lhs_columns` `=` $lhs_columns `,` `rhs_columns` `=` $rhs_columns attr-dict
}]>;
