"""What OpenMP's ops called their parts before MLIR 22."""

from __future__ import annotations

from mlirls.dialects.omp import dialect
from mlirls.dialects.omp.clauses import named

_SAME_IN_19 = {
    "allocator_vars": "allocators_vars",
    "depend_kinds": "depends",
    "private_syms": "privatizers",
    "hint": "hint_val",
    "memory_order": "memory_order_val",
    **{
        f"{clause}_{part}": f"{clause}{suffix}"
        for clause in ("reduction", "in_reduction", "task_reduction")
        for part, suffix in (("syms", "s"), ("byref", "_vars_byref"))
    },
    "copyprivate_syms": "copyprivate_funcs",
    "map_vars": "map_operands",
    "use_device_ptr_vars": "use_device_ptr",
    "use_device_addr_vars": "use_device_addr",
    "alignments": "alignment_values",
    "ordered": "ordered_val",
    "doacross_num_loops": "num_loops_val",
    "cancel_directive": "cancellation_construct_type_val",
    "grainsize": "grain_size",
    "dist_schedule_chunk_size": "chunk_size",
}
_WITH_CLAUSES = named(
    *("parallel", "teams", "sections", "single", "wsloop", "simd", "distribute", "task", "taskloop", "taskgroup"),
    *("target", "target_data", "target_enter_data", "target_exit_data", "target_update", "cancel"),
    *("cancellation_point", "ordered", "critical.declare", "atomic.read", "atomic.write", "atomic.update"),
    "atomic.capture",
)

dialect.renamed(_SAME_IN_19, *_WITH_CLAUSES, until=19)
dialect.carries_over(*_WITH_CLAUSES, "omp.declare_reduction", "omp.map.info", until=21)
