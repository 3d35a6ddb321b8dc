// The attributes of the llvm dialect, for llvm.td.

class LLVM_Bracketed<string name, string mnemonic, dag held, string inside = "struct(params)">
    : LLVM_Attr<name, mnemonic> {
  let parameters = held;
  let assemblyFormat = "`<` " # inside # " `>`";
}

// Functions

def LLVM_FunctionEntryCountAttr : LLVM_Bracketed<"FunctionEntryCount", "function_entry_count",
    (ins "uint64_t":$entry_count, OptionalArrayRefParameter<"uint64_t">:$imports)> {
  let summary = "LLVM function entry count profile metadata";
}

def LLVM_DenormalModeKind : I64EnumAttr<"DenormalModeKind", "", [
    I64EnumAttrCase<"ieee", 0>, I64EnumAttrCase<"preservesign", 1>, I64EnumAttrCase<"positivezero", 2>,
    I64EnumAttrCase<"dynamic", 3>, I64EnumAttrCase<"invalid", -1>]> {
  let cppNamespace = "::mlir::LLVM";
}
def LLVM_DenormalFPEnvAttr : LLVM_Bracketed<"DenormalFPEnv", "denormal_fpenv", (ins
    "DenormalModeKind":$default_output_mode, "DenormalModeKind":$default_input_mode,
    "DenormalModeKind":$float_output_mode, "DenormalModeKind":$float_input_mode)>;

def LLVM_MemProfContextSizeAttr : LLVM_Bracketed<"MemProfContextSize", "memprof_context_size",
    (ins "uint64_t":$id, "uint64_t":$size)>;
def LLVM_MemProfMIBAttr : LLVM_Bracketed<"MemProfMIB", "memprof_mib", (ins
    "DenseI64ArrayAttr":$call_stack, "StringAttr":$alloc_type,
    OptionalArrayRefParameter<"MemProfContextSizeAttr">:$context_sizes)>;

// Metadata

def LLVM_MDStringAttr : LLVM_Bracketed<"MDString", "md_string", (ins "StringAttr":$value), "$value">;
def LLVM_MDConstantAttr : LLVM_Bracketed<"MDConstant", "md_const", (ins "Attribute":$value), "$value">;
def LLVM_MDGlobalValueAttr : LLVM_Bracketed<"MDGlobalValue", "md_global_value",
    (ins "FlatSymbolRefAttr":$name), "$name">;
def LLVM_MDNullAttr : LLVM_Bracketed<"MDNull", "md_null", (ins "unsigned":$addressSpace), "$addressSpace">;
def LLVM_MDAddrSpaceCastAttr : LLVM_Bracketed<"MDAddrSpaceCast", "md_addrspacecast",
    (ins "Attribute":$arg, "unsigned":$addressSpace), "$arg `,` $addressSpace">;
def LLVM_MDNodeAttr : LLVM_Bracketed<"MDNode", "md_node",
    (ins OptionalArrayRefParameter<"Attribute">:$operands), "($operands^)?">;
def LLVM_FunctionMetadataAttr : LLVM_Bracketed<"FunctionMetadata", "func_metadata",
    (ins "StringAttr":$metadataName, "MDNodeAttr":$node), "$metadataName `,` $node">;

def LLVM_AnyMDAttr : AnyAttrOf<
    [LLVM_MDStringAttr, LLVM_MDConstantAttr, LLVM_MDGlobalValueAttr, LLVM_MDNullAttr, LLVM_MDAddrSpaceCastAttr,
     LLVM_MDNodeAttr],
    "LLVM metadata attribute (md_string, md_const, md_global_value, md_null, md_addrspacecast, or md_node)">;
def LLVM_MDNodeArrayAttr : TypedArrayAttrBase<LLVM_MDNodeAttr, "array of #llvm.md_node attributes">;
def LLVM_FunctionMetadataArrayAttr
    : TypedArrayAttrBase<LLVM_FunctionMetadataAttr, "array of #llvm.func_metadata attributes">;

// Debug information

class LLVM_ReadByHand<string type> : OptionalParameter<type> { let parser = "by hand"; }

def LLVM_DISourceLanguageNameAttr : LLVM_Bracketed<"DISourceLanguageName", "di_source_language_name", (ins
    LLVM_ReadByHand<"unsigned">:$language, LLVM_ReadByHand<"unsigned">:$name,
    OptionalParameter<"std::optional<uint32_t>">:$version, LLVM_ReadByHand<"unsigned">:$dialect)>;

def : Amend<["#llvm.di_compile_unit"]> {
  let parameters = (ins
    OptionalParameter<"DistinctAttr">:$recId, OptionalParameter<"bool">:$isRecSelf,
    OptionalParameter<"DistinctAttr">:$id, LLVM_ReadByHand<"DISourceLanguageNameAttr">:$sourceLanguage,
    OptionalParameter<"DIFileAttr">:$file, OptionalParameter<"StringAttr">:$producer,
    OptionalParameter<"bool">:$isOptimized, OptionalParameter<"DIEmissionKind">:$emissionKind,
    OptionalParameter<"bool">:$isDebugInfoForProfiling, OptionalParameter<"DINameTableKind">:$nameTableKind,
    OptionalParameter<"StringAttr">:$splitDebugFilename, OptionalArrayRefParameter<"DINodeAttr">:$importedEntities);
}
def : Amend<["#llvm.di_basic_type", "#llvm.di_string_type"]> {
  let setParameters = (ins OptionalParameter<"StringAttr">:$name);
}
def : Amend<["#llvm.di_string_type"]> { let setParameters = (ins OptionalParameter<"DITypeAttr">:$charType); }

// A list ends a struct, so it is dropped and set again to stay last.
def : Amend<["#llvm.di_composite_type"]> { let dropParts = ["elements"]; }
def : Amend<["#llvm.di_composite_type"]> {
  let setParameters = (ins
    OptionalParameter<"StringAttr">:$identifier, OptionalParameter<"DIDerivedTypeAttr">:$discriminator,
    OptionalArrayRefParameter<"DINodeAttr">:$elements);
}
def : Amend<["#llvm.loop_annotation"]> { let dropParts = ["parallelAccesses"]; }
def : Amend<["#llvm.loop_annotation"]> {
  let setParameters = (ins
    OptionalParameter<"DistinctAttr">:$id, OptionalParameter<"uint32_t">:$align,
    OptionalArrayRefParameter<"AccessGroupAttr">:$parallelAccesses);
}

def : Amend<["#llvm.di_derived_type"]> {
  let setParameters = (ins
    OptionalParameter<"DIFileAttr">:$file, OptionalParameter<"uint32_t">:$line, OptionalParameter<"DIScopeAttr">:$scope,
    OptionalParameter<"DIFlags">:$flags, OptionalParameter<"Attribute">:$extraData);
}
def : Amend<["#llvm.di_subprogram"]> {
  let setParameters = (ins OptionalArrayRefParameter<"Attribute">:$retainedNodes);
}
