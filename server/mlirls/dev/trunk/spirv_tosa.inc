// TOSA's operators, on the tensors of an ARM graph. Their shapes and accumulators are checked in tosa.py.

def Tosa_Accumulator : Enum<"TosaExtAccType", "Tosa Ext Acculumator Type", "tosa_ext_acc_type", 1,
                            ["INT32", "FP16", "FP32", "INT48"]>;
def Tosa_NaN : Enum<"TosaExtNaNPropagationModeType", "Tosa Ext NaN Propoagation Mode Type",
                    "tosa_ext_nan_propagation_mode_type", 1, ["Propagate", "Ignore"]>;
def Tosa_Sampling : Enum<"TosaExtResizeModeType", "Tosa Ext Resize Mode Type", "tosa_ext_resize_mode_type", 1,
                         ["NearestNeighbor", "Bilinear"]>;
def Tosa_Rounding : Enum<"TosaExtRoundingModeType", "Tosa Ext Rounding Mode Type", "tosa_ext_rounding_mode_type", 1,
                         ["SingleRound", "InexactRound", "DoubleRound"]>;

class IntegerList<string words> : Attr<CPred<"::llvm::isa<::mlir::DenseIntElementsAttr>($_self)">, words>;
class ListOf<int length, string bound = "">
    : IntegerList<"32-bit signless int elements attribute of shape [" # length # "] Attr with type = spirv::TensorArmType" #
                  !if(!empty(bound), "", " all values must be >= " # bound)>;

class Tensor<list<Type> elements, list<int> ranks = [1, 2, 3, 4, 5, 6]>
    : ShapedContainerType<elements, And<[SPIRV_IsTensorArmType, HasAnyRankOfPred<ranks>]>,
                          !interleave(!foreach(rank, ranks, rank # "D"), "/") # " tensorArm">;
class Row<list<Type> elements, list<int> sizes = [1]>
    : ShapedContainerType<
          elements,
          And<[SPIRV_IsTensorArmType, HasAnyRankOfPred<[1]>,
               Or<!foreach(size, sizes, CPred<"::llvm::cast<::mlir::ShapedType>($_self).getDimSize(0) == " # size>)>]>,
          "rank 1 tensorArm of length " # !interleave(sizes, "/")>;

def Tosa_Int8 : TypeAlias<I8, "Int8">;
def Tosa_Float16 : TypeAlias<F16, "Float16">;
defvar byte = !listsplat(!cast<Type>("Tosa_Int8"), 1);
defvar word = !listsplat(!cast<Type>("SPIRV_Int32"), 1);
defvar truth = !listsplat(!cast<Type>("SPIRV_Bool"), 1);
class Ints<list<int> widths> { list<Type> of = [AnyIntOfWidths<widths>]; }
defvar narrow = Ints<[8, 16]>.of;
defvar whole = Ints<[8, 16, 32]>.of;
defvar real = [Tosa_Float16, SPIRV_Float32, SPIRV_BFloat16KHR];
defvar anyReal = real # [Trunk_E4M3, Trunk_E5M2];
defvar sample = narrow # anyReal;
defvar data = truth # whole # anyReal;

class Implies<string source, Type type, string target, list<Type> allowed>
    : PredOpTrait<"if " # source # " has type " # type.summary # " then " # target # " must have a type in [" #
                      !interleave(!foreach(each, allowed, each.summary), ",") # "]",
                  Or<[Neg<ElementTypeIsPred<source, type>>,
                      Or<!foreach(each, allowed, ElementTypeIsPred<target, each>)>]>>;
// In each row, the first type of `source` allows the others for `target`.
class Table<string source, string target, list<list<Type>> rows>
    : TraitList<!foreach(row, rows, Implies<source, !head(row), target, !tail(row)>)>;
class Alike<list<string> names> : AllElementTypesMatch<names>;

class Setting<string name, Attr kind> {
  string format = "`" # name # "` `=` " # !if(!isa<IntegerList>(kind), "custom<IntegerList>($" # name # ")", "$" # name) # " `,` ";
}
class TosaOp<string name, dag settings, dag inputs, Type output, list<Trait> traits = [], dag made = (outs output:$output)>
    : NewOp<"Tosa." # name, !con(settings, inputs), made,
            !foldl("", !range(!size(settings)), text, at,
                   text # Setting<!getdagname(settings, at), !getdagarg<Attr>(settings, at)>.format) #
                "operands attr-dict `:` type(operands) `->` type(results)",
            !listconcat(traits, [InGraphScope])>;

defvar none = (ins);
defvar axis = (ins ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<5>]>:$axis);
defvar nanMode = (ins Tosa_NaN:$nan_mode);
defvar localBound = (ins BoolAttr:$local_bound);
defvar accumulator = (ins Tosa_Accumulator:$acc_type);

// Elementwise

multiclass Unary<list<string> names, list<Type> elements> {
  foreach name = names in
    def name : TosaOp<name, none, (ins Tensor<elements>:$input1), Tensor<elements>, [AllTypesMatch<["input1", "output"]>]>;
}
defm : Unary<["Abs"], word # real>;
defm : Unary<["BitwiseNot"], whole>;
defm : Unary<["Clz"], word>;
defm : Unary<["LogicalNot"], truth>;
defm : Unary<["Ceil", "Cos", "Exp", "Floor", "Log", "Reciprocal", "Rsqrt", "Sin"], real>;
foreach name = ["Erf", "Sigmoid", "Tanh"] in
  def : TosaOp<name, none, (ins Tensor<real>:$input), Tensor<real>, [AllTypesMatch<["input", "output"]>]>;

defvar pair = [Alike<["input1", "input2"]>, AllRanksMatch<["input1", "input2", "output"]>];
multiclass Binary<list<string> names, list<Type> elements, dag settings = none> {
  foreach name = names in
    def name : TosaOp<name, settings, (ins Tensor<elements>:$input1, Tensor<elements>:$input2), Tensor<elements>,
                      !listconcat([Alike<["input1", "output"]>], pair)>;
}
defm : Binary<["Add", "Sub"], word # real>;
defm : Binary<["Maximum", "Minimum"], word # real, nanMode>;
defm : Binary<["ArithmeticRightShift"], whole, (ins BoolAttr:$round)>;
defm : Binary<["BitwiseAnd", "BitwiseOr", "BitwiseXor", "LogicalLeftShift", "LogicalRightShift"], whole>;
defm : Binary<["IntDiv"], word>;
defm : Binary<["LogicalAnd", "LogicalOr", "LogicalXor"], truth>;
defm : Binary<["Pow"], real>;
foreach name = ["Equal", "Greater", "GreaterEqual"] in
  def : TosaOp<name, none, (ins Tensor<word # real>:$input1, Tensor<word # real>:$input2), Tensor<truth>,
               [Alike<["input1", "input2"]>]>;
def : TosaOp<"Mul", none, (ins Tensor<whole # real>:$input1, Tensor<whole # real>:$input2, Row<byte>:$shift),
             Tensor<word # real>,
             !listconcat(pair, [Table<"input1", "output", [[F16, F16], [F32, F32], [BF16, BF16], [AnyInteger, I32]]>])>;
def : TosaOp<"Negate", none,
             (ins Tensor<whole # real>:$input1, Row<whole # real>:$input1_zp, Row<whole # real>:$output_zp),
             Tensor<whole # real>,
             [Alike<["input1", "output", "input1_zp", "output_zp"]>, AllTypesMatch<["input1", "output"]>]>;
def : TosaOp<"Table", none, (ins Tensor<narrow>:$input1, Tensor<narrow, [1]>:$table), Tensor<byte # word>,
             [Alike<["input1", "table"]>, AllShapesMatch<["input1", "output"]>,
              Table<"input1", "output", [[I8, I8], [I16, I32]]>]>;
defvar choice = Tensor<truth # whole # real>;
def : TosaOp<"Select", none, (ins Tensor<truth>:$condition, choice:$true_value, choice:$false_value), choice,
             [Alike<["true_value", "false_value", "output"]>,
              AllRanksMatch<["condition", "true_value", "false_value", "output"]>]>;
def Tosa_BFloatAttr : Attr<And<[CPred<"::llvm::isa<::mlir::FloatAttr>($_self)">,
                                CPred<"::llvm::cast<::mlir::FloatAttr>($_self).getType().isBF16()">]>,
                           "16-bit bfloat attribute">;
defvar limit = AnyAttrOf<[I8Attr, I16Attr, FloatAttrBase<F16, "16-bit float attribute">, F32Attr,
                          Tosa_BFloatAttr]>;
def : TosaOp<"Clamp", !con((ins limit:$min_val, limit:$max_val), nanMode), (ins Tensor<narrow # real>:$input),
             Tensor<narrow # real>, [AllTypesMatch<["input", "output"]>]>;

// Reductions

multiclass Reduction<list<string> names, list<Type> elements, dag settings = axis> {
  foreach name = names in
    def name : TosaOp<"Reduce" # name, settings, (ins Tensor<elements>:$input), Tensor<elements>,
                      [Alike<["input", "output"]>, AllRanksMatch<["input", "output"]>]>;
}
defm : Reduction<["All", "Any"], truth>;
defm : Reduction<["Max", "Min"], whole # real, !con(axis, nanMode)>;
defm : Reduction<["Product"], real>;
defm : Reduction<["Sum"], word # real>;
def : TosaOp<"ArgMax", !con(axis, nanMode), (ins Tensor<sample>:$input), Tensor<word, [1, 2, 3, 4, 5]>>;

// Windows and products

defvar window = (ins ListOf<2, "1">:$kernel, ListOf<2, "1">:$stride, ListOf<4, "0">:$pad);
def : TosaOp<"AvgPool2D", !con(window, accumulator),
             (ins Tensor<sample, [4]>:$input, Row<sample>:$input_zp, Row<sample>:$output_zp), Tensor<sample, [4]>,
             [Alike<["input", "input_zp", "output", "output_zp"]>]>;
def : TosaOp<"MaxPool2D", !con(window, nanMode), (ins Tensor<sample, [4]>:$input), Tensor<sample, [4]>,
             [Alike<["input", "output"]>]>;

defvar sums = Ints<[32, 64]>.of;
class Convolution<string name, int rank, dag geometry>
    : TosaOp<name, !con(geometry, accumulator, localBound),
             (ins Tensor<sample, [rank]>:$input, Tensor<byte # anyReal, [rank]>:$weight, Tensor<sums # real, [1]>:$bias,
                  Row<sample>:$input_zp, Row<byte # anyReal>:$weight_zp),
             Tensor<sums # real, [rank]>,
             [Table<"input", "output",
                    [[I8, I32], [I16, I64], [BF16, BF16], [F16, F16], [F32, F32], [F8E4M3FN, F16], [F8E5M2, F16]]>,
              Table<"input", "weight",
                    [[I8, I8], [I16, I8], [BF16, BF16], [F16, F16], [F32, F32], [F8E4M3FN, F8E4M3FN], [F8E5M2, F8E5M2]]>,
              Alike<["bias", "output"]>, Alike<["input", "input_zp"]>, Alike<["weight", "weight_zp"]>]>;
foreach name = ["Conv2D", "DepthwiseConv2D"] in
  def : Convolution<name, 4, (ins ListOf<4, "0">:$pad, ListOf<2, "1">:$stride, ListOf<2, "1">:$dilation)>;
def : Convolution<"Conv3D", 5, (ins ListOf<6, "0">:$pad, ListOf<3, "1">:$stride, ListOf<3, "1">:$dilation)>;
def : Convolution<"TransposeConv2D", 4, (ins ListOf<4>:$out_pad, ListOf<2, "1">:$stride)>;

def : TosaOp<"MatMul", none,
             (ins Tensor<sample, [3]>:$A, Tensor<sample, [3]>:$B, Row<sample>:$A_zp, Row<sample>:$B_zp),
             Tensor<sums # [Tosa_Float16, SPIRV_Float32], [3]>,
             [Table<"A", "output",
                    [[I8, I32], [I16, I64], [BF16, F32], [F16, F16, F32], [F32, F32], [F8E4M3FN, F16], [F8E5M2, F16]]>,
              Alike<["A", "A_zp", "B", "B_zp"]>]>;

defvar plane = Tensor<[SPIRV_Float32], [3]>;
defvar planes = Type<SPIRV_IsStructType, !strconcat("Struct with any combination of ", plane.summary, " values")>;
def : TosaOp<"FFT2D", !con((ins BoolAttr:$inverse), localBound), (ins plane:$input_real, plane:$input_imag), planes,
             [AllShapesMatch<["input_real", "input_imag"]>]>;
def : TosaOp<"RFFT2D", localBound, (ins plane:$input_real), planes>;

// Layout

defvar perDimension = Row<word, [1, 2, 3, 4, 5, 6]>;
defvar keepsElements = Alike<["input1", "output"]>;
defvar keepsRank = AllRanksMatch<["input1", "output"]>;
def : TosaOp<"Concat", axis, (ins Variadic<Tensor<data>>:$input1), Tensor<data>>;
def : TosaOp<"Pad", none, (ins Tensor<data>:$input1, Row<word, [2, 4, 6, 8, 10, 12]>:$padding, Row<data>:$pad_const),
             Tensor<data>, [Alike<["input1", "pad_const", "output"]>, keepsRank]>;
def : TosaOp<"Reshape", none, (ins Tensor<data>:$input1, perDimension:$shape), Tensor<data>, [keepsElements]>;
def : TosaOp<"Reverse", axis, (ins Tensor<data>:$input1), Tensor<data>, [AllTypesMatch<["input1", "output"]>]>;
def : TosaOp<"Slice", none, (ins Tensor<data>:$input1, perDimension:$start, perDimension:$size), Tensor<data>,
             [keepsElements]>;
def : TosaOp<"Tile", none, (ins Tensor<data>:$input1, perDimension:$multiples), Tensor<data>, [keepsElements, keepsRank]>;
def : TosaOp<"Transpose", (ins IntegerList<"32-bit signless integer elements attribute Attr with type = spirv::TensorArmType ">:$perms),
             (ins Tensor<data>:$input1), Tensor<data>, [keepsElements, keepsRank]>;

defvar rows = Tensor<whole # anyReal, [3]>;
def : TosaOp<"Gather", none, (ins rows:$values, Tensor<word, [2]>:$indices), rows, [Alike<["values", "output"]>]>;
def : TosaOp<"Scatter", none, (ins rows:$values_in, Tensor<word, [2]>:$indices, rows:$input), rows,
             [Alike<["values_in", "input", "values_out"]>, AllTypesMatch<["values_in", "values_out"]>],
             (outs rows:$values_out)>;

// Conversions

defvar anyInteger = Ints<[8, 16, 32, 64]>.of;
def : TosaOp<"Resize", (ins Tosa_Sampling:$mode),
             (ins Tensor<narrow # real, [4]>:$input, Row<word, [4]>:$scale, Row<word, [2]>:$offset, Row<word, [2]>:$border),
             Tensor<anyInteger # real, [4]>,
             [Table<"input", "output", [[I8, I8, I32], [I16, I16, I64], [F16, F16], [F32, F32], [BF16, BF16]]>]>;
def : TosaOp<"Cast", none, (ins Tensor<data>:$input), Tensor<whole # truth # anyReal>,
             [AllShapesMatch<["input", "output"]>,
              Table<"input", "output",
                    [[F16, F32, I16, I32, I8, F8E4M3FN, F8E5M2], [F32, F16, I16, I32, I8, BF16, F8E4M3FN, F8E5M2],
                     [I16, F16, F32, I32, I8, SPIRV_Bool, BF16], [I32, F16, F32, I16, I8, SPIRV_Bool, BF16],
                     [I8, F16, F32, I16, I32, SPIRV_Bool, BF16], [SPIRV_Bool, I16, I32, I8],
                     [BF16, F32, I16, I32, I8, F8E4M3FN, F8E5M2], [F8E4M3FN, F16, F32, BF16], [F8E5M2, F16, F32, BF16]]>]>;
def : TosaOp<"Rescale",
             (ins BoolAttr:$scale32, Tosa_Rounding:$rounding_mode, BoolAttr:$per_channel, BoolAttr:$input_unsigned,
                  BoolAttr:$output_unsigned),
             (ins Tensor<anyInteger>:$input, Tensor<Ints<[16, 32]>.of, [1]>:$multiplier, Tensor<byte, [1]>:$shift,
                  Row<anyInteger>:$input_zp, Row<whole>:$output_zp),
             Tensor<whole>,
             [AllShapesMatch<["input", "output"]>, Alike<["input", "input_zp"]>, Alike<["output", "output_zp"]>]>;
