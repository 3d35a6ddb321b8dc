"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.sketching import Loop, ending_in
from mlirls.dialects.tosa import dialect
from mlirls.ir.definitions import OpDef


def _operator(definition: OpDef) -> str | None:
    operands = " , ".join(f"%{group.name}" for group in definition.operands)
    inputs, results = (" , ".join("‹type›" for _ in groups) for groups in (definition.operands, definition.results))
    results = results if len(definition.results) == 1 else f"( {results} )"
    return None if definition.regions else f"{operands} ⟦ ‹attributes› ⟧ attr-dict : ( {inputs} ) -> {results}"


dialect.sketch("tosa.*", _operator)
dialect.sketch("tosa.cond_if", "%condition : ‹type› ⟦ -> ‹types› ⟧ {…} else {…}")
dialect.sketch("tosa.while_loop", "( %argument = %input_list… ) : ( ‹types› ) -> ( ‹types› ) {…} do {…}")
dialect.sketch_directive("VariableOpTypeOrInitialValue", ": ‹type›")
dialect.body(
    "tosa.while_loop",
    ending_in("tosa.yield ‹%condition› : ‹type›"),
    ending_in("tosa.yield ‹%next› : ‹types›", "%value"),
)
dialect.loop("tosa.while_loop", Loop("input_list"))
dialect.sketch("tosa.cond_if", "%condition ⟦ -> ‹types› ⟧ {…} else {…}", until=21)
dialect.sketch_directive("TypeOrAttr", ": ‹type›")
