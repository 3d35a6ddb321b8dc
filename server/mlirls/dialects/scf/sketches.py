"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.scf import dialect
from mlirls.dialects.sketching import RESULTS, Loop, ending_in, iter_args

dialect.sketch("scf.for", f"%iv = %lowerBound to %upperBound step %step {iter_args('initArgs')} ⟦ : ‹type› ⟧ {{…}}")
dialect.sketch("scf.if", f"%condition {RESULTS} {{…}} ⟦ else {{…}} ⟧")
dialect.sketch("scf.while", "( %argument = %inits… ) : ( ‹types› ) -> ( ‹types› ) {…} do {…}")
dialect.sketch(
    "scf.forall", "( %ivs… ) in ( %dynamicUpperBound… ) ⟦ shared_outs ( %argument = %outputs… ) -> ( ‹types› ) ⟧ {…}"
)
dialect.sketch("scf.forall.in_parallel", "{…}")
dialect.sketch(
    "scf.parallel",
    "( %ivs… ) = ( %lowerBound… ) to ( %upperBound… ) step ( %step… ) ⟦ init ( %initVals… ) -> ( ‹types› ) ⟧ {…}",
)
dialect.sketch("scf.execute_region", f"{RESULTS} {{…}}")
dialect.body(
    "scf.while",
    ending_in("scf.condition(‹%condition›) ‹%forwarded› : ‹types›"),
    ending_in("scf.yield ‹%next› : ‹types›", "%value"),
)
dialect.body("scf.reduce", ending_in("scf.reduce.return ‹%result› : ‹type›", "%lhs", "%rhs"))
dialect.body(
    "scf.parallel",
    ending_in(
        "scf.reduce(‹%value› : ‹type›) {\n\t^bb0(%lhs: ‹type›, %rhs: ‹type›):\n"
        "\t\tscf.reduce.return ‹%lhs› : ‹type›\n\t}"
    ),
    for_results=True,
)

_BOUNDS = ("lowerBound", "upperBound", "step")
dialect.loop("scf.for", Loop("initArgs", _BOUNDS))
dialect.loop("scf.parallel", Loop("", _BOUNDS))
dialect.loop("scf.forall", Loop("outputs"))
dialect.loop("scf.while", Loop("inits", forwards=True))
