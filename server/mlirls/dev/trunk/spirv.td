include "amendments.inc"
include "keywords.inc"
include "mlir/Dialect/SPIRV/IR/SPIRVOps.td"

// Enums

class Enum<string name, string summary, string mnemonic, int first, list<string> words>
    : SPIRV_I32EnumAttr<name, summary, mnemonic, CasesFrom<first, words>.cases>;
def Trunk_Direction : Enum<"QuadSwapDirection", "Swap direction of a GroupNonUniformQuadSwap", "quad_swap_direction", 0,
                           ["Horizontal", "Vertical", "Diagonal"]>;
def : Enum<"FunctionParameterAttribute", "valid SPIR-V FunctionParameterAttribute", "function_parameter_attribute", 0,
           ["Zext", "Sext", "ByVal", "Sret", "NoAlias", "NoCapture", "NoWrite", "NoReadWrite"]>;

class MoreCases<EnumAttr holder, dag numbered> : Amend<[!cast<string>(holder.enum)]> {
  list<EnumCase> enumerants = holder.enum.enumerants #
      !foreach(at, !range(!size(numbered)),
               I32EnumAttrCase<!getdagname(numbered, at), !getdagarg<int>(numbered, at)>);
}
def : MoreCases<SPIRV_CapabilityAttr, (ins 4212:$Float8EXT, 4213:$Float8CooperativeMatrixEXT, 5181:$WeakLinkageAMD,
                                           6089:$LongCompositesINTEL, 6427:$MaskedGatherScatterINTEL)>;
def : MoreCases<SPIRV_ExtensionAttr, (ins 1014:$SPV_EXT_float8, 2011:$SPV_AMD_weak_linkage,
                                          4024:$SPV_INTEL_long_composites, 4034:$SPV_INTEL_masked_gather_scatter)>;
def : MoreCases<SPIRV_FPEncodingAttr, (ins 4214:$Float8E4M3EXT, 4215:$Float8E5M2EXT)>;
def : MoreCases<SPIRV_LinkageTypeAttr, (ins 3:$Weak)>;
def : MoreCases<SPIRV_OpcodeAttr, (ins
  26:$OpTypeSampler, 66:$OpInBoundsAccessChain, 86:$OpSampledImage, 118:$OpSatConvertSToU, 119:$OpSatConvertUToS,
  147:$OpOuterProduct, 154:$OpAny, 155:$OpAll, 159:$OpIsNormal, 227:$OpAtomicLoad, 228:$OpAtomicStore,
  256:$OpLifetimeStart, 257:$OpLifetimeStop, 327:$OpTypeNamedBarrier, 328:$OpNamedBarrierInitialize,
  329:$OpMemoryNamedBarrier, 331:$OpExecutionModeId, 332:$OpDecorateId, 338:$OpGroupNonUniformBroadcastFirst,
  5631:$OpExpectKHR, 6090:$OpTypeStructContinuedINTEL, 6091:$OpConstantCompositeContinuedINTEL,
  6092:$OpSpecConstantCompositeContinuedINTEL, 6096:$OpCompositeConstructContinuedINTEL,
  6428:$OpMaskedGatherINTEL, 6429:$OpMaskedScatterINTEL)>;
def : Drop<["#spirv.coop_matrix_props_nv"]>;

// Types

class Named<string class_, string noun>
    : Type<CPred<"::llvm::isa<::mlir::spirv::" # class_ # ">($_self)">, "any SPIR-V " # noun # " type">;
def Trunk_Sampler : Named<"SamplerType", "sampler">;
def Trunk_NamedBarrier : Named<"NamedBarrierType", "named barrier">;
def Trunk_E4M3 : TypeAlias<F8E4M3FN, "Float8E4M3">;
def Trunk_E5M2 : TypeAlias<F8E5M2, "Float8E5M2">;
defvar encodedFloats = [SPIRV_BFloat16KHR, Trunk_E4M3, Trunk_E5M2];
defvar lengths = [2, 3, 4, 8, 16];

// Vectors of several dimensions are no longer counted by their elements.
def Release_Lengths : Type<IsFixedVectorOfLengthPred<lengths>>;
def Trunk_Lengths : Type<And<[IsFixedVectorOfLengthPred<lengths>, HasAnyRankOfPred<[1]>]>>;
def : Replace<"Release_Lengths", "Trunk_Lengths">;
def Release_Four : Type<IsVectorOfLengthPred<[4]>>;
def Trunk_Four : Type<And<[IsVectorOfLengthPred<[4]>, HasAnyRankOfPred<[1]>]>>;
def : Replace<"Release_Four", "Trunk_Four">;

class VectorOf1D<list<Type> elements>
    : Type<And<[VectorOfLengthAndType<lengths, elements>.predicate, HasAnyRankOfPred<[1]>]>,
           VectorOfLengthAndType<lengths, elements>.summary>;
def Trunk_Vector : VectorOf1D<[SPIRV_Bool, SPIRV_Integer, SPIRV_Float]>;
def Trunk_EncodedVector : VectorOf1D<encodedFloats>;
def Trunk_Float : AnyTypeOf<[SPIRV_Float] # encodedFloats>;
def Trunk_FloatVector : AnyTypeOf<[VectorOf1D<[SPIRV_Float]>, Trunk_EncodedVector]>;
def Trunk_Value : AnyTypeOf<[SPIRV_Integer, SPIRV_Float, SPIRV_Bool, Trunk_Vector]>;
def Trunk_Composite : AnyTypeOf<[Trunk_Vector, Trunk_EncodedVector, SPIRV_AnyArray, SPIRV_AnyRTArray, SPIRV_AnyStruct,
                                 SPIRV_AnyCooperativeMatrix, SPIRV_AnyMatrix, SPIRV_AnyTensorArm]>;
def Trunk_Type : AnyTypeOf<[SPIRV_Void, SPIRV_Bool, SPIRV_Integer, Trunk_Float, Trunk_Vector, SPIRV_AnyPtr,
                            SPIRV_AnyArray, SPIRV_AnyRTArray, SPIRV_AnyStruct, SPIRV_AnyCooperativeMatrix,
                            SPIRV_AnyMatrix, SPIRV_AnySampledImage, Trunk_Sampler, SPIRV_AnyImage, SPIRV_AnyTensorArm,
                            Trunk_FloatVector]>;
def Trunk_Selectable : AnyTypeOf<[Trunk_Value, SPIRV_AnyPtr, SPIRV_AnyMatrix, SPIRV_AnyArray, SPIRV_AnyStruct,
                                  Trunk_Float, Trunk_FloatVector]>;
def : Replace<"SPIRV_Type", "Trunk_Type">;
def : Replace<"SPIRV_Composite", "Trunk_Composite">;
def : Replace<"SPIRV_SelectType", "Trunk_Selectable">;
def Trunk_AnyVector : VectorOf1D<[SPIRV_Bool, SPIRV_Integer, Trunk_Float]>;
def Trunk_Scalar : AnyTypeOf<[SPIRV_Integer, Trunk_Float, SPIRV_Bool]>;
def Trunk_Number : AnyTypeOf<[SPIRV_Integer, SPIRV_Float]>;
def Trunk_Bits : AnyTypeOf<[Trunk_Value, SPIRV_AnyPtr, SPIRV_AnyCooperativeMatrix]>;
def : Replace<"SPIRV_ScalarOrVectorOrPtr", "Trunk_Bits">;
def : Replace<"SPIRV_Vector", "Trunk_AnyVector">;
def : Replace<"SPIRV_Scalar", "Trunk_Scalar">;
def : Replace<"SPIRV_Numerical", "Trunk_Number">;

// Ops of the release

def : Amend<["spirv.module", "spirv.func", "spirv.ARM.Graph", "spirv.GlobalVariable", "spirv.SpecConstant",
             "spirv.SpecConstantComposite", "spirv.EXT.SpecConstantCompositeReplicate"]> {
  let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility);
}
def : Respell<["spirv.ARM.GraphConstant"], "attr-dict", "`id` `=` $graph_constant_id attr-dict">;
def : Respell<["spirv.FunctionCall"], "attr-dict",
              "(`arg_attrs` `=` $arg_attrs^)? (`res_attrs` `=` $res_attrs^)? attr-dict">;

defvar convertible = SPIRV_ScalarOrVectorOrCoopMatrixOf<Trunk_Float>;
def : Amend<["spirv.ConvertFToS", "spirv.ConvertFToU", "spirv.FConvert"]> { let arguments = (ins convertible:$operand); }
def : Amend<["spirv.ConvertSToF", "spirv.ConvertUToF", "spirv.FConvert"]> { let results = (outs convertible:$result); }
defvar factor = AnyTypeOf<[VectorOf1D<[SPIRV_Float]>, SPIRV_VectorOf<SPIRV_BFloat16KHR>]>;
def : Amend<["spirv.Dot"]> { let arguments = (ins factor:$vector1, factor:$vector2); }
def : Amend<["spirv.GroupNonUniformAllEqual", "spirv.GroupNonUniformShuffle*"]> {
  let setArguments = (ins Trunk_Value:$value);
}
def : Amend<["spirv.GroupBroadcast", "spirv.GroupNonUniformBroadcast", "spirv.GroupNonUniformRotateKHR",
             "spirv.GroupNonUniformShuffle"]> {
  let setArguments = (ins Trunk_Value:$value);
  let setResults = (outs Trunk_Value:$result);
}
def : Amend<["spirv.GroupNonUniformShuffle?*"]> { let setResults = (outs Trunk_Type:$result); }
def Trunk_Text : Type<And<[SPIRV_IsPtrType,
                           CPred<"::llvm::cast<::mlir::spirv::PointerType>($_self).getPointeeType().isInteger(8)">]>,
                      "pointer to 8-bit integer">;
def : Amend<["spirv.CL.printf"]> {
  let setArguments = (ins Trunk_Text:$format);
  let setResults = (outs SPIRV_Int32:$result);
}
// The rule in groups.py has the scopes of all these ops.
def : Amend<["spirv.GroupNonUniformAll", "spirv.GroupNonUniformAllEqual", "spirv.GroupNonUniformAny",
             "spirv.GroupNonUniformBallotBitCount"]> {
  let dropTraits = ["execution_scope must be"];
}

// New ops

class NewOp<string name, dag given, dag made, string format, list<Trait> traits = []>
    : Op<SPIRV_Dialect, name, traits> {
  let arguments = given;
  let results = made;
  let assemblyFormat = format;
}

defvar floats = SPIRV_ScalarOrVectorOf<SPIRV_Float>;
defvar integers = SPIRV_ScalarOrVectorOf<SPIRV_Integer>;

foreach name = ["cbrt", "erfc", "exp10", "exp2", "expm1", "log10", "log1p", "log2", "trunc"] in
  def : SPIRV_CLUnaryArithmeticOp<name, 0, SPIRV_Float>;
foreach name = ["clz", "ctz"] in def : SPIRV_CLUnaryArithmeticOp<name, 0, SPIRV_Integer>;
foreach name = ["copysign", "fdim", "fmod", "hypot"] in def : SPIRV_CLBinaryArithmeticOp<name, 0, SPIRV_Float>;
def : SPIRV_CLTernaryArithmeticOp<"fclamp", 0, SPIRV_Float>;
foreach name = ["s_clamp", "u_clamp"] in def : SPIRV_CLTernaryArithmeticOp<name, 0, SPIRV_Integer>;
def : NewOp<"CL.ilogb", (ins floats:$operand), (outs SPIRV_ScalarOrVectorOf<AnyI32>:$result),
            "$operand attr-dict `:` type($operand) `->` type($result)", [SameOperandsAndResultShape]>;
defvar mixedPair = "operands attr-dict `:` type(operands) `->` type(results)";
def : NewOp<"CL.ldexp", (ins floats:$x, integers:$exp), (outs floats:$y), mixedPair, [AllTypesMatch<["x", "y"]>]>;
foreach name = ["pown", "rootn"] in
  def : NewOp<"CL." # name, (ins floats:$x, integers:$y), (outs floats:$result), mixedPair,
              [AllTypesMatch<["x", "result"]>]>;
def : NewOp<"CL.sincos", (ins floats:$x, SPIRV_AnyPtr:$cosval), (outs floats:$result), mixedPair,
            [AllTypesMatch<["x", "result"]>, PointeeTypeMatchTrait<"cosval", "x">]>;

foreach name = ["Degrees", "Radians"] in def : SPIRV_GLUnaryArithmeticOp<name, 0, SPIRV_Float16or32>;
def : SPIRV_GLUnaryArithmeticOp<"Trunc", 0, SPIRV_Float>;
def : SPIRV_GLBinaryArithmeticOp<"Atan2", 0, SPIRV_Float16or32>;
foreach name = ["NMax", "NMin", "Step"] in def : SPIRV_GLBinaryArithmeticOp<name, 0, SPIRV_Float>;
foreach name = ["NClamp", "SmoothStep"] in def : SPIRV_GLTernaryArithmeticOp<name, 0, SPIRV_Float>;

def : SPIRV_LogicalUnaryOp<"IsNormal", SPIRV_Float, []>;
foreach name = ["All", "Any"] in
  def : NewOp<name, (ins SPIRV_VectorOf<SPIRV_Bool>:$vector), (outs SPIRV_Bool:$result),
              "$vector attr-dict `:` type($vector)">;
foreach name = ["SatConvertSToU", "SatConvertUToS"] in
  def : NewOp<name, (ins integers:$operand), (outs integers:$result),
              "$operand attr-dict `:` type($operand) `to` type($result)", [SameOperandsAndResultShape]>;
defvar expectable = SPIRV_ScalarOrVectorOf<AnyTypeOf<[SPIRV_Integer, SPIRV_Bool]>>;
def : NewOp<"KHR.Expect", (ins expectable:$value, expectable:$expectedValue), (outs expectable:$result),
            "operands attr-dict `:` type($value)", [AllTypesMatch<["value", "expectedValue", "result"]>]>;
def : NewOp<"OuterProduct", (ins SPIRV_VectorOf<SPIRV_Float>:$vector1, SPIRV_VectorOf<SPIRV_Float>:$vector2),
            (outs SPIRV_MatrixOf<SPIRV_Float>:$result), mixedPair>;

defvar ordering = (ins SPIRV_ScopeAttr:$memory_scope, SPIRV_MemorySemanticsAttr:$semantics);
defvar atomically = "$memory_scope $semantics operands attr-dict `:` type($pointer)";
def : NewOp<"AtomicLoad", !con((ins SPIRV_AnyPtr:$pointer), ordering), (outs Trunk_Number:$result), atomically,
            [PointeeTypeMatchTrait<"pointer", "result">]>;
def : NewOp<"AtomicStore", !con((ins SPIRV_AnyPtr:$pointer), ordering, (ins Trunk_Number:$value)), (outs), atomically,
            [PointeeTypeMatchTrait<"pointer", "value">]>;
def : NewOp<"InBoundsAccessChain", SPIRV_AccessChainOp.arguments, SPIRV_AccessChainOp.results,
            SPIRV_AccessChainOp.assemblyFormat>;
defvar wholeObject = ConfinedAttr<I32Attr, [IntIsOneOf<[0]>]>;
foreach name = ["LifetimeStart", "LifetimeStop"] in
  def : NewOp<name, (ins SPIRV_AnyPtr:$pointer, wholeObject:$size), (outs),
              "$pointer `,` $size attr-dict `:` type($pointer)">;

defvar addresses = (ins SPIRV_VectorOf<SPIRV_AnyPtr>:$ptr_vector, SPIRV_Int32:$alignment,
                        SPIRV_VectorOf<SPIRV_Bool>:$mask);
def : NewOp<"INTEL.MaskedGather", !con(addresses, (ins SPIRV_VectorOf<Trunk_Number>:$fill_empty)),
            (outs SPIRV_VectorOf<Trunk_Number>:$result), mixedPair, [AllTypesMatch<["fill_empty", "result"]>]>;
def : NewOp<"INTEL.MaskedScatter", !con(addresses, (ins SPIRV_VectorOf<Trunk_Number>:$input_vector)), (outs),
            "operands attr-dict `:` type(operands)">;

def : NewOp<"NamedBarrierInitialize", (ins SPIRV_Int32:$subgroup_count), (outs Trunk_NamedBarrier:$result), mixedPair>;
def : NewOp<"MemoryNamedBarrier",
            (ins Trunk_NamedBarrier:$named_barrier, SPIRV_ScopeAttr:$memory_scope,
                 SPIRV_MemorySemanticsAttr:$memory_semantics), (outs),
            "$named_barrier `,` $memory_scope `,` $memory_semantics attr-dict `:` type($named_barrier)">;
def : NewOp<"SampledImage", (ins SPIRV_AnyImage:$image, Trunk_Sampler:$sampler), (outs SPIRV_AnySampledImage:$result),
            mixedPair>;

defvar keepsTheType = [AllTypesMatch<["value", "result"]>];
def : NewOp<"GroupNonUniformBroadcastFirst", (ins SPIRV_ScopeAttr:$execution_scope, Trunk_Value:$value),
            (outs Trunk_Value:$result), "$execution_scope $value attr-dict `:` type($value)", keepsTheType>;
def : NewOp<"GroupNonUniformQuadSwap",
            (ins SPIRV_ScopeAttr:$execution_scope, Trunk_Value:$value, Trunk_Direction:$direction),
            (outs Trunk_Value:$result), "$execution_scope $direction $value attr-dict `:` type($value)", keepsTheType>;

def : NewOp<"ExperimentalML.Call", (ins I32Attr:$opcode, Variadic<AnyType>:$parameters), (outs AnyType:$output),
            "`opcode` `=` $opcode `,` $parameters attr-dict `:` functional-type($parameters, $output)">;

include "spirv_tosa.inc"

def : Reword<["*"], "of length 2/3/4/8/16", "of length 2/3/4/8/16 of ranks 1">;
def : Reword<["*"], "values of length 4", "values of length 4 of ranks 1">;
def : Reword<["*"], "Float32 values of length 4 of ranks 1", "Float32 values of length 4">;
