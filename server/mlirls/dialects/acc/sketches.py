"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.acc import dialect
from mlirls.dialects.sketching import TYPED_LIST, ending_in

dialect.sketch_directive("Var", "varPtr ( $0")
dialect.sketch_directive("VarPtrType", "‹type› ) ⟦ varType ( ‹varType› ) ⟧")
dialect.sketch_directive("AccVar", "accPtr ( $0 : ‹type› )")
dialect.sketch_directive("DeviceTypeOperands", TYPED_LIST)
dialect.sketch_directive("DeviceTypeOperandsWithKeywordOnly OperandsWithKeywordOnly", f"⟦ ( {TYPED_LIST} ) ⟧")
dialect.sketch_directive("OperandWithKeywordOnly", "⟦ ( $0 : ‹type› ) ⟧")
dialect.sketch_directive(
    "LoopControl",
    "⟦ control ( %iv : ‹type› ) = ( %lowerbound… : ‹types› ) to ( %upperbound… : ‹types› ) step ( %step… : "
    "‹types› ) ⟧ {…}",
)
for _op in ("parallel", "serial", "loop"):
    dialect.body(f"acc.{_op}", ending_in("acc.yield"))
for _op in ("kernels", "data", "host_data"):
    dialect.body(f"acc.{_op}", ending_in("acc.terminator"))
