"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.sketching import ending_in
from mlirls.dialects.tensor import dialect

dialect.body("tensor.generate", "^bb0(‹%i: index›):\n" + ending_in("tensor.yield ‹%element› : ‹type›"))
dialect.body("tensor.pad", "^bb0(‹%i: index›):\n\ttensor.yield ‹%padding› : ‹type›")
