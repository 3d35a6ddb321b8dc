// Ops that are newer than the MLIR which the catalogue is generated from.

include "mlir/Dialect/SPIRV/IR/SPIRVBase.td"

def SPIRV_ExecutionModeIdOp : Op<SPIRV_Dialect, "ExecutionModeId", [InModuleScope]> {
  let arguments = (ins
    FlatSymbolRefAttr:$fn,
    SPIRV_ExecutionModeAttr:$execution_mode,
    SymbolRefArrayAttr:$values
  );
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}
