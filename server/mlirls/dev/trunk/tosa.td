include "amendments.inc"
include "mlir/Dialect/Tosa/IR/TosaOps.td"

// Enums and types

defvar extensions = [
  "none", "int16", "int4", "bf16", "fp8e4m3", "fp8e5m2", "fft", "variable", "controlflow", "doubleround",
  "inexactround", "dynamic", "mxfp", "int64", "mxfp_conv", "shape", "mx_common", "mx_fp4e2m1", "mx_fp6e2m3",
  "mx_fp6e3m2", "mx_fp8e4m3", "mx_fp8e5m2", "mx_int8"];
def Extensions : Tosa_I32Enum<"Extension", "supported TOSA extensions",
  !foreach(at, !range(extensions), I32EnumAttrCase<extensions[at], at>)>;
def BlockSizes : Tosa_I32Enum<"BlockSize", "Block size for the block_scaled formats",
  [I32EnumAttrCase<"BLOCK_SIZE_1", 1>, Tosa_BLOCK_SIZE_32]>;
def : Replace<!cast<string>(Tosa_ExtensionAttr.enum), "Extensions">;
def : Replace<!cast<string>(Tosa_BlockSizeAttr.enum), "BlockSizes">;

def BlockShapes : Tosa_I32Enum<"BlockShape", "block shape", [I32EnumAttrCase<"BLOCK_SHAPE_32", 32>]>;
def Tosa_BlockShapeAttr : EnumAttr<Tosa_Dialect, BlockShapes, "block_shape"> {
  let assemblyFormat = "`<` $value `>`";
}

def Tosa_BlockScaled : Tosa_Type<"BlockScaled", "block_scaled"> {
  let parameters = (ins EnumParameter<BlockShapes>:$block_shape, Tosa_MXFPScaleNumber:$scale_type,
    Tosa_MXFPNumber:$value_type, OptionalArrayRefParameter<"Attribute">:$scale_values);
  let hasCustomAssemblyFormat = 1;
}

// Constraints

def Number : AnyTypeOf<[Tosa_Int, Tosa_QuantizedInt, AnyFloat, Tosa_MXInt8, Tosa_BlockScaled], "number">;
def Accumulator : AnyTypeOf<[I32, I<48>, I64, F16, F32, BF16]>;

// Each of these may also be unranked.
class Conformant<list<Type> elements, Pred ranked, string noun>
  : TensorOf<elements, [Or<[IsUnrankedTensorTypePred, And<[HasNo0Dimensions, ranked]>]>], noun>;
class OfRank<int rank, list<Type> elements = [Number]>
  : Conformant<elements, HasAnyRankOfPred<[rank]>, rank # "D tosa-conformant tensor">;
class AtLeast<int rank, list<Type> elements = [Number]> : Conformant<elements,
  CPred<"::llvm::cast<::mlir::ShapedType>($_self).getRank() >= " # rank>,
  "tosa-conformant tensor of at least rank " # rank>;
class Scalar<list<Type> elements>
  : Conformant<elements, And<[HasAnyRankOfPred<[1]>, AllDimensionsAreSizeOne]>, "tosa-conformant scalar tensor">;
class Like<Type element, string noun>
  : TypeConstraint<Or<[element.predicate, VectorOfAnyRankOf<[element]>.predicate, TosaTensorOf<[element]>.predicate]>, noun>;

class Becomes<string old, Constraint new> : Replace<"Tosa_" # old, !cast<string>(new)>;
def : Becomes<"AnyNumber", Number>;
def : Replace<!cast<string>(TypeAttrOf<Tosa_AccType>), !cast<string>(TypeAttrOf<Accumulator>)>;
foreach rank = [1, 3, 4, 5] in
  def : Becomes<"Tensor" # rank # "D", OfRank<rank>>;
def : Becomes<"TensorAtLeast1D", AtLeast<1>>;
def : Becomes<"IndexTensor2D", OfRank<2, [I32, I64]>>;
def : Becomes<"1DInt8Tensor", OfRank<1, [I8]>>;
def : Becomes<"1DInt16Or32Tensor", OfRank<1, [I16, I32]>>;
def : Becomes<"ScalarTensor", Scalar<[Number]>>;
def : Becomes<"ScalarInt8Tensor", Scalar<[I8]>>;
def : Becomes<"ScalarInt32Tensor", Scalar<[I32]>>;
def : Becomes<"ScalarIntOrFloatTensor", Scalar<[Tosa_Int, AnyFloat]>>;
def : Becomes<"MXFPDataTensor3D", OfRank<3, [Tosa_MXFPNumber]>>;
def : Becomes<"MXFPScaleTensor3D", OfRank<3, [Tosa_MXFPScaleNumber]>>;
def : Becomes<"MXFPDataTensorAtLeast1D", AtLeast<1, [Tosa_MXFPNumber]>>;
def : Becomes<"MXFPScaleTensorAtLeast1D", AtLeast<1, [Tosa_MXFPScaleNumber]>>;
def : Becomes<"IntLike", Like<Tosa_Int, "signless-integer-like">>;
def : Becomes<"Int8Like", Like<I8, "signless-integer-8-bit-like">>;

// Ops

class NewOp<string name, dag takes, dag gives = (outs Tosa_Tensor4D:$output)> : Tosa_Op<name, [Pure]> {
  let arguments = takes;
  let results = gives;
  let hasVerifier = !not(!empty(gives));
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}
defvar ZeroPoint = Tosa_ScalarIntOrFloatTensor;
defvar Data = OfRank<4, [Tosa_MXFPNumber]>;
defvar Scales = OfRank<4, [Tosa_MXFPScaleNumber]>;
defvar window = (ins Rank2TosaShape:$kernel, Rank2TosaShape:$stride, Rank4TosaShape:$pad);
defvar rows = (ins Tosa_IndexTensor2D:$indices, Tosa_ScalarInt32Tensor:$row_count);
defvar blocks = (ins Tosa_BlockSizeAttr:$block_size);

def Tosa_ArgMinOp : NewOp<"argmin", Tosa_ArgMaxOp.arguments, Tosa_ArgMaxOp.results>;
def Tosa_AssertEqualShapeOp
  : NewOp<"assert_equal_shape", (ins Tosa_Shape:$input1, Tosa_Shape:$input2, BoolAttr:$allow_broadcast), (outs)>;
def Tosa_AvgPool2dAdaptiveOp : NewOp<"avg_pool2d_adaptive", !con(
  (ins Tosa_Tensor4D:$input, ZeroPoint:$input_zp, ZeroPoint:$output_zp), window, (ins TypeAttrOf<Accumulator>:$acc_type))>;
def Tosa_MaxPool2dAdaptiveOp : NewOp<"max_pool2d_adaptive", !con((ins Tosa_Tensor4D:$input), window,
  (ins DefaultValuedAttr<Tosa_NanPropagationModeAttr, "::mlir::tosa::NanPropagationMode::PROPAGATE">:$nan_mode))>;
def Tosa_Conv2DBlockScaledOp : NewOp<"conv2d_block_scaled", !con(
  (ins Data:$input_data, Scales:$input_scale, Data:$weight_data, Scales:$weight_scale, Tosa_Tensor1D:$bias),
  (ins Rank4TosaShape:$pad, Rank2TosaShape:$stride, Rank2TosaShape:$dilation), blocks)>;
def Tosa_MatMulTOp : NewOp<"matmul_t", Tosa_MatMulOp.arguments, Tosa_MatMulOp.results>;
def Tosa_ReshapeBlockScaledOp : NewOp<"reshape_block_scaled",
  !con((ins Variadic<Tosa_Tensor>:$input, Tosa_Shape:$new_value_shape), blocks), (outs Variadic<Tosa_Tensor>:$output)>;
def Tosa_RowGatherOp : NewOp<"row_gather", !con((ins Tosa_Tensor3D:$values), rows), (outs Tosa_Tensor3D:$output)>;
def Tosa_RowGatherBlockScaledOp : NewOp<"row_gather_block_scaled",
  !con((ins Variadic<OfRank<3>>:$values), rows, blocks), (outs Variadic<OfRank<3>>:$output)>;

def : Amend<["tosa.matmul", "tosa.matmul_t"]> {
  let setArguments = (ins AtLeast<2>:$a, AtLeast<2>:$b);
  let setResults = (outs AtLeast<2>:$output);
}
def : Amend<["tosa.cast"]> {
  let setArguments = (ins DefaultValuedOptionalAttr<BoolAttr, "false">:$input_unsigned);
  let hasVerifier = 1;
}
def : Amend<["tosa.reverse"]> {
  let addTraits = [SameOperandsAndResultRank, SameOperandsAndResultShape, SameOperandsAndResultElementType];
}
def : Amend<["tosa.variable"]> { let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility); }
def : Respell<["tosa.variable"], "$sym_name", "($sym_visibility^)? $sym_name">;

// Formats: each attribute has a clause, and stood in the dictionary before.

class Clause<string name> {
  string text = !cond(
    !eq(name, "nan_mode"): "(`nan_mode` $nan_mode^)?",
    !eq(name, "local_bound"): "(`local_bound` `(` $local_bound^ `)`)?",
    !eq(name, "input_unsigned?"): "(`input_unsigned` `(` $input_unsigned^ `)`)?",
    !or(!eq(name, "mode"), !eq(name, "rounding_mode"), !eq(name, "block_size")): "`" # name # "` $" # name,
    true: "`" # name # "` `(` $" # name # " `)`");
}
class Clauses<list<string> ops, list<string> attributes> : Amend<!foreach(name, ops, "tosa." # name)> {
  defvar types = " `:` functional-type(operands, results)";
  let assemblyFormat = "operands " # !interleave(!foreach(name, attributes, Clause<name>.text), " ") # " attr-dict" # types;
  let otherFormats = !foreach(entries, ["attr-dict", "custom<DictionaryWithBareCases>(attr-dict)"], "operands " # entries # types);
}

def : Clauses<["apply_scale"], ["rounding_mode"]>;
def : Clauses<["argmax", "argmin", "reduce_max", "reduce_min"], ["axis", "nan_mode"]>;
def : Clauses<["arithmetic_right_shift"], ["round"]>;
def : Clauses<["assert_equal_shape"], ["allow_broadcast"]>;
def : Clauses<["avg_pool2d"], ["kernel", "stride", "pad", "acc_type"]>;
def : Clauses<["avg_pool2d_adaptive"], ["acc_type"]>;
def : Clauses<["*_block_scaled"], ["block_size"]>;
def : Clauses<["cast"], ["input_unsigned?"]>;
def : Clauses<["clamp"], ["min_val", "max_val", "nan_mode"]>;
def : Clauses<["concat", "dim", "reduce_all", "reduce_any", "reduce_product", "reduce_sum", "reverse"], ["axis"]>;
def : Clauses<["const", "const_shape"], ["values"]>;
def : Clauses<["conv2d", "conv3d", "depthwise_conv2d"], ["pad", "stride", "dilation", "acc_type", "local_bound"]>;
def : Clauses<["custom"], ["operator_name", "domain_name", "implementation_attrs"]>;
def : Clauses<["fft2d"], ["inverse", "local_bound"]>;
def : Clauses<["max_pool2d"], ["kernel", "stride", "pad", "nan_mode"]>;
def : Clauses<["max_pool2d_adaptive", "maximum", "minimum"], ["nan_mode"]>;
def : Clauses<["rescale"], ["scale32", "rounding_mode", "per_channel", "input_unsigned", "output_unsigned"]>;
def : Clauses<["resize"], ["mode"]>;
def : Clauses<["rfft2d"], ["local_bound"]>;
def : Clauses<["transpose"], ["perms"]>;
def : Clauses<["transpose_conv2d"], ["out_pad", "stride", "acc_type", "local_bound"]>;
