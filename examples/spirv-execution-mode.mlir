// Each execution mode takes a fixed number of extra operands, all literals or all <id>s.
// Hover on a mode to see what its operands mean.
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, DenormPreserve], []> {
  spirv.SpecConstant @width = 16 : i32
  spirv.SpecConstant @height = 16 : i32
  spirv.SpecConstant @depth = 1 : i32

  spirv.func @sharpen() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @sharpen
  spirv.ExecutionModeId @sharpen "LocalSizeId" @width, @height, @depth
  spirv.ExecutionMode @sharpen "DenormPreserve", 32

  spirv.func @blur() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @blur
  // The mistake: the z size is left out.
  spirv.ExecutionMode @blur "LocalSize", 8, 4
}
