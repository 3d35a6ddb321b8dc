include "amendments.inc"
include "mlir/Dialect/Affine/IR/AffineOps.td"

def : Amend<["affine.load", "affine.store", "affine.vector_load", "affine.vector_store"]> {
  let setArguments = (ins OptionalAttr<IntValidAlignment<I64Attr>>:$alignment);
}

class Affine_Transfer<string mnemonic, dag maps> : Op<Affine_Dialect, mnemonic> {
  let arguments = !con((ins Variadic<AnyType>:$operands), maps);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}
def AffineDmaStartOp
    : Affine_Transfer<"dma_start", (ins AffineMapAttr:$src_map, AffineMapAttr:$dst_map, AffineMapAttr:$tag_map)>;
def AffineDmaWaitOp : Affine_Transfer<"dma_wait", (ins AffineMapAttr:$tag_map)>;

// That the indices are of one type is left to a rule, and the types that the formats leave out to parsers.
def Indices : AnyTypeOf<[Index, VectorOfAnyRankOf<[Index]>], "index or vector of index">;
def : Amend<["affine.delinearize_index"]> {
  let setArguments = (ins Indices:$linear_index);
  let setResults = (outs Variadic<Indices>:$multi_index);
}
def : Amend<["affine.linearize_index"]> {
  let setArguments = (ins Variadic<Indices>:$multi_index);
  let setResults = (outs Indices:$linear_index);
}
