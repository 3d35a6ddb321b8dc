// Ops that the installed `.td` files lack.

include "mlir/Dialect/Affine/IR/AffineOps.td"
include "mlir/Dialect/SPIRV/IR/SPIRVBase.td"

// MLIR defines these two in C++ alone.
class Affine_DmaOp<string mnemonic> : Op<Affine_Dialect, mnemonic> {
  let arguments = (ins Variadic<AnyType>:$operands);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}
def AffineDmaStartOp : Affine_DmaOp<"dma_start">;
def AffineDmaWaitOp : Affine_DmaOp<"dma_wait">;

// Newer than MLIR 22.
def SPIRV_ExecutionModeIdOp : Op<SPIRV_Dialect, "ExecutionModeId", [InModuleScope]> {
  let arguments = (ins
    FlatSymbolRefAttr:$fn,
    SPIRV_ExecutionModeAttr:$execution_mode,
    SymbolRefArrayAttr:$values
  );
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}
