"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.func import dialect
from mlirls.dialects.sketching import PLAIN_FUNCTION

dialect.sketch("func.func", PLAIN_FUNCTION)
