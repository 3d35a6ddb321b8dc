"""The extra operands that each execution mode takes, and what enables it.

The facts are those of Khronos' `spirv.core.grammar.json`.
The rule, hover, hints, fixes and completion all read them here.
"""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Kind(Enum):
    """A kind of extra operand. Its value is the op that takes it."""

    LITERAL = "spirv.ExecutionMode"
    ID = "spirv.ExecutionModeId"


class Schema(NamedTuple):
    operands: tuple[str, ...] = ()
    """What each one means."""
    kind: Kind = Kind.LITERAL
    version: str | None = None
    """The first version of SPIR-V whose core has the mode; None if only an extension has it."""
    capabilities: tuple[str, ...] = ()
    """Any one of them enables the mode."""

    @property
    def op_name(self) -> str:
        return self.kind.value


def _modes(
    names: str, version: str | None, capabilities: str, *operands: str, kind: Kind = Kind.LITERAL
) -> dict[str, Schema]:
    return dict.fromkeys(names.split(), Schema(operands, kind, version, tuple(capabilities.split())))


_SIZES = ("x size", "y size", "z size")

SCHEMAS: dict[str, Schema] = {
    # Three operands
    **_modes("LocalSize", "1.0", "", *_SIZES),
    **_modes("LocalSizeHint", "1.0", "Kernel", *_SIZES),
    **_modes("MaxWorkgroupSizeINTEL", None, "KernelAttributesINTEL", *(f"max {size}" for size in _SIZES)),
    **_modes("LocalSizeId", "1.2", "", *_SIZES, kind=Kind.ID),
    **_modes("LocalSizeHintId", "1.2", "Kernel", *(f"{size} hint" for size in _SIZES), kind=Kind.ID),
    # One operand
    **_modes("Invocations", "1.0", "Geometry", "number of invocations"),
    **_modes("OutputVertices", "1.0", "Geometry Tessellation MeshShadingEXT", "vertex count"),
    **_modes("VecTypeHint", "1.0", "Kernel", "vector type"),
    **_modes("SubgroupSize", "1.1", "SubgroupDispatch", "subgroup size"),
    **_modes("SubgroupsPerWorkgroup", "1.1", "SubgroupDispatch", "subgroups per workgroup"),
    **_modes("SubgroupsPerWorkgroupId", "1.2", "SubgroupDispatch", "subgroups per workgroup", kind=Kind.ID),
    **_modes("DenormPreserve", "1.4", "DenormPreserve", "target width"),
    **_modes("DenormFlushToZero", "1.4", "DenormFlushToZero", "target width"),
    **_modes("SignedZeroInfNanPreserve", "1.4", "SignedZeroInfNanPreserve", "target width"),
    **_modes("RoundingModeRTE", "1.4", "RoundingModeRTE", "target width"),
    **_modes("RoundingModeRTZ", "1.4", "RoundingModeRTZ", "target width"),
    **_modes("OutputPrimitivesEXT", None, "MeshShadingEXT", "primitive count"),
    **_modes("SharedLocalMemorySizeINTEL", None, "VectorComputeINTEL", "size"),
    **_modes("RoundingModeRTPINTEL RoundingModeRTNINTEL", None, "RoundToInfinityINTEL", "target width"),
    **_modes("FloatingPointModeALTINTEL FloatingPointModeIEEEINTEL", None, "RoundToInfinityINTEL", "target width"),
    **_modes("MaxWorkDimINTEL", None, "KernelAttributesINTEL", "max dimensions"),
    **_modes("NumSIMDWorkitemsINTEL", None, "FPGAKernelAttributesINTEL", "vector width"),
    **_modes("SchedulerTargetFmaxMhzINTEL", None, "FPGAKernelAttributesINTEL", "target fmax"),
    **_modes("StreamingInterfaceINTEL", None, "FPGAKernelAttributesINTEL", "stall-free return"),
    **_modes("NamedBarrierCountINTEL", None, "VectorComputeINTEL", "barrier count"),
    # None
    **_modes("SpacingEqual SpacingFractionalEven SpacingFractionalOdd", "1.0", "Tessellation"),
    **_modes("VertexOrderCw VertexOrderCcw PointMode Quads Isolines", "1.0", "Tessellation"),
    **_modes("PixelCenterInteger OriginUpperLeft OriginLowerLeft EarlyFragmentTests", "1.0", "Shader"),
    **_modes("DepthReplacing DepthGreater DepthLess DepthUnchanged", "1.0", "Shader"),
    **_modes("Xfb", "1.0", "TransformFeedback"),
    **_modes("InputPoints InputLines InputLinesAdjacency InputTrianglesAdjacency", "1.0", "Geometry"),
    **_modes("OutputLineStrip OutputTriangleStrip", "1.0", "Geometry"),
    **_modes("Triangles", "1.0", "Geometry Tessellation"),
    **_modes("OutputPoints", "1.0", "Geometry MeshShadingEXT"),
    **_modes("ContractionOff", "1.0", "Kernel"),
    **_modes("Initializer Finalizer", "1.1", "Kernel"),
    **_modes("SubgroupUniformControlFlowKHR EarlyAndLateFragmentTestsAMD", None, "Shader"),
    **_modes("PostDepthCoverage", None, "SampleMaskPostDepthCoverage"),
    **_modes("StencilRefReplacingEXT", None, "StencilExportEXT"),
    **_modes("StencilRefUnchangedFrontAMD StencilRefGreaterFrontAMD StencilRefLessFrontAMD", None, "StencilExportEXT"),
    **_modes("StencilRefUnchangedBackAMD StencilRefGreaterBackAMD StencilRefLessBackAMD", None, "StencilExportEXT"),
    **_modes("OutputLinesEXT OutputTrianglesEXT", None, "MeshShadingEXT"),
    **_modes("DerivativeGroupQuadsNV", None, "ComputeDerivativeGroupQuadsNV"),
    **_modes("DerivativeGroupLinearNV", None, "ComputeDerivativeGroupLinearNV"),
    **_modes("PixelInterlockOrderedEXT PixelInterlockUnorderedEXT", None, "FragmentShaderPixelInterlockEXT"),
    **_modes("SampleInterlockOrderedEXT SampleInterlockUnorderedEXT", None, "FragmentShaderSampleInterlockEXT"),
    **_modes("ShadingRateInterlockOrderedEXT", None, "FragmentShaderShadingRateInterlockEXT"),
    **_modes("ShadingRateInterlockUnorderedEXT", None, "FragmentShaderShadingRateInterlockEXT"),
    **_modes("NoGlobalOffsetINTEL", None, "KernelAttributesINTEL"),
}


def counterpart(mode: str) -> str | None:
    """The mode that says the same with the other kind of operand."""
    other = mode.removesuffix("Id") if mode.endswith("Id") else f"{mode}Id"
    return other if other in SCHEMAS else None
