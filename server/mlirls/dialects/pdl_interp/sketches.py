"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.pdl_interp import dialect
from mlirls.dialects.sketching import FUNCTION, TYPED_LIST, ending_in

dialect.sketch("pdl_interp.func", f"{FUNCTION} {{…}}")
dialect.sketch("pdl_interp.foreach", "%each : ‹type› in %values {…} -> ^successor")
dialect.sketch_directive("CreateOperationOpAttributes", '⟦ { "‹name›" = $0 } ⟧')
dialect.sketch_directive("CreateOperationOpResults", f"⟦ -> ( {TYPED_LIST} ) ⟧")
dialect.body("pdl_interp.func", ending_in("pdl_interp.finalize"))
dialect.sketch_directive("RangeType", ": ‹type›")
