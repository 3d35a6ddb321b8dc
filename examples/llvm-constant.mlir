// Which attribute llvm.mlir.constant may pair with which type.
// Hover on the op's name for the rule that applies. One line is wrong, and has a quick fix.
llvm.func @constants() -> vector<4xf32> {
  %count = llvm.mlir.constant(4 : index) : i64
  %bits = llvm.mlir.constant(1.5 : f32) : i32
  %name = llvm.mlir.constant("lanes") : !llvm.array<5 x i8>
  %pair = llvm.mlir.constant([0.25 : f64, 3 : i16]) : !llvm.struct<(f64, i16)>
  %weights = llvm.mlir.constant(dense<[1, 2, 4, 8]> : vector<4xi32>) : vector<4xf32>
  llvm.return %weights : vector<4xf32>
}
