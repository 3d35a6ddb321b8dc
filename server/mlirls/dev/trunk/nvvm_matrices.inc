// Matrices, in registers and in tensor memory. A part of nvvm.td.

// Registers

defvar Tile = "`shape` `=` $shape `,` `element_type` `=` $eltType";
defvar Sizes = "`m` `=` $m `,` `n` `=` $n `,` `k` `=` $k `,` ";
defvar Elements = "`layout` `=` $layout `,` `element_type` `=` $eltype";

def : Before<["nvvm.ldmatrix"], !strconcat("`,` `num` `=` $num `,` `layout` `=` $layout `,` ", Tile)>;
def : Before<["nvvm.stmatrix"], !strconcat("`layout` `=` $layout `,` ", Tile)>;
def : Before<["nvvm.wmma.load"], !strconcat("`,` ", Sizes, Elements, " `,` `fragment` `=` enum($frag)")>;
def : Before<["nvvm.wmma.store"], !strconcat(Sizes, Elements)>;
def : Before<["nvvm.wmma.mma"], Sizes # [{`layout_a` `=` $layoutA `,` `layout_b` `=` $layoutB `,`
                                         `element_type_a` `=` $eltypeA `,` `element_type_b` `=` $eltypeB}]>;

def MovMatrixOp : NVVM_Op<"movmatrix"> {
  let arguments = (ins I32:$src, LdStMatrixShapeAttr:$shape, DefaultValuedAttr<MMALayoutAttr, "MMALayout::col">:$layout,
                       LdStMatrixEltTypeAttr:$eltType);
  let results = (outs I32:$dst);
  let assemblyFormat = !strconcat("$src `,` ", Tile, " (`,` `layout` `=` $layout^)? attr-dict `:` type($src)");
  let hasVerifier = 1;
}
def : WasWritten<["nvvm.movmatrix"], "$src attr-dict `:` type($src)">;

defvar SparseData = FixedVectorOfRankAndType<[1], [I8, I16]>;
defvar Metadata = AnyTypeOf<[I32, ConfinedType<FixedVectorOfLengthAndType<[1, 2, 4, 8, 16, 32], [I32]>, [HasAnyRankOfPred<[1]>],
                                 "fixed-length vector of 32-bit signless integer values of length 1/2/4/8/16/32 of ranks 1">]>;
defvar IndexSize = ConfinedAttr<I32Attr, [IntIsOneOf<[2, 4]>]>;

let hasVerifier = 1 in {
def SparseCompressOp : NVVM_Op<"sparse.compress"> {
  let arguments = (ins I32:$spDesc, SparseData:$data, IndexSize:$idxSize);
  let results = (outs Metadata:$metadata, SparseData:$compressed_data);
  let assemblyFormat = [{
    $spDesc `,` $data `idx_size` `=` $idxSize attr-dict `:` type($spDesc) `,` type($data) `->` type($metadata) `,` type($compressed_data)
  }];
}

def SparseDecompressOp : NVVM_Op<"sparse.decompress"> {
  let arguments = (ins Metadata:$metadata, SparseData:$compressed_data, IndexSize:$idxSize,
                       ConfinedAttr<I32Attr, [IntIsOneOf<[2, 4, 8, 16]>]>:$numTgt);
  let results = (outs SparseData:$data);
  let assemblyFormat = [{
    $metadata `,` $compressed_data `idx_size` `=` $idxSize `num_tgt` `=` $numTgt
    attr-dict `:` type($metadata) `,` type($compressed_data) `->` type($data)
  }];
}
}

// Tensor memory

defvar Group = Clause<"group", "$group">.text;
defvar Shape = Clause<"shape", "enum($shape)">.text;

def : Amend<["nvvm.tcgen05.*alloc"]> { let setArguments = (ins Off:$isExclusive); }
def : Before<["nvvm.tcgen05.*alloc", "nvvm.tcgen05.shift"], "(`,` `group` `=` $group^)?">;
def : Before<["nvvm.tcgen05.*alloc"], "(`exclusive` `=` $isExclusive^)?">;
def : Before<["nvvm.tcgen05.relinquish_alloc_permit"], "(`group` `=` $group^)?">;

def : Amend<["nvvm.tcgen05.commit"]> { let setArguments = (ins Optional<AnyTypeOf<[I16, I32]>>:$multicastMask, Off:$smem_a_read); }
def : Before<["nvvm.tcgen05.commit"], Options<["group", "smem_a_read"]>.text>;
def : Before<["nvvm.tcgen05.cp"], !strconcat("`,` ", Shape, Optionals<[Group, Clause<"multicast", "enum($multicast)">.text,
                                                              Clause<"source_format", "$srcFormat">.text]>.text)>;

defvar Registers = VectorOfLengthAndType<[1, 2, 4, 8, 16, 32, 64, 128], [I32]>;
def : Amend<["nvvm.tcgen05.ld"]> {
  let setResults = (outs Registers:$res);
  let otherFormats = [NVVM_Tcgen05LdOp.assemblyFormat];
}
def : Amend<["nvvm.tcgen05.st"]> {
  let setArguments = (ins Registers:$val);
  let otherFormats = [NVVM_Tcgen05StOp.assemblyFormat];
}
def : Before<["nvvm.tcgen05.ld", "nvvm.tcgen05.st"], Shape>;

def LoadAndReduceOp : NVVM_Op<"tcgen05.ld.red"> {
  let arguments = (ins Tcgen05LdStShapeAttr:$shape, ReductionAttr:$op, UnitAttr:$abs, UnitAttr:$nan, LLVM_PointerTensor:$addr,
                       Optional<I64>:$offset);
  let results = (outs VectorOfLengthAndType<[2, 4, 8, 16, 32, 64, 128], [I32, F32]>:$data, AnyTypeOf<[I32, F32]>:$redVal);
  let assemblyFormat = !strconcat("enum($op) $addr (`,` $offset^)? ", Shape,
                       " oilist(`abs` $abs | `nan` $nan) attr-dict `:` type($data) `,` type($redVal)");
  let hasVerifier = 1;
}
def : WasWritten<["nvvm.tcgen05.ld.red"], "enum($op) $addr (`,` $offset^)? attr-dict `:` type($data) `,` type($redVal)">;

// Products in tensor memory. One enum now has the kinds of the plain and of the scaled ones.

def ProductKind : KeywordEnum<NVVM_Dialect, "Tcgen05MMAKind", "tcgen05 MMA Supported Types",
                              ["f16", "tf32", "f8f6f4", "i8", "mxf8f6f4", "mxf4", "mxf4nvf4", "ti16"]>;
def : Amend<["Tcgen05MMAKind"]> { list<EnumCase> enumerants = ProductKind.enumerants; }

defvar Plain = ["nvvm.tcgen05.mma", "nvvm.tcgen05.mma.sp"];
defvar BlockScaled = ["nvvm.tcgen05.mma*.block_scale"];
defvar Collector = DefaultValuedAttr<Tcgen05MMACollectorOpAttr, "Tcgen05MMACollectorOp::DISCARD">;
defvar Kind = "`kind` `=` enum($kind)";
defvar CtaGroup = Clause<"cta_group", "$ctaGroup">.text;
defvar BlockScale = Clause<"block_scale", "enum($blockScale)">.text;
class Collectors<string first> {
  list<string> all = [Clause<"collector_a", "enum($" # first # ")">.text, Clause<"collector_b", "enum($collectorOpB)">.text];
}

def : Amend<Plain # ["nvvm.tcgen05.mma.ws*"]> {
  let setArguments = (ins ConfinedAttr<Tcgen05MMAKindAttr, [CaseIsOneOf<["f16", "tf32", "f8f6f4", "i8", "ti16"], [0, 1, 2, 3, 7]>]>:$kind);
}
def : Amend<BlockScaled> {
  let setArguments = (ins ConfinedAttr<Tcgen05MMAKindAttr, [CaseIsOneOf<["mxf8f6f4", "mxf4", "mxf4nvf4"], [4, 5, 6]>]>:$kind);
}
def : Amend<!listconcat(Plain, BlockScaled)> { let setArguments = (ins Collector:$collectorOpB); }
def : Amend<["nvvm.tcgen05.mma.block_scale"]> { let otherFormats = [NVVM_Tcgen05MMABlockScaleOp.assemblyFormat]; }
def : Amend<["nvvm.tcgen05.mma.sp.block_scale"]> { let otherFormats = [NVVM_Tcgen05MMASparseBlockScaleOp.assemblyFormat]; }

def : Respell<Plain, "(`scale` `=` $scaleInputD^)? (`mask` `=` $disableOutputLane^)?",
              Optionals<[Clause<"scale", "$scaleInputD">.text, Clause<"mask", "$disableOutputLane">.text]>.text>;
def : Before<!listconcat(Plain, BlockScaled), !strconcat("`,` ", Kind, " `,` ", CtaGroup)>;
def : Before<Plain, Optionals<Collectors<"collectorOp">.all # ["`a_shift` $aShift"]>.text>;
def : Before<BlockScaled, Optionals<[BlockScale] # Collectors<"collectorOp">.all>.text>;
def : Before<["nvvm.tcgen05.mma.ws*"], Kind # Optionals<[Clause<"collector_b_buffer", "enum($collectorBBuffer)">.text,
                                                         Clause<"collector_b", "enum($collectorOp)">.text]>.text>;

class Decompressing<string name, dag more, string operands, list<string> clauses> : NVVM_Op<"tcgen05.mma." # name> {
  let arguments = !con((ins CTAGroupKindAttr:$ctaGroup, Collector:$collectorOpA, Collector:$collectorOpB, LLVM_PointerTensor:$matrixD,
                            AnyTypeOf<[LLVM_PointerTensor, I64]>:$matrixA, I64:$matrixB, I32:$idesc, I1:$enableInputD), more);
  let assemblyFormat = !strconcat("$matrixD `,` $matrixA `,` $matrixB `,` $idesc `,` $enableInputD `,` ", operands, " ", CtaGroup,
                       Optionals<clauses # Collectors<"collectorOpA">.all>.text, "attr-dict `:` `(` type(operands) `)`");
}
def DecompressOp : Decompressing<"decompress_b",
    (ins LLVM_PointerTensor:$decompressBMetadata, Optional<FixedVectorOfLengthAndType<[4, 8], [I32]>>:$disableOutputLane),
    "$decompressBMetadata (`,` `mask` `=` $disableOutputLane^)?", []> {
  let hasVerifier = 1;
}
def ScaledDecompressOp : Decompressing<"block_scale.decompress_b",
    (ins DefaultValuedAttr<ConfinedAttr<Tcgen05MMABlockScaleAttr, [CaseIsOneOf<["default", "block32"], [0, 2]>]>,
                           "Tcgen05MMABlockScale::DEFAULT">:$blockScale,
         LLVM_PointerTensor:$scaleA, LLVM_PointerTensor:$scaleB, LLVM_PointerTensor:$decompressBMetadata),
    "$scaleA `,` $scaleB `,` $decompressBMetadata", [BlockScale]>;
