"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.affine import dialect
from mlirls.dialects.sketching import RESULTS, Loop, iter_args

dialect.sketch("affine.for", f"%iv = ‹lowerBound› to ‹upperBound› ⟦ step ‹step› ⟧ {iter_args('inits')} {{…}}")
dialect.sketch(
    "affine.parallel",
    "( %ivs… ) = ( ‹lowerBounds…› ) to ( ‹upperBounds…› ) ⟦ step ( ‹steps…› ) ⟧ ⟦ reduce ( ‹reductions…› ) ⟧ "
    f"{RESULTS} {{…}}",
)
dialect.sketch("affine.if", f"‹condition› ( %dimensions… ) ⟦ [ %symbols… ] ⟧ {RESULTS} {{…}} ⟦ else {{…}} ⟧")
dialect.sketch("affine.apply affine.min affine.max", "‹map› ( %dimensions… ) ⟦ [ %symbols… ] ⟧")
dialect.sketch("affine.load", "%memref [ %indices… ] : ‹type›")
dialect.sketch("affine.store", "%value , %memref [ %indices… ] : ‹type›")
dialect.sketch("affine.vector_load", "%memref [ %indices… ] : ‹type› , ‹type›")
dialect.sketch("affine.vector_store", "%value , %memref [ %indices… ] : ‹type› , ‹type›")
dialect.sketch("affine.prefetch", "%memref [ %indices… ] , read , locality < ‹localityHint› > , data : ‹type›")
dialect.sketch(
    "affine.dma_start",
    "%source [ %indices… ] , %target [ %indices… ] , %tag [ %indices… ] , %size : ‹type› , ‹type› , ‹type›",
)
dialect.sketch("affine.dma_wait", "%tag [ %indices… ] , %size : ‹type›")
dialect.loop("affine.for", Loop("inits"))
dialect.sketch("affine.delinearize_index", "%linear_index into ( %dynamic_basis… ) : ‹types›")
dialect.sketch("affine.linearize_index", "⟦ disjoint ⟧ [ %multi_index… ] by ( %dynamic_basis… ) : ‹type›")
