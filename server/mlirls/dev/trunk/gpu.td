include "keywords.inc"
include "mlir/Dialect/GPU/IR/GPUOps.td"

// Enums

def : AppendCases<GPU_AddressSpaceEnum, 4, ["constant"]>;
def : AppendCases<GPU_AllReduceOperation, 13, ["minimumnumf", "maximumnumf"]>;
def : AppendCases<MMAElementWise, 14, ["truncf"]>;

def : BracketCase<["#gpu.all_reduce_op", "#gpu.broadcast", "#gpu.dim", "#gpu.mat_transpose_mode", "#gpu.mma_element_wise",
                   "#gpu.prune_2to4_spmat_flag", "#gpu.shuffle_mode", "#gpu.spgemm_work_estimation_or_compute_kind"]>;
def : BareCase<["gpu.block_*", "gpu.cluster_*", "gpu.global_id", "gpu.grid_dim", "gpu.thread_id"], "dimension">;
def : BareCase<["gpu.create_2to4_spmat"], "pruneFlag">;
def : BareCase<["gpu.sddmm*", "gpu.spgemm_copy", "gpu.spgemm_work_estimation_or_compute", "gpu.spmm*", "gpu.spmv*"], "modeA">;
def : BareCase<["gpu.sddmm*", "gpu.spgemm_copy", "gpu.spgemm_work_estimation_or_compute", "gpu.spmm*"], "modeB">;
def : BareCase<["gpu.spgemm_work_estimation_or_compute"], "kind">;
def : BareCase<["gpu.shuffle"], "mode">;
def : BareCase<["gpu.subgroup_broadcast"], "broadcast_type">;
def : BareCase<["gpu.subgroup_mma_elementwise"], "opType">;

// Kernels and launches

def : Amend<["gpu.binary", "gpu.module"]> { let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility); }
def : Respell<["gpu.binary", "gpu.module"], "$sym_name", "($sym_visibility^)? $sym_name">;

def DataLayoutAttr : Attr<CPred<"::llvm::isa<::mlir::DLTIQueryInterface>($_self)">,
                          "any attribute implementing the `DLTIQueryInterface` attr interface">;
def : Amend<["gpu.module"]> { let setArguments = (ins OptionalAttr<DataLayoutAttr>:$dlti); }
def : Respell<["gpu.module"], "attr-dict-with-keyword", "(`dlti` `=` $dlti^)? attr-dict-with-keyword">;

defvar BufferCount = OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>;
def : Amend<["gpu.func"]> {
  let setArguments = (ins SymbolNameAttr:$sym_name, OptionalAttr<StrAttr>:$sym_visibility,
                          BufferCount:$workgroup_attributions, UnitAttr:$kernel);
}
def : Amend<["gpu.launch"]> {
  let setArguments = (ins Optional<AnyType>:$asyncObject, UnitAttr:$cooperative, BufferCount:$workgroup_attributions);
}
def : Amend<["gpu.launch_func"]> { let setArguments = (ins UnitAttr:$cooperative); }
def : Respell<["gpu.launch_func"], "custom<LaunchFuncOperands>", "(`cooperative` $cooperative^)? custom<LaunchFuncOperands>">;

// Barriers and votes

def BarrierScope : KeywordEnum<GPU_Dialect, "BarrierScope", "barrier execution scope", ["subgroup", "workgroup", "cluster"], 1>;
def BarrierScopeAttr : KeywordAttr<GPU_Dialect, BarrierScope, "barrier_scope">;

def NamedBarrier : TypeDef<GPU_Dialect, "NamedBarrier"> {
  let mnemonic = "named_barrier";
  let summary = "named barrier type";
}

def : Amend<["gpu.barrier"]> {
  let arguments = (ins OptionalAttr<TypedArrayAttrBase<GPU_AddressSpaceAttr, "array of gpu.address_space attributes">>:$address_spaces,
                       Optional<NamedBarrier>:$named_barrier,
                       DefaultValuedAttr<BarrierScopeAttr, "::mlir::gpu::BarrierScope::workgroup">:$scope);
  let assemblyFormat = [{
    oilist(`named` `(` $named_barrier `:` type($named_barrier) `)` | `memfence` $address_spaces | `scope` $scope) attr-dict
  }];
  let hasVerifier = 1;
}

def InitializeNamedBarrierOp : GPU_Op<"initialize_named_barrier"> {
  let arguments = (ins I32:$member_count);
  let results = (outs NamedBarrier:$result);
  let assemblyFormat = "$member_count attr-dict `:` type($member_count) `->` qualified(type($result))";
}

def BallotOp : GPU_Op<"ballot"> {
  let arguments = (ins I1:$predicate);
  let results = (outs AnySignlessInteger:$result);
  let assemblyFormat = "$predicate attr-dict `:` type($result)";
}

// Matrices

def : Respell<["gpu.subgroup_mma_load_matrix", "gpu.subgroup_mma_store_matrix"], "attr-dict",
              "`leadDimension` $leadDimension (`transpose` $transpose^)? attr-dict">;
def : Respell<["gpu.subgroup_mma_compute"], "attr-dict",
              "(`a_transpose` $a_transpose^)? (`b_transpose` $b_transpose^)? attr-dict">;
