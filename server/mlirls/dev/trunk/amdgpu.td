include "rocdl_attributes.inc"
include "mlir/Dialect/AMDGPU/IR/AMDGPU.td"
include "mlir/IR/BuiltinTypeInterfaces.td"

class FlagClauses<list<string> names> {
  string format = !interleave(!foreach(name, names, "`" # name # "` $" # name), " | ");
  dag arguments = !dag(ins, !listsplat(UnitAttr, !size(names)), names);
}
class ValueClauses<list<string> names> {
  string format = !interleave(!foreach(name, names, "`" # name # "` `(` $" # name # " `)`"), " | ");
}
class Clauses<list<string> targets, string clauses> : Respell<targets, "attr-dict", "oilist(" # clauses # ") attr-dict">;

// Lanes

def : Drop<["#amdgpu.mfma_perm_b", "#amdgpu.sched_barrier_opt"]>;
def : Amend<["amdgpu.sched_barrier"]> { let setArguments = (ins InstructionMaskAttr:$opts); }
def : BareCase<["amdgpu.sched_barrier"], "opts">;

def LaneScalar : Type<And<[CPred<"$_self.isIntOrFloat()">, CPred<"$_self.getIntOrFloatBitWidth() <= 64">]>,
                      "integer or float with element bitwidth <= 64">;
def LaneValue : AnyTypeOf<[LaneScalar, FixedVectorOfRankAndType<[1], [LaneScalar]>]>;

def : BracketCase<["#amdgpu.dpp_perm"]>;
def : BareCase<["amdgpu.dpp"], "kind">;
def : Amend<["amdgpu.dpp"]> { let setArguments = (ins LaneValue:$old, LaneValue:$src); }
def : Clauses<["amdgpu.dpp"], ValueClauses<["row_mask", "bank_mask", "bound_ctrl"]>.format>;
def : Clauses<["amdgpu.permlane_swap"], ValueClauses<["fetch_inactive", "bound_ctrl"]>.format>;

def PermlaneVarOp : AMDGPU_Op<"permlane_var", [AllTypesMatch<["result", "src"]>]> {
  defvar Off = DefaultValuedAttr<BoolAttr, "false">;
  let arguments = (ins AnyIntegerOrFloatOr1DVector:$src, I32:$selector, Off:$cross, Off:$fetch_inactive, Off:$bound_ctrl);
  let results = (outs AnyIntegerOrFloatOr1DVector:$result);
  let assemblyFormat = "$src `,` $selector oilist(" # ValueClauses<["cross", "fetch_inactive", "bound_ctrl"]>.format
                       # ") attr-dict `:` type($result)";
}

def : Respell<["amdgpu.scaled_ext_packed_matrix"], "attr-dict $source", "$source">;
def : Respell<["amdgpu.scaled_ext_packed_matrix"], "`:`", "attr-dict `:`">;

// Buffers and transfers

class GivesOldValue<list<string> targets, AMDGPU_Op op> : Amend<targets> {
  let results = !dag(outs, [!getdagarg<Type>(op.arguments, "value")], ["oldValue"]);
  let addTraits = [AllTypesMatch<["oldValue", "value"]>];
  let otherFormats = [op.assemblyFormat];
}
def : GivesOldValue<["amdgpu.raw_buffer_atomic_fadd"], AMDGPU_RawBufferAtomicFaddOp>;
def : GivesOldValue<["amdgpu.raw_buffer_atomic_fmax"], AMDGPU_RawBufferAtomicFmaxOp>;
def : GivesOldValue<["amdgpu.raw_buffer_atomic_smax", "amdgpu.raw_buffer_atomic_umin"], AMDGPU_RawBufferAtomicSmaxOp>;
def : Respell<["amdgpu.raw_buffer_*"], "attr-dict", "`boundsCheck` `(` $boundsCheck `)`">;
def : Respell<["amdgpu.raw_buffer_*"], "(`sgprOffset` $sgprOffset^)?",
              "oilist(" # ValueClauses<["indexOffset", "sgprOffset"]>.format # ") attr-dict">;

def : Amend<["amdgpu.gather_to_lds"]> { let setArguments = (ins UnitAttr:$async); }
def : Respell<["amdgpu.gather_to_lds"], "$src `[`", "(`async` $async^)? $src `[`">;

let hasVerifier = 1 in {
def GlobalLoadAsyncToLDSOp : AMDGPU_Op<"global_load_async_to_lds", [AttrSizedOperandSegments]> {
  let arguments = (ins AnyMemRef:$src, Variadic<Index>:$srcIndices, AnyMemRef:$dst, Variadic<Index>:$dstIndices,
                       TypeAttr:$transferType, Optional<I1>:$mask);
  let assemblyFormat = [{
    $src `[` $srcIndices `]` `,` $dst `[` $dstIndices `]` (`,` $mask^)? attr-dict `:` $transferType `,` type($src) `,` type($dst)
  }];
}

def GlobalTransposeLoadOp : AMDGPU_Op<"global_transpose_load"> {
  let arguments = (ins AnyMemRef:$src, Variadic<Index>:$srcIndices);
  let results = (outs AnyTypeOf<[
      FixedVectorOfLengthAndType<[8], [I8, F8E5M2FNUZ, F8E4M3FNUZ, F8E5M2, F8E4M3FN, F16, BF16, I16]>,
      FixedVectorOfLengthAndType<[16], [I<4>, F4E2M1FN, I<6>, F6E2M3FN, F6E3M2FN]>]>:$result);
  let assemblyFormat = "$src `[` $srcIndices `]` attr-dict `:` type($src) `->` type($result)";
}
}

def CacheScope : KeywordEnum<AMDGPU_Dialect, "Scope", "AMDGPU-specific cache scopes", ["WGP", "SE", "DEV", "SYS"]>;
def CacheScopeAttr : KeywordAttr<AMDGPU_Dialect, CacheScope, "cache_scope">;
def TemporalHint : KeywordEnum<AMDGPU_Dialect, "LoadTemporalHint", "AMDGPU-specific prefetch temporal hints for load instructions",
                               ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT"]>;
def TemporalHintAttr : KeywordAttr<AMDGPU_Dialect, TemporalHint, "load_temporal_hint">;

def GlobalPrefetchOp : AMDGPU_Op<"global_prefetch"> {
  let arguments = (ins AnyMemRef:$src, Variadic<I64>:$indices, TemporalHintAttr:$temporalHint, CacheScopeAttr:$cacheScope,
                       UnitAttr:$speculative);
  let assemblyFormat = [{
    $src `[` $indices `]` enum($temporalHint) enum($cacheScope) (`speculative` $speculative^)? attr-dict `:` type($src)
  }];
  let hasVerifier = 1;
}

// Barriers in a workgroup's memory

def BarrierState : AMDGPU_Type<"DsBarrierState", "ds_barrier_state", [MemRefElementTypeInterface]> {
  let summary = "State of an in-LDS barrier.";
}

def : Amend<["amdgpu.make_*dma_descriptor"]> {
  let setArguments = (ins Optional<MemRefOf<[BarrierState]>>:$atomic_barrier_address);
}

class BarrierOp<string name, dag more, string operand, string types> : AMDGPU_Op<name> {
  let arguments = !con((ins MemRefOf<[BarrierState]>:$base, Variadic<Index>:$indices), more);
  let assemblyFormat = "$base `[` $indices `]` " # operand # " attr-dict `:` type($base) " # types;
  let hasVerifier = 1;
}
def BarrierInitOp : BarrierOp<"ds_barrier_init", (ins I32:$participants), "`,` $participants", "`,` type($participants)">;
def AsyncBarrierArriveOp : BarrierOp<"ds_async_barrier_arrive", (ins), "", "">;
let results = (outs BarrierState:$out) in {
def BarrierPollStateOp : BarrierOp<"ds_barrier_poll_state", (ins), "", "`->` type($out)">;
def BarrierArriveOp : BarrierOp<"ds_barrier_arrive", (ins I64:$count), "`,` $count", "`,` type($count) `->` type($out)">;
}

foreach part = ["init_count", "pending_count", "phase", "phase_parity"] in
  def BarrierState_ # part : AMDGPU_Op<"ds_barrier_state_" # part> {
    let arguments = (ins BarrierState:$state);
    let results = (outs !if(!eq(part, "phase_parity"), I1, I32):$res);
    let assemblyFormat = "$state attr-dict `:` type($state) `->` type($res)";
  }

// Products

def : Amend<["amdgpu.mfma"]> {
  let setArguments = (ins DefaultValuedAttr<LanePermutationAttr, "::mlir::ROCDL::MFMAPermB::none">:$blgp);
  let assemblyFormat = [{
    (`blocks` `(` $blocks^ `)`)? custom<MNKDimensionList>($m, $n, $k) $sourceA `*` $sourceB `+` $destC
    oilist(`blgp` `(` enum($blgp) `)` | }] # ValueClauses<["abid", "cbsz"]>.format # " | "
    # FlagClauses<["reducePrecision", "negateA", "negateB", "negateC"]>.format
    # ") attr-dict `:` type($sourceA) `,` type($sourceB) `,` type($destC)";
}

defvar IntegerFlags = FlagClauses<["unsignedA", "unsignedB", "clamp"]>;
def : Clauses<["amdgpu.wmma"], !strconcat(ValueClauses<["subwordOffset"]>.format, " | ", IntegerFlags.format)>;
def : Respell<["amdgpu.scaled_wmma"], "attr-dict",
              "`a_first_scale_lane` `=` $a_first_scale_lane `b_first_scale_lane` `=` $b_first_scale_lane attr-dict">;

def : Amend<["amdgpu.sparse_mfma"]> {
  let setArguments = (ins AnyTypeOf<[FixedVectorOfLengthAndType<[4], [I8]>, FixedVectorOfLengthAndType<[2], [I16]>, I32]>:$sparseIdx);
  let otherFormats = [AMDGPU_SparseMFMAOp.assemblyFormat];
}
def : Clauses<["amdgpu.sparse_mfma"], ValueClauses<["abid", "cbsz"]>.format>;

defvar ProductTypes = " attr-dict `:` type($sourceA) `,` type($sourceB) `,` type($destC)";

class SparseFactor<list<int> halves, list<int> bytes, list<int> nibbles, list<int> smallFloats> : AnyTypeOf<[
    VectorOfLengthAndType<halves, [F16]>, VectorOfLengthAndType<halves, [BF16]>,
    VectorOfLengthAndType<bytes, [I8]>, VectorOfLengthAndType<nibbles, [I<4>]>,
    VectorOfLengthAndType<smallFloats, [F8E4M3FN, F8E5M2]>, VectorOfLengthAndType<smallFloats, [F8E4M3FNUZ, F8E5M2FNUZ]>]>;

def SparseWMMAOp : AMDGPU_Op<"sparse_wmma", [AllTypesMatch<["destC", "destD"]>]> {
  defvar Side = ConfinedAttr<I32Attr, [IntIsOneOf<[16]>]>;
  defvar Flags = FlagClauses<["unsignedA", "unsignedB", "reuseA", "reuseB", "clamp", "wave64"]>;
  defvar Total = AnyTypeOf<[VectorOfLengthAndType<[4, 8, 16], [F32]>, VectorOfLengthAndType<[4, 8], [F16]>,
                            VectorOfLengthAndType<[4, 8], [BF16]>, VectorOfLengthAndType<[4, 8], [I32]>]>;
  let arguments = !con((ins Side:$m, Side:$n, ConfinedAttr<I32Attr, [IntIsOneOf<[32, 64, 128]>]>:$k,
                            SparseFactor<[4, 8, 16], [4, 8, 32], [8, 16], [4, 8, 16, 32]>:$sourceA,
                            SparseFactor<[8, 16, 32], [4, 8, 16, 64], [8, 16, 32], [4, 8, 16, 64]>:$sourceB,
                            Total:$destC, FixedVectorOfLengthAndType<[4], [I8]>:$sparseIdx), Flags.arguments);
  let results = (outs Total:$destD);
  let assemblyFormat = !strconcat([{
    custom<MNKDimensionList>($m, $n, $k) $sourceA `*` $sourceB `+` $destC `sparse` `(` $sparseIdx `:` type($sparseIdx) `)`
    oilist(}], Flags.format, ")", ProductTypes);
  let hasVerifier = 1;
}

def DotOp : AMDGPU_Op<"dot", [AllTypesMatch<["destC", "destD"]>]> {
  defvar Factor = AnyTypeOf<[VectorOfLengthAndType<[2], [F16, BF16, I16]>, VectorOfLengthAndType<[4], [I8, F8E4M3FN, F8E5M2]>,
                             VectorOfLengthAndType<[8], [I<4>]>]>;
  defvar Total = AnyTypeOf<[F32, F16, BF16, I32]>;
  let arguments = !con((ins Factor:$sourceA, Factor:$sourceB, Total:$destC), IntegerFlags.arguments);
  let results = (outs Total:$destD);
  let assemblyFormat = !strconcat("$sourceA `*` $sourceB `+` $destC oilist(", IntegerFlags.format, ")", ProductTypes);
  let hasVerifier = 1;
}
