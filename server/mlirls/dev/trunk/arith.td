include "amendments.inc"
include "mlir/Dialect/Arith/IR/ArithOps.td"

def HasBits : Neg<CPred<"$_self.isInteger(0)">>;
def SizedInteger : ConfinedType<AnySignlessInteger, [HasBits]>;
def SizedIntegerLike : TypeOrValueSemanticsContainer<AnyTypeOf<[SizedInteger, Index]>,
                                                     "signless-non-zero-bitwidth-integer-like">;
def SizedFixedWidth : AnyTypeOf<[SizedInteger, VectorOfAnyRankOf<[SizedInteger]>, TensorOf<[SizedInteger]>],
                                "signless-fixed-width-integer-like">;
def SizedIndexCastable : AnyTypeOf<[SizedIntegerLike, MemRefOf<[SizedInteger, Index]>],
                                   SizedIntegerLike.summary # " or memref of signless-integer">;
def SizedBitcastable : AnyTypeOf<
    [TypeOrValueSemanticsContainer<SizedInteger, "">, FloatLike, MemRefOf<[SizedInteger, AnyFloat]>],
    "non-zero-bitwidth-signless-integer-or-float-like or memref of non-zero-bitwidth signless integer or float">;

def : Replace<"IndexCastTypeConstraint", "SizedIndexCastable">;
def : Replace<"BitcastTypeConstraint", "SizedBitcastable">;
def : Replace<"SignlessFixedWidthIntegerLike", "SizedFixedWidth">;
def : Replace<"SignlessIntegerOrIndexLike", "SizedIntegerLike">;

defvar rounding = ["arith.addf", "arith.subf", "arith.mulf", "arith.divf"];
def : Amend<rounding> { let setArguments = (ins OptionalAttr<Arith_RoundingModeAttr>:$roundingmode); }
def : Respell<rounding, "$rhs", "$rhs ($roundingmode^)?">;

defvar unsignedCasts = ["arith.extui", "arith.uitofp", "arith.index_castui"];
def : Amend<unsignedCasts> { let setArguments = (ins UnitAttr:$nonNeg); }
def : Respell<unsignedCasts, "$in attr-dict", "$in (`nneg` $nonNeg^)? attr-dict">;

def Arith_FlushDenormalsOp : Arith_FloatUnaryOp<"flush_denormals">;
def Arith_MaximumNumFOp : Arith_FloatBinaryOp<"maximumnumf", [Commutative]>;
def Arith_MinimumNumFOp : Arith_FloatBinaryOp<"minimumnumf", [Commutative]>;

def Arith_ConvertFOp : Arith_FToFCastOp<"convertf"> {
  let arguments = Arith_TruncFOp.arguments;
  let assemblyFormat = Arith_TruncFOp.assemblyFormat;
  let hasVerifier = 1;
}

def Arith_SubUIExtendedOp : Arith_Op<"subui_extended", [Pure, AllTypesMatch<["lhs", "rhs", "diff"]>]> {
  let arguments = (ins SizedIntegerLike:$lhs, SizedIntegerLike:$rhs);
  let results = (outs SizedIntegerLike:$diff, BoolLike:$borrow);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($diff) `,` type($borrow)";
}
