include "amendments.inc"
include "mlir/Dialect/LLVMIR/LLVMIntrinsicOps.td"
include "mlir/Dialect/LLVMIR/LLVMOps.td"
include "mlir/Dialect/LLVMIR/LLVMTypes.td"

defvar Fastmath = "(`fastmath` `` $fastmathFlags^)? attr-dict";
defvar FastmathFlag = (ins DefaultValuedAttr<LLVM_FastmathFlagsAttr, "{}">:$fastmathFlags);

include "llvm-attributes.inc"
include "llvm-intrinsics.inc"

def LLVMByteType : TypeDef<LLVM_Dialect, "LLVMByte", [VectorElementTypeInterface]> {
  let mnemonic = "byte";
  let parameters = (ins "unsigned":$bitWidth);
  let assemblyFormat = "`<` $bitWidth `>`";
  let genVerifyDecl = 1;
}

// Values

def : Amend<["llvm.fpext", "llvm.fptrunc"]> { let setArguments = FastmathFlag; }
def : Amend<["llvm.icmp", "llvm.fcmp"]> {
  let assemblyFormat = "custom<CmpPredicate>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)";
}
def : Respell<!foreach(name, ["fadd", "fsub", "fmul", "fdiv", "frem", "fneg", "fcmp", "fpext", "fptrunc", "select"],
                       "llvm." # name), "attr-dict", Fastmath>;

def LLVM_PtrToAddrOp : LLVM_CastOp<"ptrtoaddr", "PtrToAddr", LLVM_ScalarOrVectorOf<LLVM_AnyPointer>,
                                   LLVM_ScalarOrVectorOf<AnySignlessInteger>> {
  let hasVerifier = 1;
}

def : Amend<["llvm.mlir.none"]> {
  let results = (outs Token:$res);
  let addTraits = [TokenProducerTrait];
}

def : Amend<["llvm.inline_asm"]> { let setArguments = (ins UnitAttr:$convergent); }
def : Respell<["llvm.inline_asm"], "(`asm_dialect`", "(`convergent` $convergent^)? (`asm_dialect`">;

// Memory

def : Amend<["llvm.getelementptr"]> { let setArguments = (ins OptionalAttr<LLVM_ConstantRangeAttr>:$inrange); }
def : Respell<["llvm.getelementptr"], "$base", "(`inrange` $inrange^)? $base">;

def : Amend<["llvm.load"]> {
  let setArguments = (ins UnitAttr:$noundef, OptionalAttr<LLVM_ConstantRangeAttr>:$range);
  let assemblyFormat = [{
    (`volatile` $volatile_^)? $addr (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?
    oilist(`invariant` $invariant | `invariant_group` $invariantGroup | `dereferenceable` `` $dereferenceable
           | `noundef` $noundef | `range` `` $range)
    attr-dict `:` qualified(type($addr)) `->` type($res)
  }];
}
def : Respell<["llvm.load", "llvm.store", "llvm.atomicrmw", "llvm.cmpxchg"], "attr-dict", "prop-dict attr-dict">;

def LLVM_TrunkAtomicBinOp : I64EnumAttr<"AtomicBinOp", AtomicBinOp.summary, AtomicBinOp.enumerants # [
    I64EnumAttrCase<"fmaximumnum", 21>, I64EnumAttrCase<"fminimumnum", 22>]> {
  let cppNamespace = "::mlir::LLVM";
}
def : Replace<"AtomicBinOp", "LLVM_TrunkAtomicBinOp">;
def : Amend<["llvm.atomicrmw"]> { let setArguments = (ins UnitAttr:$ignore_denormal_mode); }
def : Respell<["llvm.atomicrmw"], "$bin_op", "(`ignore_denormal_mode` $ignore_denormal_mode^)? $bin_op">;

// Branches

def : Respell<["llvm.br", "llvm.cond_br"], "attr-dict", "(`loop_annotation` `=` $loop_annotation^)? attr-dict">;
def : Respell<["llvm.switch"], "attr-dict", "(`weights` `(` $branch_weights^ `)`)? attr-dict">;

// Functions and calls

def : Amend<["llvm.func", "llvm.call", "llvm.invoke"]> {
  let setArguments = (ins OptionalAttr<DictionaryAttr>:$default_func_attrs, UnitAttr:$uniform_work_group_size);
}
def : Amend<["llvm.func", "llvm.call"]> {
  let setArguments = (ins
    UnitAttr:$noreturn, UnitAttr:$returns_twice, UnitAttr:$hot, UnitAttr:$cold, UnitAttr:$noduplicate,
    UnitAttr:$no_caller_saved_registers, UnitAttr:$nocallback, UnitAttr:$optsize, UnitAttr:$minsize,
    UnitAttr:$save_reg_params, OptionalAttr<StrAttr>:$modular_format, OptionalAttr<StrAttr>:$zero_call_used_regs,
    OptionalAttr<ArrayAttr>:$nobuiltins, OptionalAttr<DenseI32ArrayAttr>:$allocsize);
}
def : Amend<["llvm.call"]> {
  let setArguments = (ins UnitAttr:$builtin, UnitAttr:$nobuiltin, OptionalAttr<StrAttr>:$trap_func_name);
}
def : Amend<["llvm.func"]> {
  let setArguments = (ins
    OptionalAttr<LLVM_FunctionEntryCountAttr>:$function_entry_count,
    OptionalAttr<LLVM_DenormalFPEnvAttr>:$denormal_fpenv,
    OptionalAttr<LLVM_FunctionMetadataArrayAttr>:$function_metadata,
    OptionalAttr<BoolAttr>:$use_sample_profile, OptionalAttr<BoolAttr>:$disable_tail_calls,
    OptionalAttr<StrAttr>:$sample_profile_suffix_elision_policy);
  let dropParts = ["no_infs_fp_math", "no_nans_fp_math", "denormal_fp_math", "denormal_fp_math_f32"];
}

// Symbols

def : Amend<["llvm.mlir.global", "llvm.mlir.alias", "llvm.mlir.ifunc", "llvm.comdat", "llvm.comdat_selector"]> {
  let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility);
}
def : Respell<["llvm.comdat", "llvm.comdat_selector"], "$sym_name", "($sym_visibility^)? $sym_name">;
def : Respell<["llvm.mlir.ifunc"], "custom<LLVMLinkage>", "($sym_visibility^)? custom<LLVMLinkage>">;
def : Respell<["llvm.mlir.ifunc"], "attr-dict",
              "oilist<`,`>(`dso_local` $dso_local | `addr_space` `=` $address_space) attr-dict">;

def LLVM_ThreadLocalMode : I64EnumAttr<"ThreadLocalMode", "TLS Mode", [
    I64EnumAttrCase<"NotThreadLocal", 0, "">, I64EnumAttrCase<"generaldynamic", 1>, I64EnumAttrCase<"localdynamic", 2>,
    I64EnumAttrCase<"initialexec", 3>, I64EnumAttrCase<"localexec", 4>]> {
  let cppNamespace = "::mlir::LLVM";
}
def : Amend<["llvm.mlir.global", "llvm.mlir.alias"]> {
  let setArguments = (ins DefaultValuedAttr<LLVM_ThreadLocalMode, "ThreadLocalMode::NotThreadLocal">:$tls_mode);
  let dropParts = ["thread_local_"];
}
def : Amend<["llvm.mlir.global"]> {
  let setArguments = (ins OptionalAttr<FlatSymbolRefAttr>:$associated, OptionalAttr<ArrayAttr>:$absolute_symbol);
}

// Metadata

def LLVM_NamedMetadataOp : LLVM_Op<"named_metadata"> {
  let arguments = (ins StrAttr:$metadata_name, LLVM_MDNodeArrayAttr:$nodes);
  let assemblyFormat = "$metadata_name $nodes attr-dict";
}

def LLVM_MetadataType : Type<CPred<"::llvm::isa<::mlir::LLVM::LLVMMetadataType>($_self)">, "LLVM metadata type">,
                        BuildableType<"::mlir::LLVM::LLVMMetadataType::get($_builder.getContext())">;
def LLVM_MetadataAsValueOp : LLVM_Op<"mlir.metadata_as_value", [Pure, ConstantLike]> {
  let arguments = (ins LLVM_AnyMDAttr:$metadata);
  let results = (outs LLVM_MetadataType:$res);
  let assemblyFormat = "$metadata attr-dict";
}
