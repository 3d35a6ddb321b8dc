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
dialect.body(
    "omp.parallel omp.teams omp.single omp.section omp.sections omp.master omp.masked omp.critical omp.task "
    "omp.taskgroup omp.target omp.target_data omp.canonical_loop omp.ordered.region omp.workshare omp.workdistribute",
    ending_in("omp.terminator"),
)
_YIELD = "omp.yield(‹%result› : ‹type›)"
dialect.body("omp.atomic.update", ending_in(_YIELD, "%old"))
dialect.body("omp.declare_reduction", ending_in(_YIELD, "%original"), ending_in(_YIELD, "%lhs", "%rhs"))
dialect.sketch_directive("AtomicReductionRegion", "⟦ atomic {…} ⟧")
dialect.sketch_directive("CleanupReductionRegion", "⟦ cleanup {…} ⟧")
