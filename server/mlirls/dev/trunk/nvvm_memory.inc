// Copies, stores, memory barriers and fences. A part of nvvm.td.

// Copies

def : BareCase<["nvvm.cp.async.shared.global"], "modifier">;
def : Before<["nvvm.cp.async.bulk.wait_group"], "(`read` $read^)?">;
def : Before<["nvvm.cp.async.mbarrier.arrive"], Options<["noinc"]>.text>;

def : AppendCases<TMAStoreMode, 3, ["im2col_w"]>;

defvar Box = " `,` `box` `[` $coordinates `]`";
defvar Offsets = "`im2col` `[` $im2colOffsets `]`";
defvar Hint = Clause<"l2_cache_hint", "$l2CacheHint">.text;
defvar Predicate = Clause<"predicate", "$predicate">.text;
defvar Mode = Clause<"mode", "enum($mode)">.text;
defvar Reduces = " `,` `reduction` `=` enum($redKind)" # Optionals<[Mode]>.text;
defvar StoreTypes = " attr-dict `:` type($tmaDescriptor) `,` type($srcMem)";

def : Amend<["nvvm.cp.async.bulk.tensor.shared.cluster.global"]> {
  let assemblyFormat = !strconcat("$dstMem `,` $tmaDescriptor `,` $mbar", Box,
      Optionals<[Offsets, Clause<"multicast_mask", "$multicastMask">.text, Hint, Predicate, Mode,
                   Clause<"cta_only", "$isCTAOnly">.text, Clause<"group", "enum($group)">.text]>.text,
      "attr-dict `:` type($dstMem) `,` type($tmaDescriptor)");
}
def : Amend<["nvvm.cp.async.bulk.tensor.prefetch"]> {
  let assemblyFormat = !strconcat("$tmaDescriptor", Box, Optionals<[Offsets, Hint, Mode]>.text, "attr-dict `:` type($tmaDescriptor)");
}
def : Amend<["nvvm.cp.async.bulk.tensor.global.shared.cta"]> {
  let assemblyFormat = !strconcat("$tmaDescriptor `,` $srcMem", Box, Optionals<[Hint, Predicate, Mode]>.text, StoreTypes);
}
def : Before<["nvvm.cp.async.bulk.tensor.reduce"], Reduces>;

class Override<string name, dag more, string clauses> : NVVM_Op<"cp.async.bulk.tensor." # name # ".override", [AttrSizedOperandSegments]> {
  let arguments = !con((ins LLVM_PointerGeneric:$tmaDescriptor, LLVM_PointerShared:$srcMem, LLVM_PointerGlobal:$overrideAddr,
                            Variadic<I32>:$coordinates, Variadic<I16>:$tensorSize, Variadic<I32>:$lowerStride,
                            Optional<I16>:$upperStride, Optional<I64>:$l2CacheHint,
                            DefaultValuedAttr<TMAStoreModeAttr, "TMAStoreMode::TILE">:$mode), more);
  let assemblyFormat = !strconcat("$tmaDescriptor `,` $srcMem `,` $overrideAddr", Box, clauses, StoreTypes, " `,` type($overrideAddr)");
  let hasVerifier = 1;
}
def StoreOverrideOp : Override<"global.shared.cta", (ins), Optionals<[
    "`tensor_size` `[` $tensorSize `]`", "`lower_stride` `[` $lowerStride `]`", "`upper_stride` `[` $upperStride `]`", Hint, Mode]>.text>;
def ReduceOverrideOp : Override<"reduce", (ins TMAReduxKindAttr:$redKind), !strconcat([{
    (`tensor_size` `[` $tensorSize^ `]`)? (`lower_stride` `[` $lowerStride^ `]`)? (`upper_stride` `[` $upperStride^ `]`)?
    (`l2_cache_hint` `=` $l2CacheHint^)?}], Reduces)>;

// Tensor maps

def MapFieldAttr : Keywords<"TensormapField", "tensormap_field", "NVVM Tensormap Field Kind",
    ["global_address", "rank", "box_dim", "global_dim", "global_stride", "element_stride", "elemtype", "interleave_layout",
     "swizzle_mode", "swizzle_atomicity", "fill_mode"]>;
def MapElementAttr : Keywords<"TensormapElemtype", "tensormap_elemtype", "NVVM Tensormap Elemtype",
    ["u8", "u16", "u32", "s32", "u64", "s64", "f16", "f32", "f32.ftz", "f64", "bf16", "tf32", "tf32.ftz", "b4x16", "b4x16_p64",
     "b6x16_p32"]>;
def MapInterleaveAttr : Keywords<"TensormapInterleaveLayout", "tensormap_interleave_layout", "NVVM Tensormap Interleave Layout",
    ["no_interleave", "b16", "b32"]>;
def MapSwizzleAttr : Keywords<"TensormapSwizzleMode", "tensormap_swizzle_mode", "NVVM Tensormap Swizzle Mode",
    ["no_swizzling", "b32", "b64", "b128", "b96"]>;
def MapAtomicityAttr : Keywords<"TensormapSwizzleAtomicity", "tensormap_swizzle_atomicity", "NVVM Tensormap Swizzle Atomicity",
    ["b16", "b32", "b32_flip_b8", "b64"]>;
def MapFillAttr : Keywords<"TensormapFillMode", "tensormap_fill_mode", "NVVM Tensormap Fill Mode", ["zero", "oob_nan"]>;

def TensormapReplaceOp : NVVM_Op<"tensormap.replace"> {
  let arguments = (ins MapFieldAttr:$field, AnyTypeOf<[LLVM_PointerGlobal, LLVM_PointerShared]>:$addr,
      Optional<AnyTypeOf<[I64, I32]>>:$new_value, OptionalAttr<ConfinedAttr<I32Attr, [IntMinValue<0>, IntMaxValue<4>]>>:$ord,
      OptionalAttr<AnyAttrOf<[MapElementAttr, MapInterleaveAttr, MapSwizzleAttr, MapAtomicityAttr, MapFillAttr]>>:$new_value_attr);
  let assemblyFormat = [{
    `field` `=` enum($field) (`[` $ord^ `]`)? `,` `new_value` `=` ($new_value_attr^):($new_value)? `in` $addr
    attr-dict `:` type(operands)
  }];
  let hasVerifier = 1;
}

// Stores and prefetches

def : Amend<["nvvm.st.bulk"]> { let setArguments = (ins AnyTypeOf<[I32, I64]>:$size); }
def : Respell<["nvvm.st.bulk"], "type($addr)", "type($addr) `,` type($size)">;

def AsyncStoreGlobalOp : NVVM_Op<"store.async.global"> {
  let arguments = (ins LLVM_PointerGlobal:$addr, AnyTypeOf<[I8, I16, I32, I64]>:$value, MemScopeKindAttr:$scope,
                       Off:$multimem, Off:$mmio);
  let assemblyFormat = "$addr `,` $value `scope` `=` enum($scope)" # Options<["multimem", "mmio"]>.text
                       # "attr-dict `:` type($addr) `,` type($value)";
  let hasVerifier = 1;
}
def : WasWritten<["nvvm.store.async.global"], "$addr `,` $value attr-dict `:` type($addr) `,` type($value)">;

def AsyncStoreSharedOp : NVVM_Op<"store.async.shared"> {
  let arguments = (ins LLVM_PointerSharedCluster:$addr, AnyTypeOf<[I32, I64, I128]>:$value, LLVM_PointerSharedCluster:$mbarrier);
  let assemblyFormat = "$addr `,` $value `,` `mbarrier` `=` $mbarrier attr-dict `:` type($addr) `,` type($value) `,` type($mbarrier)";
}

def : BareCase<["nvvm.prefetch"], "cacheLevel">;
def : BareCase<["nvvm.prefetch"], "evictPriority">;

def PrefetchValidAddrOp : NVVM_Op<"prefetch.valid_addr"> {
  let arguments = (ins ConfinedAttr<PrefetchCacheLevelAttr, [CaseIsOneOf<["L1"], [0]>]>:$cacheLevel,
                       AnyTypeOf<[LLVM_PointerGeneric, LLVM_PointerGlobal]>:$addr);
  let assemblyFormat = "`level` `=` enum($cacheLevel) `,` $addr attr-dict `:` type($addr)";
}

// Memory barriers

defvar Scope = Clause<"scope", "enum($scope)">.text;
defvar BarrierLayout = DefaultValuedAttr<ConfinedAttr<I32Attr, [IntMinValue<0>, IntMaxValue<1>]>, "0">;

def : Before<["nvvm.mbarrier.arrive", "nvvm.mbarrier.arrive_drop", "nvvm.mbarrier.arrive*.expect_tx", "nvvm.mbarrier.test.wait",
              "nvvm.mbarrier.try_wait"], Optionals<[Scope] # Named<["relaxed"]>.all>.text>;
def : Before<["nvvm.mbarrier.complete_tx", "nvvm.mbarrier.expect_tx"], Optionals<[Scope]>.text>;
def : Amend<["nvvm.mbarrier.init"]> { let setArguments = (ins BarrierLayout:$layout); }
def : Respell<["nvvm.mbarrier.init"], "$count", "$count (`layout` `=` $layout^)?">;

def MBarrierCheckLayoutOp : NVVM_Op<"mbarrier.check_layout"> {
  let arguments = (ins AnyTypeOf<[LLVM_PointerGeneric, LLVM_PointerShared]>:$addr, BarrierLayout:$layout);
  let results = (outs I1:$res);
  let assemblyFormat = "$addr (`layout` `=` $layout^)? attr-dict `:` type($addr) `->` type($res)";
}

// Fences

defvar Proxies = Optionals<[Clause<"from_proxy", "$fromProxy">.text, Clause<"to_proxy", "$toProxy">.text]>.text;

def RealProxy : AttrConstraint<CPred<"!::llvm::is_contained({4, 5}, $_self.getValue())">, "whose value is none of {tensormap, generic}">;
def : Amend<["nvvm.fence.proxy"]> {
  let setArguments = (ins ConfinedAttr<ProxyKindAttr, [RealProxy]>:$kind);
  let assemblyFormat = "$kind (`,` `space` `=` $space^)? attr-dict";
}
def : BareCase<["nvvm.memory.barrier", "nvvm.fence.proxy.acquire", "nvvm.fence.proxy.release"], "scope">;
def : Respell<["nvvm.fence.proxy.acquire", "nvvm.fence.proxy.release"],
              "(`from_proxy` `=` $fromProxy^)? (`to_proxy` `=` $toProxy^)?", Proxies>;

def : Amend<["nvvm.fence.*sync_restrict"]> {
  let setArguments = (ins ConfinedAttr<MemOrderKindAttr, [CaseIsOneOf<["acquire", "release"], [2, 3]>]>:$order);
}
def : Amend<["nvvm.fence.sync_restrict"]> { let hasVerifier = 0; }
def : Before<["nvvm.fence.*sync_restrict"], "$order">;
def : Before<["nvvm.fence.proxy.sync_restrict"], Proxies>;
