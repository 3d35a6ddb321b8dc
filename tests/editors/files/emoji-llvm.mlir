llvm.func @"🦀é"() { %0 = llvm.mlir.constant(dense<[3, 5]> : vector<2xi32>) : vector<2xf32>
  llvm.return
}
