// -----// IR Dump After CSE (cse) //----- //
func.func @sum(%arg0: memref<8xf32>, %arg1: f32) {
  %c0 = arith.constant 0 : index
  affine.for %arg2 = 0 to 8 {
    %0 = arith.addi %arg2, %c0 : index
    %1 = memref.load %arg0[%0] : memref<8xf32>
    %2 = arith.addf %1, %arg1 : f32
    affine.store %2, %arg0[%arg2] : memref<8xf32>
  }
  return
}

// -----// IR Dump After Canonicalizer (canonicalize) //----- //
func.func @sum(%arg0: memref<8xf32>, %arg1: f32) {
  affine.for %arg2 = 0 to 8 {
    %0 = memref.load %arg0[%arg2] : memref<8xf32>
    %1 = arith.addf %0, %arg1 : f32
    affine.store %1, %arg0[%arg2] : memref<8xf32>
  }
  return
}

// -----// IR Dump After SCCP (sccp) //----- //
func.func @sum(%arg0: memref<8xf32>, %arg1: f32) {
  affine.for %arg2 = 0 to 8 {
    %0 = memref.load %arg0[%arg2] : memref<8xf32>
    %1 = arith.addf %0, %arg1 : f32
    affine.store %1, %arg0[%arg2] : memref<8xf32>
  }
  return
}

// -----// IR Dump After LowerAffinePass (lower-affine) //----- //
func.func @sum(%arg0: memref<8xf32>, %arg1: f32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c1 = arith.constant 1 : index
  scf.for %arg2 = %c0 to %c8 step %c1 {
    %0 = memref.load %arg0[%arg2] : memref<8xf32>
    %1 = arith.addf %0, %arg1 : f32
    memref.store %1, %arg0[%arg2] : memref<8xf32>
  }
  return
}

// -----// IR Dump After SCFToControlFlowPass (convert-scf-to-cf) //----- //
func.func @sum(%arg0: memref<8xf32>, %arg1: f32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c1 = arith.constant 1 : index
  cf.br ^bb1(%c0 : index)
^bb1(%0: index):  // 2 preds: ^bb0, ^bb2
  %1 = arith.cmpi slt, %0, %c8 : index
  cf.cond_br %1, ^bb2, ^bb3
^bb2:  // pred: ^bb1
  %2 = memref.load %arg0[%0] : memref<8xf32>
  %3 = arith.addf %2, %arg1 : f32
  memref.store %3, %arg0[%0] : memref<8xf32>
  %4 = arith.addi %0, %c1 : index
  cf.br ^bb1(%4 : index)
^bb3:  // pred: ^bb1
  return
}

// -----// IR Dump After Narrow (my-narrow) //----- //
func.func @sum(%arg0: memref<8xf32>, %arg1: f16) {
  %0 = arith.addf %arg1, %arg1 : f32
  return
}

// -----// IR Dump After Emit Failed (my-emit) //----- //
func.func @sum(%arg0: memref<8xf32>, %arg1: f16) {
  %0 = arith.addf %arg1, %arg1 : f32
  return
}

