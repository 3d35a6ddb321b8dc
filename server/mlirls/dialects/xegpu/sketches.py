"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.xegpu import dialect

dialect.sketch_directive("OptionalDynamicIndexList", "⟦ [ $0 ] ⟧")
