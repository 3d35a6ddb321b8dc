"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.memref import dialect
from mlirls.dialects.sketching import RESULTS, ending_in

dialect.sketch("memref.alloca_scope", f"{RESULTS} {{…}}")
dialect.sketch("memref.generic_atomic_rmw", "%memref [ %indices… ] : ‹type› {…}")
dialect.sketch("memref.transpose", "%in ( ‹dimensions…› ) -> ( ‹permuted…› ) : ‹type› to ‹type›")
dialect.sketch("memref.prefetch", "%memref [ %indices… ] , read , locality < ‹localityHint› > , data : ‹type›")
dialect.sketch(
    "memref.dma_start",
    "%source [ %indices… ] , %target [ %indices… ] , %size , %tag [ %indices… ] : ‹type› , ‹type› , ‹type›",
)
dialect.sketch_directive("GlobalMemrefOpTypeAndInitialValue", "‹type› ⟦ = ‹initial_value› ⟧")
dialect.body("memref.generic_atomic_rmw", ending_in("memref.atomic_yield ‹%new› : ‹type›", "%current"))
