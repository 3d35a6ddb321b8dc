include "amendments.inc"
include "mlir/Dialect/Vector/IR/VectorOps.td"

def MoreCombiningKinds : I32EnumAttr<"CombiningKind", CombiningKind.summary, CombiningKind.enumerants # [
    I32EnumAttrCase<"MINIMUMNUMF", 13, "minimumnumf">, I32EnumAttrCase<"MAXIMUMNUMF", 14, "maximumnumf">]> {
  let cppNamespace = "::mlir::vector";
  let genSpecializedAttr = 0;
}
def : Replace<"CombiningKind", "MoreCombiningKinds">;

// Attributes that have left their braces

def : Respell<["vector.load", "vector.store"], "attr-dict",
              "oilist(`alignment` `=` $alignment | `nontemporal` `=` $nontemporal) attr-dict">;
def : Respell<["vector.masked*", "vector.gather", "vector.scatter", "vector.expandload", "vector.compressstore"],
              "attr-dict", "(`alignment` `=` $alignment^)? attr-dict">;
def : Respell<["vector.scan"], "attr-dict",
              "`reduction_dim` `=` $reduction_dim `,` `inclusive` `=` $inclusive attr-dict">;
def : Respell<["vector.extract_strided_slice"], "attr-dict",
              "`offsets` `=` $offsets `,` `sizes` `=` $sizes `,` `strides` `=` $strides attr-dict">;
def : Respell<["vector.insert_strided_slice"], "attr-dict",
              "`offsets` `=` $offsets `,` `strides` `=` $strides attr-dict">;

def : Amend<["vector.contract", "vector.multi_reduction"]> {
  let setArguments = (ins DefaultValuedAttr<Arith_FastMathAttr, "::mlir::arith::FastMathFlags::none">:$fastmath);
}
def : Respell<["vector.multi_reduction"], "attr-dict", "(`fastmath` `` $fastmath^)? attr-dict">;

// Constraints

def : Amend<["vector.gather"]> { let dropTraits = ["MaskableOpInterface"]; }

def SizedElement : Type<Neg<CPred<"$_self.isInteger(0)">>, "non-zero-bitwidth type">;
def SizedVector : VectorOfNonZeroRankOf<[SizedElement]>;
def SizedVectorOfAnyRank : VectorOfAnyRankOf<[SizedElement]>;

def : Amend<["vector.contract"]> { let setArguments = (ins SizedVector:$lhs, SizedVector:$rhs); }
def : Amend<["vector.multi_reduction"]> { let setArguments = (ins SizedVector:$source); }
def : Amend<["vector.reduction"]> { let setArguments = (ins SizedVectorOfAnyRank:$vector); }
def : Amend<["vector.outerproduct"]> {
  let setArguments = (ins SizedVector:$lhs, Optional<SizedVector>:$acc);
  let results = (outs SizedVector);
}
def : Amend<["vector.bitcast"]> {
  let setArguments = (ins SizedVectorOfAnyRank:$source);
  let setResults = (outs SizedVectorOfAnyRank:$result);
}
def : Amend<["vector.scan"]> {
  let setArguments = (ins SizedVector:$source, SizedVectorOfAnyRank:$initial_value);
  let setResults = (outs SizedVector:$dest, SizedVectorOfAnyRank:$accumulated_value);
}
def : Amend<["vector.expandload", "vector.compressstore"]> {
  let setArguments = (ins VectorOfNonZeroRankOf<[I1]>:$mask);
}

def Countable : AnyTypeOf<[Index, ConfinedType<AnySignlessInteger, [CPred<"$_self.getIntOrFloatBitWidth() >= 8">]>],
                          "index or signless integer of at least 8 bits">;
def : Amend<["vector.step"]> { let results = (outs VectorOfRankAndType<[1], [Countable]>:$result); }

// Some results have new names, which only the words of errors show.
def : Reword<["*"], "{res1, res2}", "{resultEven, resultOdd}">;
def : Reword<["*"], "shaped type 'dest'", "shaped type 'result'">;
def : Reword<["*"], "{dest, acc}", "{result, acc}">;
def : Reword<["*"], "dest and acc have", "result and acc have">;
def : Reword<["*"], "{source, dest}", "{source, result}">;
