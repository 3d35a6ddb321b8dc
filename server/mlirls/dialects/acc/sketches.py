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
dialect.body("acc.loop", ending_in("acc.yield"))
dialect.body(
    "acc.kernels acc.data acc.host_data acc.declare acc.global_ctor acc.global_dtor", ending_in("acc.terminator")
)
dialect.body("acc.atomic.update", ending_in("acc.yield ‹%new› : ‹type›", "%old"))
_YIELD = "acc.yield ‹%result› : ‹type›"
dialect.body("acc.private.recipe", ending_in(_YIELD, "%original"))
dialect.body(
    "acc.firstprivate.recipe", ending_in(_YIELD, "%original"), ending_in("acc.terminator", "%original", "%private")
)
dialect.body("acc.reduction.recipe", ending_in(_YIELD, "%original"), ending_in(_YIELD, "%lhs", "%rhs"))
