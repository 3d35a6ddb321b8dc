"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.omp import dialect
from mlirls.dialects.sketching import ending_in

dialect.sketch("omp.canonical_loop", "⟦ ( %cli ) ⟧ %iv : ‹type› in range ( %tripCount ) {…}")
dialect.sketch(
    "omp.loop_nest",
    "( %ivs… ) : ‹type› = ( %loop_lower_bounds… ) to ( %loop_upper_bounds… ) ⟦ inclusive ⟧ step ( %loop_steps… ) {…}",
)
dialect.sketch("omp.target_allocmem", "%device : ‹type› , ‹in_type›")
dialect.sketch("omp.unroll_heuristic", "( %applyee )")
dialect.sketch_directive("LoopTransformClis", "⟦ ( $0 ) ⟧ <- ( %applyees… )")
dialect.body("omp.loop_nest", ending_in("omp.yield"))
for _op in ("parallel", "teams", "single", "section", "master", "masked", "critical", "task", "taskgroup", "target"):
    dialect.body(f"omp.{_op}", ending_in("omp.terminator"))
