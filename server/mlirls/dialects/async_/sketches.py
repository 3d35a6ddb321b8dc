"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.async_ import dialect
from mlirls.dialects.sketching import PLAIN_FUNCTION

dialect.sketch("async.func", PLAIN_FUNCTION)
dialect.sketch("async.execute", "⟦ [ %dependencies… ] ⟧ ⟦ ( %bodyOperands… ) ⟧ ⟦ -> ‹types› ⟧ {…}")
