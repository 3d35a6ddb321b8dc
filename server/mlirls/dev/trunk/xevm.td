include "keywords.inc"
include "mlir/Dialect/LLVMIR/XeVMOps.td"

def : AppendCases<XeVM_ElemTypeAttr, 17, ["e2m1", "bf8", "f8"]>;
def : AppendCases<XeVM_LoadCacheControl, 0, ["Use_Default"]>;
def : AppendCases<XeVM_StoreCacheControl, 0, ["Use_Default"]>;

class OneOrRow<list<Type> elements> : AnyTypeOf<[FixedVectorOfRankAndType<[1], elements>] # elements>;

def ScaledMMAOp : XeVM_Op<"mma_mx"> {
  defvar Fragment = FixedVectorOfRankAndType<[1], [XeVM_MatrixElemType]>;
  let arguments = (ins Fragment:$a, Fragment:$b, OneOrRow<[I8]>:$scale_a, OneOrRow<[I8]>:$scale_b, Optional<Fragment>:$c,
                       XeVM_MMAShapeAttr:$shape, XeVM_MMATypesAttr:$types);
  let results = (outs Fragment:$d);
  let assemblyFormat = [{
    $a `,` $b `,` $scale_a `,` $scale_b (`,` $c^)? `{` `shape` `=` $shape `,` `types` `=` $types `}`
    attr-dict `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

// Conversions between 16-bit floats and narrower ones, which are held in integers

def WideFloat : I32EnumAttr<"WideFloat", "a 16-bit float", [XeVM_ET_F16, XeVM_ET_BF16]> { let cppNamespace = "::mlir::xevm"; }
def NarrowFloat : KeywordEnum<XeVM_Dialect, "NarrowFloat", "a float of 4 or 8 bits", ["e2m1", "bf8", "f8"], 17>;

class Side<string name, string mnemonic, string keyword, EnumInfo kinds> : XeVM_Attr<name, mnemonic> {
  let parameters = (ins EnumParameter<kinds>:$etype);
  let assemblyFormat = "`" # keyword # "` `=` $etype";
}
def TruncatedAttr : Side<"TruncfSrcElemType", "src_etype", "src_etype", WideFloat>;
def TruncationAttr : Side<"TruncfDstElemType", "dst_etype", "dst_etype", NarrowFloat>;
def ExtendedAttr : Side<"ExtfSrcElemType", "ext_src_etype", "src_etype", NarrowFloat>;
def ExtensionAttr : Side<"ExtfDstElemType", "ext_dst_etype", "dst_etype", WideFloat>;

class Conversion<string name, list<Type> takes, Attr source, list<Type> gives, Attr target> : XeVM_Op<name> {
  let arguments = (ins OneOrRow<takes>:$src, source:$src_etype, target:$dst_etype);
  let results = (outs OneOrRow<gives>:$dst);
  let assemblyFormat = "$src `{` $src_etype `,` $dst_etype `}` attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}
def TruncfOp : Conversion<"truncf", [F16, BF16], TruncatedAttr, [I8, I<4>], TruncationAttr>;
def ExtfOp : Conversion<"extf", [I8, I<4>], ExtendedAttr, [F16, BF16], ExtensionAttr>;

def BitcastShuffleOp : XeVM_Op<"bitcast_shuffle"> {
  let arguments = (ins LLVM_Type:$src);
  let results = (outs LLVM_Type:$res);
  let assemblyFormat = "$src attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}
