include "amendments.inc"
include "keywords.inc"
include "mlir/Dialect/OpenACC/OpenACCOps.td"

// Attributes and types

def : AppendCases<OpenACC_ReductionOperator, 12, ["maximumf", "minimumf", "maxnumf", "minnumf"]>;

def : BracketCase<["#acc.construct", "#acc.data_clause", "#acc.data_clause_modifier", "#acc.defaultvalue"]>;

class Flags<string name, string summary, string mnemonic, list<string> words, list<int> places>
    : KeywordAttr<OpenACC_Dialect, FlagEnum<OpenACC_Dialect, name, summary, ["none"] # words,
                                            [0] # !foreach(place, places, !shl(1, place))>, mnemonic>;
def Trunk_DescriptorKind : Flags<"DataDescKind", "OpenACC offload descriptor kind", "desc_kind",
                                 ["cfi", "memref", "openacc"], [0, 1, 12]>;
def Trunk_MapFlags : Flags<
    "MapFlags", "OpenACC offload map-type flags", "map_flags",
    ["to", "from", "delete", "ptr_and_obj", "private", "literal", "implicit", "devptr", "managed_devptr", "no_create",
     "gang_private", "worker_private", "vector_private", "init_zero", "device_resident", "if_present", "present",
     "descriptor", "reduction"],
    [0, 1, 3, 4] # !range(7, 12) # !range(13, 23)>;
def : Amend<[!cast<string>(Trunk_DescriptorKind.enum), !cast<string>(Trunk_MapFlags.enum)]> { string separator = ","; }

class Dimensions<string name, string mnemonic, string words = ""> : OpenACC_Attr<name, mnemonic> {
  let summary = words;
  let hasCustomAssemblyFormat = 1;
}
def Trunk_Dimension
    : Dimensions<"GPUParallelDim", "par_dim", "GPU parallel dimension for use in OpenACC parallelism assignment.">;
def Trunk_Dimensions : Dimensions<"GPUParallelDims", "par_dims",
                                  "List of GPU parallel dimensions for use in OpenACC parallelism assignment.">;
def : Dimensions<"ActiveParDims", "active_par_dims">;
def : OpenACC_Attr<"GPUBlockRedundant", "gpu_block_redundant">;

def Trunk_Private : OpenACC_Type<"Private", "private_type"> {
  let summary = "Handle type for privatized storage across parallel dimensions";
  let parameters = (ins "::mlir::Type":$baseTy);
  let assemblyFormat = "`<` $baseTy `>`";
}

// What stood in an op's braces is now a clause.

class Clause<string name, string value = "$" # name> { string format = "`" # name # "` `(` " # value # " `)`"; }
class Case<string name> : Clause<name, "enum($" # name # ")">;
class Word<string name> { string format = "`" # name # "` $" # name; }
class DeviceTypes<string name> { string format = "`" # name # "` custom<DeviceTypeArrayAttr>($" # name # ")"; }
class Trailing<list<string> targets, list<string> clauses>
    : Respell<targets, "attr-dict", "oilist(" # !interleave(clauses, " | ") # ") prop-dict attr-dict">;

defvar entries = !foreach(name, ["copyin", "create", "present", "nocreate", "attach", "deviceptr", "getdeviceptr",
                                 "update_device", "private", "firstprivate", "firstprivate_map", "reduction",
                                 "use_device", "cache", "declare_device_resident", "declare_link"], "acc." # name);
defvar dataClauses = [Case<"dataClause">.format] # !foreach(name, ["structured", "implicit", "name"], Clause<name>.format);
def : Respell<entries, ") `->`", "| " # !interleave(dataClauses, " | ") # ") prop-dict `->`">;
def : Trailing<["acc.copyout", "acc.update_host", "acc.delete", "acc.detach"], dataClauses>;

def : Amend<["acc.bounds"]> {
  let arguments = (ins Optional<IntOrIndex>:$lowerbound, Optional<IntOrIndex>:$upperbound, Optional<IntOrIndex>:$extent,
                       Optional<IntOrIndex>:$sourceExtent, Optional<IntOrIndex>:$stride,
                       DefaultValuedAttr<BoolAttr, "false">:$strideInBytes, Optional<IntOrIndex>:$startIdx);
}
def : Respell<["acc.bounds"], ") attr-dict",
              "| " # Clause<"sourceExtent", "$sourceExtent `:` type($sourceExtent)">.format # " | " #
                  Clause<"strideInBytes">.format # ") attr-dict">;

def : Trailing<["acc.parallel", "acc.serial", "acc.kernels"], [Word<"selfAttr">.format, Case<"defaultAttr">.format]>;
def : Trailing<["acc.data"], [Case<"defaultAttr">.format]>;
def : Trailing<["acc.host_data"], [Word<"ifPresent">.format]>;
def : Trailing<["acc.loop"],
               [Clause<"inclusiveUpperbound", "qualified($inclusiveUpperbound)">.format, Clause<"collapse">.format,
                Clause<"collapseDeviceType">.format, DeviceTypes<"seq">.format, DeviceTypes<"independent">.format,
                DeviceTypes<"auto_">.format, Word<"unstructured">.format]>;

class Standalone<list<string> targets, string clause>
    : Respell<targets, ") attr-dict", "| " # clause # ") prop-dict attr-dict">;
def : Standalone<["acc.exit_data"], Word<"finalize">.format>;
def : Standalone<["acc.update"], Word<"ifPresent">.format>;
def : Standalone<["acc.init", "acc.shutdown"], Clause<"device_types">.format>;
def : Standalone<["acc.set"], Clause<"device_type", "qualified($device_type)">.format>;

def : Amend<["acc.*.recipe", "acc.global_?tor", "acc.routine"]> {
  let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility);
}

// The ops into which constructs are lowered

class NewOp<string name, dag given, dag made, string format, list<Trait> traits = []> : OpenACC_Op<name, traits> {
  let arguments = given;
  let results = made;
  let assemblyFormat = format;
}
class WithBody<string name, dag given, dag made, string format, list<Trait> traits>
    : NewOp<name, given, made, format, traits> {
  let regions = (region AnyRegion:$region);
}
defvar variable = OpenACC_AnyPointerOrMappableType;
defvar pointer = OpenACC_PointerLikeTypeInterface;
defvar operator = (ins OpenACC_ReductionOperatorAttr:$reductionOperator);
defvar yields = SingleBlockImplicitTerminator<"YieldOp">;
defvar functional = " attr-dict `:` functional-type(operands, results)";
class Across<string before, string after> {
  string now = before # " (`par_dims` `(` qualified($par_dims)^ `)`)? " # after;
}

def OpenACC_ComputeRegionOp : OpenACC_Op<"compute_region",
                                         [AffineScope, IsolatedFromAbove, AttrSizedOperandSegments, yields]> {
  let arguments = (ins
    Variadic<Index>:$launchArgs, Variadic<AnyType>:$inputArgs,
    Optional<Type<CPred<"::llvm::isa<::mlir::gpu::AsyncTokenType>($_self)">, "GPU async token type">>:$stream,
    StrAttr:$origin, OptionalAttr<FlatSymbolRefAttr>:$kernel_func_name,
    OptionalAttr<FlatSymbolRefAttr>:$kernel_module_name);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region AnyRegion:$region);
  let hasCustomAssemblyFormat = 1;
}
def : WithBody<"predicate_region", (ins), (outs), "$region attr-dict", [NoTerminator]>;
def : NewOp<"par_width", (ins Optional<Index>:$launchArg, Trunk_Dimension:$par_dim), (outs Index:$output),
            "($launchArg^)? `par_dim` `(` qualified($par_dim) `)` attr-dict">;
def : Amend<["acc.par_width"]> { let otherFormats = ["($launchArg^)? attr-dict"]; }

def : Amend<["acc.kernel_environment"]> {
  let arguments = (ins Variadic<AnyType>:$dataClauseOperands, Optional<IntOrIndex>:$asyncOperand, UnitAttr:$asyncOnly,
                       Optional<IntOrIndex>:$waitDevnum, Variadic<IntOrIndex>:$waitOperands, UnitAttr:$waitOnly);
  let assemblyFormat = "oilist(" # !interleave([
      Clause<"dataOperands", "$dataClauseOperands `:` type($dataClauseOperands)">.format,
      "`async` custom<OperandWithKeywordOnly>($asyncOperand, type($asyncOperand), $asyncOnly)",
      Clause<"wait_devnum", "$waitDevnum `:` type($waitDevnum)">.format,
      "`wait` custom<OperandsWithKeywordOnly>($waitOperands, type($waitOperands), $waitOnly)"], " | ") #
      ") $region attr-dict";
}

def OpenACC_ReductionInitOp : WithBody<
    "reduction_init", !con((ins variable:$var, Variadic<OpenACC_DataBoundsType>:$bounds), operator),
    (outs variable:$result), "$var (`bounds` `(` $bounds^ `)`)? $reductionOperator `:` type($result) $region attr-dict",
    [AllTypesMatch<["var", "result"]>, yields]>;
def OpenACC_ReductionCombineRegionOp : WithBody<
    "reduction_combine_region", (ins variable:$destVar, variable:$srcVar), (outs),
    "$srcVar `into` $destVar `:` type($srcVar) $region attr-dict", [SameTypeOperands, yields]>;
def : NewOp<"reduction_combine",
            !con((ins variable:$destMemref, variable:$srcMemref), operator, (ins OptionalAttr<Trunk_Dimensions>:$par_dims)),
            (outs), Across<"$srcMemref `into` $destMemref $reductionOperator", "`:` type($destMemref) attr-dict">.now,
            [SameTypeOperands]>;

// These were written with `par_dims` in braces, and then as a property, before it became a clause.
multiclass Accumulation<string name, dag given, string before, string after> {
  def : NewOp<name, !con(given, operator, (ins Trunk_Dimensions:$par_dims)), (outs),
              before # " `par_dims` `(` qualified($par_dims) `)` " # after # " attr-dict">;
  def : Amend<["acc." # name]> { let otherFormats = [before # " " # after # " prop-dict attr-dict"]; }
}
defm : Accumulation<"reduction_accumulate", (ins AnyTypeOf<[AnyInteger, AnyFloat, AnyComplex]>:$value, OpenACC_PointerLikeType:$memref),
                    "$value `to` $memref $reductionOperator", "`:` type($value) `->` type($memref)">;
defm : Accumulation<"reduction_accumulate_array", (ins pointer:$memref, OpenACC_DataBoundsType:$bounds),
                    "$memref `bounds` `(` $bounds `)` $reductionOperator", "`:` type($memref)">;

def : NewOp<"privatize", (ins Variadic<Index>:$dynamicSizes, OptionalAttr<Trunk_Dimensions>:$par_dims),
            (outs Trunk_Private:$result), Across<"(`(` $dynamicSizes^ `)`)?", functional>.now>;
def : Amend<["acc.privatize"]> {
  let otherFormats = [!strconcat("(`(` $dynamicSizes^ `)`)? (`[` qualified($par_dims)^ `]`)?", functional)];
}
def : NewOp<"private_local", (ins Trunk_Private:$privatized), (outs AnyType:$output),
            !strconcat("$privatized prop-dict", functional)>;
def : NewOp<"unwrap_private", (ins Trunk_Private:$handle), (outs OpenACC_PointerLikeType:$result),
            "$handle attr-dict `:` qualified(type($handle)) `to` type($result)">;
def : NewOp<"gpu_shared_memory",
            (ins I64Attr:$num_copies, I64Attr:$static_upper_bound_bytes, Variadic<Index>:$dynamic_sizes,
                 OptionalAttr<I64Attr>:$dynamic_shared_memory_scaling_bytes,
                 OptionalAttr<I64Attr>:$dynamic_shared_memory_fixed_bytes),
            (outs AnyMemRef:$result), !strconcat("(`(` $dynamic_sizes^ `)`)? prop-dict", functional)>;
def : NewOp<"on_device", (ins IntOrIndex:$deviceType), (outs I1:$result),
            "$deviceType `:` type($deviceType) attr-dict `->` type($result)">;

def : NewOp<
    "map_info",
    (ins variable:$var, TypeAttr:$varType, Optional<AnyType>:$varPtrPtr, Variadic<OpenACC_DataBoundsType>:$bounds,
         Optional<AnyType>:$desc, Optional<AnyType>:$size, OptionalAttr<I64Attr>:$elementSize,
         OptionalAttr<StrAttr>:$name, OptionalAttr<AnyAttr>:$exitLoc, OptionalAttr<Trunk_DescriptorKind>:$descKind,
         OptionalAttr<Trunk_MapFlags>:$mapFlags),
    (outs variable:$accVar),
    "custom<Var>($var) `:` custom<VarPtrType>(type($var), $varType) oilist(" #
        !interleave(!foreach(name, ["varPtrPtr", "desc", "size"], Clause<name, "$" # name # " `:` type($" # name # ")">.format) #
                    !foreach(name, ["bounds", "elementSize", "name", "exitLoc"], Clause<name>.format) #
                    [Case<"descKind">.format, Case<"mapFlags">.format],
                    " | ") # ") prop-dict `->` type($accVar) attr-dict",
    [AttrSizedOperandSegments]>;

def : Amend<["acc.yield"]> {
  let dropTraits = ["HasParent"];
  let addTraits = [ParentOneOf<["FirstprivateRecipeOp", "LoopOp", "ParallelOp", "PrivateRecipeOp", "ReductionRecipeOp",
                                "SerialOp", "AtomicUpdateOp", "ComputeRegionOp", "ReductionInitOp",
                                "ReductionCombineRegionOp"]>];
}
