include "amendments.inc"
include "keywords.inc"
include "mlir/Dialect/OpenMP/OpenMPOps.td"

// Attributes and types

class Choice<string name, string summary, string mnemonic, list<string> words>
    : EnumAttr<OpenMP_Dialect, KeywordEnum<OpenMP_Dialect, name, summary, words>, mnemonic> {
  let assemblyFormat = "`(` $value `)`";
}
def Trunk_AccessGroup : Choice<"AccessGroupModifier", "access group modifier", "access_group_modifier", ["cgroup"]>;
def Trunk_Fallback : Choice<"FallbackModifier", "fallback modifier", "fallback_modifier", ["abort", "null", "default_mem"]>;
def Trunk_Severity : Choice<"ClauseSeverity", "severity clause", "clause_severity", ["warning", "fatal"]>;
def Trunk_Interop : Choice<"InteropType", "interop type", "interop_type", ["target", "targetsync"]>;
def Trunk_Kernel : Choice<"KernelType", "target execution mode, mirroring the `OMPTgtExecModeFlags` LLVM enum",
                          "kernel_type", ["bare", "generic", "spmd", "spmd_no_loop"]>;
def : Choice<"LinearModifier", "linear modifier", "linear_modifier", ["val", "ref", "uval"]>;

def : Amend<["ClauseMapFlags"]> {
  list<EnumCase> enumerants = !foreach(case, ClauseMapFlags.enumerants,
                                       !if(!eq(case.str, "attach_none"), I32BitEnumAttrCaseBit<"attach_never", 14>, case));
}
def : BracketCase<!foreach(name, ["bindkind", "cancellationconstructtype", "clause_map_flags", "clause_requires",
                                  "grainsizetype", "memoryorderkind", "numtaskstype", "numthreadstype", "order_mod",
                                  "orderkind", "procbindkind", "sched_mod", "schedulekind"], "#omp." # name)>;
class OptionalCase<EnumInfo cases> : EnumParameter<cases> { let defaultValue = "{}"; }
def : Amend<["#omp.declaretarget"]> {
  let setParameters = (ins OptionalCase<DeclareTargetDeviceType>:$device_type,
                           OptionalCase<DeclareTargetCaptureClause>:$capture_clause, OptionalParameter<"bool">:$implicit);
}

def Trunk_Iterated : OpenMP_Type<"Iterated", "iterated"> {
  let summary = "OpenMP iterator-produced list handle";
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
}
def Trunk_Affinity : OpenMP_Type<"AffinityEntry", "affinity_entry_ty"> {
  let summary = "Type for representing omp affinity clause locator information";
  let parameters = (ins "::mlir::Type":$addrType, "::mlir::Type":$lenType);
  let assemblyFormat = "`<` $addrType `,` $lenType `>`";
}

// Clauses

class Clause<dag given, list<string> spellings> : OpenMP_Clause<false, false, false, false, false> {
  let arguments = given;
  let optAssemblyFormat = !interleave(spellings, " | ");
}
class Call<string word, string inside = "$" # word> { string text = "`" # word # "` `(` " # inside # " `)`"; }
class Typed<string word, string group> : Call<word, "$" # group # " `:` type($" # group # ")">;

def Allocate : Clause<!con(OpenMP_AllocateClause.arguments, (ins OptionalAttr<DenseI64ArrayAttr>:$allocate_alignments,
                                                                 OptionalAttr<DenseI64ArrayAttr>:$allocate_private_indices)),
                      [OpenMP_AllocateClause.optAssemblyFormat, Call<"allocate_alignments">.text,
                       Call<"allocate_private_indices">.text]>;
def Affinity : Clause<(ins Variadic<Trunk_Iterated>:$iterated, Variadic<Trunk_Affinity>:$affinity_vars),
                      [Call<"affinity", "custom<Locators>($affinity_vars, type($affinity_vars), $iterated, type($iterated))">.text]>;
def Depend : Clause<!con(OpenMP_DependClause.arguments, (ins OptionalAttr<TaskDependArrayAttr>:$depend_iterated_kinds,
                                                             Variadic<Trunk_Iterated>:$depend_iterated)),
                    [Call<"depend", "custom<Dependences>($depend_vars, type($depend_vars), $depend_kinds, "
                                    "$depend_iterated, type($depend_iterated), $depend_iterated_kinds)">.text]>;
def GroupMemory : Clause<(ins OptionalAttr<Trunk_AccessGroup>:$dyn_groupprivate_access_group,
                              OptionalAttr<Trunk_Fallback>:$dyn_groupprivate_fallback,
                              Optional<AnyInteger>:$dyn_groupprivate_size),
                         [Call<"dyn_groupprivate", "custom<GroupMemory>($dyn_groupprivate_access_group, "
                               "$dyn_groupprivate_fallback, $dyn_groupprivate_size, type($dyn_groupprivate_size))">.text]>;
def Linear : Clause<(ins Variadic<AnyType>:$linear_vars, Variadic<AnyType>:$linear_step_vars,
                         OptionalAttr<ArrayAttr>:$linear_var_types, OptionalAttr<ArrayAttr>:$linear_modifiers),
                    [Call<"linear", "custom<LinearVariables>($linear_vars, type($linear_vars), $linear_step_vars, "
                                    "type($linear_step_vars), $linear_modifiers)">.text, Call<"linear_var_types">.text]>;
defvar maps = !con(OpenMP_MapClause.arguments, (ins Variadic<Trunk_Iterated>:$map_iterated));
def Map : Clause<maps, [OpenMP_MapClause.optAssemblyFormat, Typed<"map_iterated", "map_iterated">.text]>;
def BoundMap : Clause<maps, [Typed<"map_iterated", "map_iterated">.text]>;
def NumTeams : Clause<(ins Optional<AnyInteger>:$num_teams_lower, Variadic<AnyInteger>:$num_teams_upper_vars),
                      [Call<"num_teams", "($num_teams_lower^ `:` type($num_teams_lower))? `to` "
                                         "$num_teams_upper_vars `:` type($num_teams_upper_vars)">.text]>;
def NumThreads : Clause<(ins Variadic<IntLikeType>:$num_threads_vars), [Typed<"num_threads", "num_threads_vars">.text]>;
def ThreadLimit : Clause<(ins Variadic<AnyInteger>:$thread_limit_vars), [Typed<"thread_limit", "thread_limit_vars">.text]>;
def UnboundReduction : Clause<OpenMP_InReductionClause.arguments,
                              [Call<"in_reduction", "custom<Reduced>($in_reduction_vars, type($in_reduction_vars), "
                                                    "$in_reduction_byref, $in_reduction_syms)">.text]>;
def Allocator : Clause<(ins Optional<AnyInteger>:$allocator), [Typed<"allocator", "allocator">.text]>;

class Clauses<list<OpenMP_Clause> clauses> {
  dag given = !foldl((ins), clauses, all, clause, !con(all, clause.arguments));
  string format = "oilist(" # !interleave(!filter(text, !foreach(clause, clauses, clause.optAssemblyFormat),
                                                  !not(!empty(text))), " | ") # ")";
}
// What follows the clauses in the format of one of the release's ops.
class RegionOf<OpenMP_Op op> { string text = !substr(op.assemblyFormat, !size(op.clausesAssemblyFormat)); }

// Ops of the release

class WithClauses<list<string> targets, list<OpenMP_Clause> clauses, string rest> : Amend<targets> {
  let arguments = Clauses<clauses>.given;
  let assemblyFormat = Clauses<clauses>.format # " " # rest;
}
defvar reducing = RegionOf<ParallelOp>.text;
defvar privatizing = RegionOf<SingleOp>.text;

def : WithClauses<["omp.parallel"], [Allocate, OpenMP_IfClause, NumThreads, OpenMP_PrivateClause, OpenMP_ProcBindClause,
                                     OpenMP_ReductionClause], reducing>;
def : WithClauses<["omp.teams"], [Allocate, GroupMemory, OpenMP_IfClause, NumTeams, OpenMP_PrivateClause,
                                  OpenMP_ReductionClause, ThreadLimit], reducing>;
defvar ofSections = [Allocate, OpenMP_NowaitClause, OpenMP_PrivateClause, OpenMP_ReductionClause];
def : WithClauses<["omp.sections"], ofSections, reducing>;
def : WithClauses<["omp.single"], [Allocate, OpenMP_CopyprivateClause, OpenMP_NowaitClause, OpenMP_PrivateClause],
                  privatizing>;
def : WithClauses<["omp.wsloop"], [Allocate, Linear, OpenMP_NowaitClause, OpenMP_OrderClause, OpenMP_OrderedClause,
                                   OpenMP_PrivateClause, OpenMP_ReductionClause, OpenMP_ScheduleClause], reducing>;
def : WithClauses<["omp.simd"], [OpenMP_AlignedClause, OpenMP_IfClause, Linear, OpenMP_NontemporalClause,
                                 OpenMP_OrderClause, OpenMP_PrivateClause, OpenMP_ReductionClause, OpenMP_SafelenClause,
                                 OpenMP_SimdlenClause], reducing>;
def : WithClauses<["omp.distribute"], [Allocate, OpenMP_DistScheduleClause, OpenMP_OrderClause, OpenMP_PrivateClause],
                  privatizing>;
def : WithClauses<["omp.task"], [Affinity, Allocate, Depend, OpenMP_FinalClause, OpenMP_IfClause,
                                 OpenMP_InReductionClause, OpenMP_MergeableClause, OpenMP_PriorityClause,
                                 OpenMP_PrivateClause, OpenMP_UntiedClause, OpenMP_DetachClause], RegionOf<TaskOp>.text>;
def : WithClauses<["omp.taskgroup"], [Allocate, OpenMP_TaskReductionClause], RegionOf<TaskgroupOp>.text>;
def : WithClauses<["omp.taskwait"], [Depend, OpenMP_NowaitClause], "attr-dict">;
def : WithClauses<["omp.target_data"], [OpenMP_DeviceClause, OpenMP_IfClause, Map, OpenMP_UseDeviceAddrClause,
                                        OpenMP_UseDevicePtrClause], RegionOf<TargetDataOp>.text>;
def : WithClauses<["omp.target_enter_data", "omp.target_exit_data", "omp.target_update"],
                  [Depend, OpenMP_DeviceClause, OpenMP_IfClause, Map, OpenMP_NowaitClause], "attr-dict">;
def : WithClauses<["omp.declare_mapper.info"], [Map], "attr-dict">;
def : Amend<["omp.taskwait", "omp.declare_mapper.info", "omp.allocate_dir"]> { let addTraits = [AttrSizedOperandSegments]; }

defvar ofTarget = Clauses<[Allocate, Depend, OpenMP_DeviceClause, GroupMemory, OpenMP_HasDeviceAddrClause,
                           OpenMP_HostEvalClause, OpenMP_IfClause, UnboundReduction, OpenMP_IsDevicePtrClause, BoundMap,
                           OpenMP_NowaitClause, OpenMP_PrivateClause, ThreadLimit]>;
defvar targetBody = !strconcat(
    ofTarget.format, " custom<MappedRegion>($region, ",
    !interleave(!foreach(group, ["has_device_addr", "host_eval", "map", "private"],
                         "$" # group # "_vars, type($" # group # "_vars)"), ", "),
    ", $private_syms, $private_needs_barrier, $private_maps) attr-dict");
def : Amend<["omp.target"]> {
  let arguments = !con(ofTarget.given, (ins OptionalAttr<DenseI64ArrayAttr>:$private_maps,
                                            OptionalAttr<Trunk_Kernel>:$kernel_type));
  let assemblyFormat = !strconcat("`kernel_type` $kernel_type ", targetBody);
  let otherFormats = [targetBody];
}

def : Amend<["omp.map.info"]> {
  let dropParts = ["var_type"];
  let setArguments = (ins TypeAttr:$var_ptr_type, OptionalAttr<TypeAttr>:$var_ptr_ptr_type);
}
def : Respell<["omp.map.info"], "$var_type", "$var_ptr_type">;
def : Respell<["omp.map.info"], "type($var_ptr_ptr)", "type($var_ptr_ptr) `,` $var_ptr_ptr_type">;
def : Respell<["omp.map.info"], ") `->`", "| " # Call<"name">.text # " | " # Call<"partial_map">.text # ") `->`">;
def : Respell<["omp.map.bounds"], ") attr-dict", "| " # Call<"stride_in_bytes">.text # ") attr-dict">;
def : Respell<["omp.declare_reduction"], "$sym_name", "$sym_name (`byref_element_type` `(` $byref_element_type^ `)`)?">;
def : Amend<["omp.private", "omp.declare_reduction", "omp.declare_mapper", "omp.critical.declare"]> {
  let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility);
}
def : Amend<["omp.flush"]> { let arguments = (ins Variadic<AnyType>:$varList); }
defvar listed = (ins Variadic<AnyType>:$varList);
def : Amend<["omp.allocate_dir"]> {
  let arguments = !con(listed, Clauses<[OpenMP_AlignClause, Allocator]>.given);
  let assemblyFormat = "`(` $varList `:` type($varList) `)` " # Clauses<[OpenMP_AlignClause, Allocator]>.format # " attr-dict";
}
def : Amend<["omp.yield"]> {
  let dropTraits = ["HasParent"];
  let addTraits = [ParentOneOf<["AtomicUpdateOp", "AtomicCompareOp", "DeclareReductionOp", "LoopNestOp",
                                "PrivateClauseOp", "IteratorOp"]>];
}

// New ops

class NewOp<string name, dag given, string format, list<Trait> traits = [], dag made = (outs)>
    : Op<OpenMP_Dialect, name, traits> {
  let arguments = given;
  let results = made;
  let assemblyFormat = format;
}
class Directive<string name, list<OpenMP_Clause> clauses, dag subject = (ins), string opening = "">
    : NewOp<name, !con(subject, Clauses<clauses>.given), opening # " " # Clauses<clauses>.format # " attr-dict",
            [AttrSizedOperandSegments]>;
class Construct<string name, list<OpenMP_Clause> clauses, string rest, list<Trait> traits = []>
    : NewOp<name, Clauses<clauses>.given, Clauses<clauses>.format # " " # rest,
            !listconcat([AttrSizedOperandSegments, BlockArgOpenMPOpInterface], traits)> {
  let regions = (region AnyRegion:$region);
}

def : Construct<"scope", ofSections, reducing>;
def : Drop<["omp.taskloop"]>;
def : Construct<"taskloop.context",
                [Allocate, OpenMP_FinalClause, OpenMP_GrainsizeClause, OpenMP_IfClause, OpenMP_InReductionClause,
                 OpenMP_MergeableClause, OpenMP_NogroupClause, OpenMP_NumTasksClause, OpenMP_PriorityClause,
                 OpenMP_PrivateClause, OpenMP_ReductionClause, OpenMP_UntiedClause],
                RegionOf<TaskloopOp>.text, [AutomaticAllocationScope, SingleBlock]>;
def : NewOp<"taskloop.wrapper", (ins), "$region attr-dict", [LoopWrapperInterface, NoTerminator, SingleBlock]> {
  let regions = (region AnyRegion:$region);
}

defvar atomically = Clauses<[OpenMP_HintClause, OpenMP_MemoryOrderClause]>;
def AtomicCompareOp : NewOp<
    "atomic.compare",
    !con((ins OpenMP_PointerLikeType:$x, UnitAttr:$weak, OptionalAttr<MemoryOrderKindAttr>:$fail_memory_order),
         atomically.given),
    !strconcat(atomically.format, " $x `:` type($x) $region oilist(`weak` $weak | ",
               Call<"fail_memory_order", "custom<ClauseAttr>($fail_memory_order)">.text, ") attr-dict"),
    [SingleBlockImplicitTerminator<"YieldOp">]> {
  let regions = (region SizedRegion<1>:$region);
}

def IteratorOp : NewOp<
    "iterator",
    (ins Variadic<IntLikeType>:$loop_lower_bounds, Variadic<IntLikeType>:$loop_upper_bounds,
         Variadic<IntLikeType>:$loop_steps, UnitAttr:$loop_inclusive),
    "custom<IteratorRanges>($region, " #
        !interleave(!foreach(group, ["lower_bounds", "upper_bounds", "steps"],
                             "$loop_" # group # ", type($loop_" # group # ")"), ", ") #
        ") `->` qualified(type($iterated)) attr-dict",
    [AttrSizedOperandSegments, SingleBlock], (outs Trunk_Iterated:$iterated)> {
  let regions = (region SizedRegion<1>:$region);
}
def : NewOp<"affinity_entry", (ins OpenMP_PointerLikeType:$addr, IntLikeType:$len),
            "$addr `,` $len `:` `(` type($addr) `,` type($len) `)` `->` qualified(type($entry)) attr-dict", [],
            (outs Trunk_Affinity:$entry)>;

def : Directive<"declare_simd",
                [OpenMP_AlignedClause, Clause<(ins UnitAttr:$inbranch), ["`inbranch` $inbranch"]>, Linear,
                 Clause<(ins UnitAttr:$notinbranch), ["`notinbranch` $notinbranch"]>, OpenMP_SimdlenClause,
                 Clause<(ins Variadic<OpenMP_PointerLikeType>:$uniform_vars),
                        [Call<"uniform", "custom<TypedValues>($uniform_vars, type($uniform_vars))">.text]>]>;
def : Directive<"allocate_free", [Allocator], listed, "`(` $varList `:` type($varList) `)`">;
defvar object = (ins OpenMP_PointerLikeType:$interop_var);
defvar ofInterop = [OpenMP_DeviceClause, Depend, OpenMP_NowaitClause];
foreach action = ["use", "destroy"] in
  def : Directive<"interop." # action, ofInterop, object, "$interop_var `:` type($interop_var)">;
def : Directive<"interop.init",
                !listconcat([Clause<(ins OptionalAttr<I64ArrayAttr>:$prefer_type), [Call<"prefer_type">.text]>], ofInterop),
                !con(object, (ins TypedArrayAttrBase<Trunk_Interop, "interop type array">:$interop_types)),
                "$interop_var `:` type($interop_var) " # Call<"interop_types">.text>;
def : NewOp<"error", (ins Trunk_Severity:$severity, OptionalAttr<StrAttr>:$message, Optional<AnyType>:$message_expr),
            "`severity` $severity oilist(" # Call<"message">.text # " | " # Typed<"message_expr", "message_expr">.text #
                ") attr-dict">;
def : NewOp<"groupprivate", (ins FlatSymbolRefAttr:$sym_name, OptionalAttr<DeclareTargetDeviceTypeAttr>:$device_type),
            "$sym_name (`device_type` $device_type^)? `:` type($gp_addr) attr-dict", [],
            (outs OpenMP_PointerLikeType:$gp_addr)>;

defvar extent = (ins TypeAttr:$mem_elem_type, AnySignlessInteger:$mem_array_size,
                     ConfinedAttr<OptionalAttr<I64Attr>, [IntPositive]>:$mem_alignment);
defvar sized = "$mem_array_size `x` $mem_elem_type `:` `(` type($mem_array_size) `)` (`align` `(` $mem_alignment^ `)`)?";
def : NewOp<"alloc_shared_mem", extent, !strconcat(sized, " `->` type($result) attr-dict"), [],
            (outs OpenMP_PointerLikeType:$result)>;
def : NewOp<"free_shared_mem", !con(extent, (ins OpenMP_PointerLikeType:$heapref)),
            !strconcat("`[` ", sized, " `]` $heapref `:` type($heapref) attr-dict")>;

class Unrolling<string name, dag settings> : Op<OpenMP_Dialect, name> {
  let arguments = !con((ins CanonicalLoopInfoType:$applyee), settings);
  let hasCustomAssemblyFormat = 1;
}
def : Unrolling<"unroll_full", (ins)>;
def : Unrolling<"unroll_partial", (ins ConfinedAttr<I64Attr, [IntPositive]>:$unroll_factor)>;
def : NewOp<"fuse",
            (ins Variadic<CanonicalLoopInfoType>:$generatees, Variadic<CanonicalLoopInfoType>:$applyees,
                 OptionalAttr<I64Attr>:$first, OptionalAttr<I64Attr>:$count),
            "custom<LoopTransformClis>($generatees, $applyees) "
            "oilist(`looprange` `(` `first` `=` $first `,` `count` `=` $count `)`) attr-dict",
            [AttrSizedOperandSegments]>;
