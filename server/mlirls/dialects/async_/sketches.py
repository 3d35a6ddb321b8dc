"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.async_ import dialect
from mlirls.dialects.sketching import PLAIN_FUNCTION, ending_in

dialect.sketch("async.func", PLAIN_FUNCTION)
dialect.sketch("async.execute", "⟦ [ %dependencies… ] ⟧ ⟦ ( %bodyOperands… ) ⟧ ⟦ -> ‹types› ⟧ {…}")
dialect.body("async.func", ending_in("return"))
