"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.irdl import dialect

dialect.sketch_directive("NamedValueList NamedValueListWithVariadicity", "( ‹name› : $0 )")
dialect.sketch_directive("AttributesOp", '⟦ { "‹name›" = $0 } ⟧')
dialect.sketch_directive("ValuesWithVariadicity", "( $0 )")
