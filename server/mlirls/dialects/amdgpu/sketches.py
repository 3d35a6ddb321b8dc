"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.amdgpu import dialect

dialect.sketch_directive("MNKDimensionList", "‹16x16x16›")
