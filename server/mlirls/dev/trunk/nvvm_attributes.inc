// The rounding and saturation modes of nvvm, which nvgpu uses too.

#ifndef MLIRLS_NVVM_ATTRIBUTES
#define MLIRLS_NVVM_ATTRIBUTES

include "keywords.inc"
include "mlir/Dialect/LLVMIR/NVVMOps.td"

def : AppendCases<SaturationMode, 2, ["sat"]>;
def : Reword<["*"], "NVVM SaturationMode kind", "Describes the saturation mode">;

class Rounding<string case, Attr among = FPRoundingModeAttr> : DefaultValuedAttr<among, "::mlir::NVVM::FPRoundingMode::" # case>;
class Saturation<string case, Attr among = SaturationModeAttr> : DefaultValuedAttr<among, "::mlir::NVVM::SaturationMode::" # case>;
def NoneOrFinite : ConfinedAttr<SaturationModeAttr, [CaseIsOneOf<["none", "satfinite"], [0, 1]>]>;
defvar Off = DefaultValuedAttr<BoolAttr, "false">;

#endif
