// No judge has this dialect, so where upstream's commits differ, this takes what any of them does.

include "keywords.inc"
include "mlir/Dialect/XeGPU/IR/XeGPU.td"

defvar Floats = AnyTypeOf<[F4E2M1FN, F8E4M3FN, F8E5M2, F8E8M0FNU, F16, F32, F64, BF16, TF32]>;
defvar Scalar = AnyTypeOf<[XeGPU_IntType, Floats]>;
defvar Vector = VectorOfRankAndType<[1, 2, 3, 4, 5, 6, 7, 8], [Scalar]>;
defvar VectorOrScalar = AnyTypeOf<[Vector, Scalar]>;
defvar Layout = OptionalAttr<DistributeLayoutAttr>;

def : Drop<["xegpu.create_tdesc", "xegpu.update_nd_offset", "xegpu.update_offset", "#xegpu.scatter_tdesc_attr"]>;

// Blocks

def : Amend<["xegpu.create_nd_tdesc"]> {
  let dropParts = ["offsets", "const_offsets"];
  let setArguments = (ins AnyTypeOf<[Non0RankedMemRefOf<[Scalar]>, XeGPU_PointerType]>:$source);
}
def : Respell<["xegpu.create_nd_tdesc"], "custom<OptionalDynamicIndexList>($offsets, $const_offsets)", "">;
def : Amend<["xegpu.load_nd"]> { let results = (outs Vector:$value); }
def : Amend<["xegpu.store_nd", "xegpu.atomic_rmw"]> { let setArguments = (ins Vector:$value); }
def : Amend<["xegpu.atomic_rmw"]> { let results = (outs Vector:$result); }

// Scattered access

defvar Memory = AnyTypeOf<[MemRefRankOf<[Scalar], [1]>, XeGPU_PointerType]>;
def : Amend<["xegpu.load", "xegpu.prefetch"]> { let setArguments = (ins Memory:$source); }
def : Amend<["xegpu.store"]> { let setArguments = (ins Memory:$dest, VectorOrScalar:$value); }
def : Amend<["xegpu.load"]> { let results = (outs VectorOrScalar:$value); }
def : Amend<["xegpu.load", "xegpu.store"]> { let setArguments = (ins OptionalAttr<I64Attr>:$contiguity); }

// Matrices

def : Amend<["xegpu.create_mem_desc"]> {
  let arguments = (ins ConfinedType<MemRefOf<[Scalar]>, [HasStaticShapePred, isSharedPred],
                                    "reside in share memory and statically shaped " # MemRefOf<[Scalar]>.summary>:$source);
}
def : Amend<["xegpu.load_matrix"]> { let results = (outs VectorOrScalar:$res); }
def : Amend<["xegpu.store_matrix"]> { let setArguments = (ins VectorOrScalar:$data); }

defvar Factor = FixedVectorOfRankAndType<[1, 2, 3, 4, 5], [Scalar]>;
defvar Total = FixedVectorOfRankAndType<[1, 2, 3, 4], [Scalar]>;
def : Amend<["xegpu.dpas"]> {
  let setArguments = (ins Factor:$lhs, Factor:$rhs, Optional<Total>:$acc);
  let results = (outs Total:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs (`,` $acc^)? prop-dict attr-dict `:` type($lhs) `,` type($rhs) (`,` type($acc)^)? `->` type($result)
  }];
}

def ScaledDpasOp : XeGPU_Op<"dpas_mx", [AttrSizedOperandSegments]> {
  defvar Scale = Optional<AnyTypeOf<[F8E8M0FNU, VectorOfRankAndType<[1, 2, 3, 4], [F8E8M0FNU]>]>>;
  defvar Operands = "$a `,` $b (`,` $acc^)? (`scale_a` `=` $scale_a^)? (`scale_b` `=` $scale_b^)? prop-dict attr-dict `:` ";
  let arguments = (ins Factor:$a, Factor:$b, Optional<Total>:$acc, Scale:$scale_a, Scale:$scale_b, Layout:$layout_a,
                       Layout:$layout_b, Layout:$layout_cd, Layout:$layout_a_scale, Layout:$layout_b_scale);
  let results = (outs Total:$result);
  let assemblyFormat = Operands # "functional-type(operands, results)";
  list<string> otherFormats = [Operands # "type(operands) `->` type($result)"];
  let hasVerifier = 1;
}

// Values

defvar Distributed = AnyTypeOf<[VectorOfRankAndType<[1, 2, 3, 4, 5, 6, 7, 8], [Scalar, Index]>, Scalar]>;
def : Amend<["xegpu.convert_layout"]> {
  let setArguments = (ins Distributed:$source, Layout:$input_layout);
  let results = (outs Distributed:$result);
}

def TruncfOp : XeGPU_Op<"truncf", [AllRanksMatch<["source", "result"]>, AllShapesMatch<["source", "result"]>]> {
  let arguments = (ins FixedVectorOfNonZeroRankOf<[Floats]>:$source);
  let results = (outs FixedVectorOfNonZeroRankOf<[Floats]>:$result);
  let assemblyFormat = "$source attr-dict `:` type(operands) `->` type(results)";
  let hasVerifier = 1;
}

def ShuffleModeAttr : KeywordAttr<XeGPU_Dialect, KeywordEnum<XeGPU_Dialect, "LaneShuffleMode", "direction of a lane shuffle",
                                                             ["pack", "unpack"]>, "lane_shuffle_mode">;
def LaneShuffleOp : XeGPU_Op<"lane_shuffle", [AllTypesMatch<["source", "result"]>]> {
  let arguments = (ins AnyVectorOfNonZeroRank:$source, ShuffleModeAttr:$mode);
  let results = (outs AnyVectorOfNonZeroRank:$result);
  let assemblyFormat = "$source enum($mode) attr-dict `:` type($source)";
  let hasVerifier = 1;
}
