"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.ml_program import dialect
from mlirls.dialects.sketching import PLAIN_FUNCTION

dialect.sketch("ml_program.func ml_program.subgraph", PLAIN_FUNCTION)
dialect.sketch_directive("TokenOrdering", "ordering ( $0 -> ‹type› )")
dialect.sketch_directive("SymbolVisibility", "private")
dialect.sketch_directive("TypedInitialValue", "⟦ ( ‹value› ) ⟧ : ‹type›")
