"""How hovers, signature help and snippets show the hand-written syntax."""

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
