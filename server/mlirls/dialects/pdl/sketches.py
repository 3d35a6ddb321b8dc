"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.pdl import dialect
from mlirls.dialects.sketching import Snippet

dialect.sketch_directive("OperationOpAttributes", "⟦ ‹attributes› ⟧")
dialect.sketch_directive("RangeType", ": ‹type›")
dialect.sketch_directive("ResultsValueType", "⟦ -> ‹type› ⟧")
dialect.snippet("pdl.results", Snippet("of ${1:%parent}"))
