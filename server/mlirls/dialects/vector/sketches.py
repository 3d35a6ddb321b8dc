"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.sketching import RESULTS, Snippet
from mlirls.dialects.vector import dialect

dialect.sketch("vector.transfer_read", "%base [ %indices… ] , %padding ⟦ , %mask ⟧ : ‹type› , ‹type›")
dialect.sketch("vector.transfer_write", "%valueToStore , %base [ %indices… ] ⟦ , %mask ⟧ : ‹type› , ‹type›")
dialect.sketch("vector.contract", "‹attributes› %lhs , %rhs , %acc : ‹type› , ‹type› into ‹type›")
dialect.sketch("vector.mask", "%mask ⟦ , %passthru ⟧ {…} : ‹type› ⟦ -> ‹types› ⟧")
dialect.sketch("vector.outerproduct", "%lhs , %rhs ⟦ , %acc ⟧ : ‹type› , ‹type›")
dialect.snippet(
    "vector.contract",
    Snippet(
        "{indexing_maps = [${1:affine_map<(m, n, k) -> (m, k)>}, ${2:affine_map<(m, n, k) -> (k, n)>}, "
        '${3:affine_map<(m, n, k) -> (m, n)>}], iterator_types = [${4:"parallel", "parallel", "reduction"}]} '
        "${5:%lhs}, ${6:%rhs}, ${7:%acc} : ${8:type}, ${9:type} into ${10:type}"
    ),
)
dialect.body("vector.mask", "\t‹›")
dialect.sketch(
    "vector.warp_execute_on_lane_0", f"( %laneid ) [ ‹warp_size› ] ⟦ args ( %args… : ‹types› ) ⟧ {RESULTS} {{…}}"
)
