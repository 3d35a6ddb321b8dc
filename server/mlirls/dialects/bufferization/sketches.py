"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.bufferization import dialect

dialect.sketch(
    "bufferization.alloc_tensor", "( %dynamic_sizes… ) ⟦ copy ( %copy ) ⟧ ⟦ size_hint = %size_hint ⟧ : ‹type›"
)
