"""What OpenMP's ops called their parts before MLIR 22, and how loops were wrapped in 19."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.omp import dialect
from mlirls.dialects.omp.clauses import named
from mlirls.dialects.omp.loops import WRAPPER, children
from mlirls.ir.problems import Problem
from mlirls.verify.view import Op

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
_MAY_WRAP = {
    "omp.parallel": (("omp.wsloop",), "only supported nested wrapper is 'omp.wsloop'"),
    "omp.distribute": (
        ("omp.parallel", "omp.simd"),
        "only supported nested wrappers are 'omp.parallel' and 'omp.simd'",
    ),
    "omp.simd": ((), "must wrap an 'omp.loop_nest' directly"),
    **dict.fromkeys(named("wsloop", "taskloop"), (("omp.simd",), "only supported nested wrapper is 'omp.simd'")),
}

dialect.renamed(_SAME_IN_19, *_WITH_CLAUSES, until=19)
dialect.carries_over(*_WITH_CLAUSES, "omp.declare_reduction", "omp.map.info", until=21)


@dialect.rule(*_MAY_WRAP, until=19)
def wrapper_holds_a_loop_and_a_terminator(op: Op) -> Iterator[Problem]:
    """A loop wrapper holds one loop nest, or a wrapper that may be combined with it, and then a terminator."""
    is_parallel, inner = op.name == "omp.parallel", children(op)
    if is_parallel and not op.parent.is_a("omp.distribute"):
        return
    allowed, complaint = _MAY_WRAP[op.name]
    if len(inner) != 2 or not (inner[0].is_a("omp.loop_nest") or inner[0].has_trait(WRAPPER)):
        role = "take a loop wrapper role if nested inside of 'omp.distribute'" if is_parallel else "be a loop wrapper"
        yield op.error(f"must {role}")
    elif inner[0].name == "omp.loop_nest":
        if is_parallel:
            yield op.error("must not wrap an 'omp.loop_nest' directly")
    elif inner[0].name not in allowed:
        yield op.error(complaint, plain=op.name != "omp.simd")
