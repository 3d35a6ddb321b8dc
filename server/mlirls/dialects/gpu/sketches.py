"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.gpu import dialect
from mlirls.dialects.sketching import ATTRIBUTES, FUNCTION, RESULTS, TYPED_LIST


def _sizes(keyword: str, group: str) -> str:
    sizes = " , ".join(f"%{keyword[0]}s{axis.lower()} = %{group}{axis}" for axis in "XYZ")
    return f"{keyword} ( %{keyword[0]}x , %{keyword[0]}y , %{keyword[0]}z ) in ( {sizes} )"


dialect.sketch(
    "gpu.launch",
    f"⟦ async ⟧ ⟦ [ %asyncDependencies… ] ⟧ ⟦ {_sizes('clusters', 'clusterSize')} ⟧ {_sizes('blocks', 'gridSize')} "
    f"{_sizes('threads', 'blockSize')} ⟦ dynamic_shared_memory_size %dynamicSharedMemorySize ⟧ {{…}}",
)
dialect.sketch("gpu.func", f"{FUNCTION} ⟦ kernel ⟧ {ATTRIBUTES} {{…}}")
dialect.sketch(
    "gpu.warp_execute_on_lane_0", f"( %laneid ) [ ‹warp_size› ] ⟦ args ( %args… : ‹types› ) ⟧ {RESULTS} {{…}}"
)
dialect.sketch_directive("LaunchDimType", "⟦ : ‹type› ⟧")
dialect.sketch_directive("LaunchFuncOperands", f"⟦ args ( {TYPED_LIST} ) ⟧")
dialect.sketch_directive("OffloadingHandler", "⟦ < $0 > ⟧")
dialect.sketch("gpu.module", "@sym_name {…}")
