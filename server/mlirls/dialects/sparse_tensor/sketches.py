"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.sketching import Loop, ending_in
from mlirls.dialects.sparse_tensor import dialect

dialect.sketch(
    "sparse_tensor.iterate",
    "%iterator in %iterSpace ⟦ at ( %coordinates… ) ⟧ ⟦ iter_args ( %argument = %initArgs… ) ⟧ : ‹type› ⟦ -> "
    "‹types› ⟧ {…}",
)
dialect.sketch(
    "sparse_tensor.coiterate",
    "( %iterSpaces… ) ⟦ at ( %coordinates… ) ⟧ ⟦ iter_args ( %argument = %initArgs… ) ⟧ : ( ‹types› ) ⟦ -> "
    "‹types› ⟧ case %iterators… {…}",
)
_YIELD = "sparse_tensor.yield ‹%result› : ‹type›"
dialect.body("sparse_tensor.select sparse_tensor.unary", ending_in(_YIELD, "%element"))
dialect.body("sparse_tensor.reduce sparse_tensor.binary", ending_in(_YIELD, "%lhs", "%rhs"))
dialect.loop("sparse_tensor.foreach", Loop("initArgs"))
