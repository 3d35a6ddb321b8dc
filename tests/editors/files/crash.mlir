module {
  func.func @first(%arg0: i32) -> i32 {
    %0 = arith.addi %arg0, %arg0 : i32
    return %0 : i32
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(cse,test-pass-crash))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
