include "amendments.inc"
include "mlir/Dialect/ArmNeon/ArmNeon.td"

defvar Narrow = FixedVectorOfLengthAndType<[8, 4, 2], [I8, I16, I32]>;
def : Amend<["arm_neon.intr.smull"]> {
  let arguments = (ins Narrow:$a, Narrow:$b);
  let results = (outs FixedVectorOfLengthAndType<[8, 4, 2], [I16, I32, I64]>:$res);
}

defvar Words = FixedVectorOfLengthAndType<[4, 2], [I32]>;
defvar Bytes = FixedVectorOfLengthAndType<[16, 8], [I8]>;
def : Amend<["arm_neon.*.sdot"]> { let arguments = (ins Words:$a, Bytes:$b, Bytes:$c); }
def : Amend<["arm_neon.2d.sdot"]> { let results = (outs Words:$res); }

class Row<int length, Type element> : ConfinedType<NeonVectorOfLength<length, element>, [],
    FixedVectorOfLengthAndType<[length], [element]>.summary # " of ranks 1", "::mlir::VectorType">;
class MatrixProduct<string name, Type total, Type factor> : Amend<["arm_neon.intr." # name]> {
  let arguments = (ins total:$acc, factor:$src1, factor:$src2);
  let results = (outs total:$res);
}
def : MatrixProduct<"[su]*mmla", Row<4, I32>, Row<16, I8>>;
def : MatrixProduct<"bfmmla", Row<4, F32>, Row<8, BF16>>;
