"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.arith import dialect

dialect.sketch("arith.select", "%condition , %true_value , %false_value : ‹type›")
