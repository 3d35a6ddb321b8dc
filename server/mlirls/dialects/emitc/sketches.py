"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.emitc import dialect
from mlirls.dialects.sketching import PLAIN_FUNCTION, Loop

dialect.sketch("emitc.func", PLAIN_FUNCTION)
dialect.sketch("emitc.for", "%iv = %lowerBound to %upperBound step %step ⟦ : ‹type› ⟧ {…}")
dialect.sketch("emitc.if", "%condition {…} ⟦ else {…} ⟧")
dialect.sketch("emitc.do", "{…} while {…}")
dialect.sketch("emitc.expression", "%defs… ⟦ noinline ⟧ : ( ‹types› ) -> ‹type› {…}")
dialect.sketch("emitc.include", '"‹include›"')
dialect.sketch_directive(
    "EmitCGlobalOpTypeAndInitialValue EmitCFieldOpTypeAndInitialValue", "‹type› ⟦ = ‹initial_value› ⟧"
)
dialect.loop("emitc.for", Loop("", ("lowerBound", "upperBound", "step")))
