spirv.module Logical GLSL450 {
  spirv.func @"🦀é" () "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @"🦀é"
  spirv.ExecutionMode @"🦀é" "LocalSize", 2, 16
}
