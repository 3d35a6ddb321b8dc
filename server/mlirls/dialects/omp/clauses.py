"""The rules of the clauses that several constructs share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.omp import dialect
from mlirls.dialects.omp.clause_syntax import HINTS
from mlirls.dialects.omp.declarations import privatized_type
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.functions import differ, signature_of
from mlirls.dialects.shared.symbols import resolve
from mlirls.ir.attributes import DialectAttr, IntegerAttr
from mlirls.ir.problems import Code, Fix, Problem
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op, Value

_BOUND_GROUPS = tuple(
    f"{clause}_vars"
    for clause in (
        *("has_device_addr", "host_eval", "in_reduction", "map", "private"),
        *("reduction", "task_reduction", "use_device_addr", "use_device_ptr"),
    )
)
_EXCLUSIVE_HINTS = (("uncontended", "contended", ""), ("nonspeculative", "speculative", "."))
_FORBIDDEN_ORDERS = {"read": "release", "write": "acquire", "update": "acquire"}


def named(*constructs: str) -> list[str]:
    return [f"omp.{construct}" for construct in constructs]


def repeated(values: Sequence[Value]) -> Value | None:
    """The first value that an earlier one equals."""
    seen: set[Value] = set()
    for value in values if len(values) > 1 else ():
        if value in seen:
            return value
        seen.add(value)
    return None


@dialect.trait_rule("BlockArgOpenMPOpInterface")
def each_bound_value_has_an_argument(op: Op) -> Iterator[Problem]:
    """A construct's region has an argument for each value that its clauses bind, such as a private or reduced variable.
    A section has those of its `omp.sections`.
    """
    holder = op.parent if op.name == "omp.section" else op
    groups = [group for group in _BOUND_GROUPS if group in holder.definition.groups]
    if not op.since(21):
        groups = [group for group in groups if group != "has_device_addr_vars"]
    if op.name == "omp.target_data":
        groups = [group for group in groups if group != "map_vars"]
    if "kernel_type" in op.definition.attributes:
        groups.remove("in_reduction_vars")
    needed = sum(len(holder.positions(group)) for group in groups)
    if needed and len(entry.argument_types if (entry := op.regions[0].entry) else ()) < needed:
        yield op.error(f"expected at least {needed} entry block argument(s)")


@dialect.rule(*named("parallel", "teams", "sections", "single", "distribute", "taskloop", "taskloop.context", "scope"))
def each_allocation_has_an_allocator(op: Op) -> Iterator[Problem]:
    """Each variable of an `allocate` clause has an allocator."""
    if len(op.positions("allocate_vars")) != len(op.positions("allocator_vars")):
        yield op.error("expected equal sizes for allocate and allocator variables", "allocate_vars", plain=True)


@dialect.rule(*named("task", "target", "target_enter_data", "target_exit_data", "target_update"))
def each_dependence_has_a_kind(op: Op) -> Iterator[Problem]:
    """Each variable of a `depend` clause has one kind."""
    count = len(op.positions("depend_vars"))
    if count != len(op.array("depend_kinds")):
        message = "expected as many depend values as depend variables" if count else "unexpected depend values"
        yield op.error(message, "depend_kinds")


@dialect.rule("omp.parallel")
@dialect.rule(
    *named("wsloop", "task", "target", "teams", "scope", "distribute", "loop", "taskloop.context"), since=TRUNK
)
def privates_fit_their_privatizers(op: Op) -> Iterator[Problem]:
    """Each private variable names an `omp.private`, and has the type that its regions work on."""
    variables, symbols = op.values("private_vars"), op.array("private_syms")
    if len(variables) != len(symbols):
        counts = f"private vars: {len(variables)} vs. privatizer op symbols: {len(symbols)}"
        message = f"inconsistent number of private variables and privatizer op symbols, {counts}"
        yield op.error(message, "private_syms", plain=True)
    for variable, symbol in zip(variables, symbols, strict=True):
        complaint = f"failed to lookup privatizer op with symbol: '{symbol}'"
        privatizer = yield from resolve(op, "private_syms", symbol, ["omp.private"], complaint, plain=True)
        if (type := privatized_type(privatizer)) and differ(variable.type, type):
            yield op.error(
                f"type mismatch between a {privatizer.enum('data_sharing_type')} variable and its privatizer op, "
                f"var type: '{variable.type}' vs. privatizer op type: '{type}'",
                variable,
                code=Code.TYPE_MISMATCH,
                plain=True,
            )


@dialect.rule("omp.wsloop", "omp.simd", since=22)
def each_linear_variable_has_a_type(op: Op) -> Iterator[Problem]:
    """`linear_var_types` has a type for each linear variable."""
    count = len(op.positions("linear_vars"))
    if count and count != len(op.array("linear_var_types")):
        message = f"Ill-formed type attributes for linear variables: 'linear_var_types' must list {count}"
        yield op.error(message, "linear_var_types" if op.has("linear_var_types") else "linear_vars", plain=True)


@dialect.rule(
    *named(
        "parallel", "teams", "sections", "loop", "wsloop", "task", "taskgroup", "taskloop", "taskloop.context", "scope"
    )
)
@dialect.rule("omp.target", since=TRUNK)
def reductions_fit_their_declarations(op: Op) -> Iterator[Problem]:
    """Each reduced variable is listed once and names an `omp.declare_reduction`. If that has an atomic region, the
    variable has the type that it takes.
    """
    for clause in ("reduction", "in_reduction", "task_reduction"):
        if f"{clause}_vars" in op.definition.groups:
            yield from _check_reductions(op, op.values(f"{clause}_vars"), f"{clause}_syms", f"{clause}_byref")


def _check_reductions(op: Op, variables: Sequence[Value], symbols: str, by_reference: str) -> Iterator[Problem]:
    if not variables:
        if op.has(symbols):
            yield op.error("unexpected reduction symbol references", symbols)
        return
    if len(op.array(symbols)) != len(variables):
        yield op.error("expected as many reduction symbol references as reduction variables", symbols)
    if op.has(by_reference) and len(op.integers(by_reference)) != len(variables):
        message = "expected as many reduction variable by reference attributes as reduction variables"
        yield op.error(message, by_reference, plain=True)
    if again := repeated(variables):
        yield op.error("accumulator variable used more than once", again)
    for variable, symbol in zip(variables, op.array(symbols), strict=True):
        complaint = f"expected symbol reference {symbol} to point to a reduction declaration"
        declaration = yield from resolve(op, symbols, symbol, ["omp.declare_reduction"], complaint)
        atomic = declaration.region("atomicReductionRegion").entry
        for type in atomic.argument_types[:1] if atomic else ():
            if differ(variable.type, type):
                message = f"expected accumulator ('{variable.type}') to be the same type as reduction declaration"
                yield op.error(f"{message} ('{type}')", variable, code=Code.TYPE_MISMATCH)


@dialect.rule("omp.single")
def copies_fit_their_functions(op: Op) -> Iterator[Problem]:
    """Each `copyprivate` variable names a function with two parameters of the variable's type."""
    variables, symbols = op.values("copyprivate_vars"), op.array("copyprivate_syms")
    if len(variables) != len(symbols):
        counts = f"vars (= {len(variables)}) and functions (= {len(symbols)})"
        yield op.error(f"inconsistent number of copyprivate {counts}, both must be equal", "copyprivate_syms")
    for variable, symbol in zip(variables, symbols, strict=True):
        complaint = f"expected symbol reference {symbol} to point to a copy function"
        function = yield from resolve(op, "copyprivate_syms", symbol, ["func.func", "llvm.func"], complaint)
        inputs = signature_of(function).inputs
        if len(inputs) != 2:
            yield op.error(f"expected copy function {symbol} to have 2 operands", "copyprivate_syms")
        elif differ(*inputs):
            yield op.error(f"expected copy function {symbol} arguments to have the same type", "copyprivate_syms")
        elif differ(inputs[0], variable.type):
            yield op.error(
                f"expected copy function arguments' type ('{inputs[0]}') to be the same as copyprivate variable's "
                f"type ('{variable.type}')",
                variable,
                code=Code.TYPE_MISMATCH,
            )


@dialect.rule("omp.simd")
def simd_clauses_agree(op: Op) -> Iterator[Problem]:
    """`simdlen` is at most `safelen`, an aligned or nontemporal variable is listed once, and each alignment is
    positive. No variable is `firstprivate`.
    """
    if op.has("simdlen") and op.has("safelen") and op.integer("simdlen") > op.integer("safelen"):
        message = "the simdlen value is not less than or equal to safelen value"
        fix = Fix.reword(op.part("simdlen"), str(op.integer("simdlen")), str(op.integer("safelen")))
        yield op.error(f"simdlen clause and safelen clause are both present, but {message}", "simdlen", fix=fix)
    aligned, alignments = op.values("aligned_vars"), op.array("alignments")
    if not aligned and op.has("alignments"):
        yield op.error("unexpected alignment values attribute", "alignments")
    if len(aligned) != len(alignments):
        yield op.error("expected as many alignment values as aligned variables", "alignments")
    for clause in ("aligned", "nontemporal"):
        if again := repeated(op.values(f"{clause}_vars")):
            yield op.error(f"{clause} variable used more than once", again)
    if any(isinstance(alignment, IntegerAttr) and alignment.value <= 0 for alignment in alignments):
        yield op.error("alignment should be greater than 0", "alignments")
    for symbol in op.array("private_syms") if op.since(21) else ():
        complaint = f"Cannot find privatizer '{symbol}'"
        privatizer = yield from resolve(op, "private_syms", symbol, ["omp.private"], complaint, plain=True)
        if privatizer.enum("data_sharing_type") == "firstprivate":
            yield op.error("FIRSTPRIVATE cannot be used with SIMD", "private_syms", plain=True)


def _openmp_version(op: Op) -> int:
    """As the module states it: 51 is OpenMP 5.1."""
    module = op.enclosing("builtin.module")
    stated = module.attributes.get("omp.version") if module else None
    return int(stated["version"]) if isinstance(stated, DialectAttr) and stated.name == "omp.version" else 50


@dialect.rule(*(f"omp.atomic.{access}" for access in _FORBIDDEN_ORDERS))
def memory_order_fits_the_access(op: Op) -> Iterator[Problem]:
    """An atomic read is not `release`, a write or an update is not `acquire`, and none is `acq_rel`."""
    access = op.name.rpartition(".")[2]
    order, forbidden = op.enum("memory_order"), _FORBIDDEN_ORDERS[access]
    if order not in ("acq_rel", forbidden):
        return
    is_relaxed = op.versions.has(TRUNK) and _openmp_version(op) > 50
    if not is_relaxed or (order == forbidden and access != "update"):
        which = order if op.since(TRUNK) and access != "update" else f"acq_rel or {forbidden}"
        fix = case_fix(op, "memory_order", "acquire" if access == "read" else "release")
        yield op.error(f"memory-order must not be {which} for atomic {access}s", "memory_order", fix=fix, plain=True)


@dialect.rule(
    *named("critical.declare", "atomic.read", "atomic.write", "atomic.update", "atomic.capture", "atomic.compare")
)
def hints_do_not_contradict(op: Op) -> Iterator[Problem]:
    """A hint is not both `contended` and `uncontended`, nor both `speculative` and `nonspeculative`."""
    hint = op.optional_integer("hint") or 0
    for one, other, stop in _EXCLUSIVE_HINTS:
        if hint & HINTS[one] and hint & HINTS[other]:
            yield op.error(f"the hints omp_sync_hint_{one} and omp_sync_hint_{other} cannot be combined{stop}", "hint")


@dialect.rule("omp.atomic.capture")
def captured_ops_have_no_clauses(op: Op) -> Iterator[Problem]:
    """In an atomic capture, the hint and the memory order are on the capture, and not on the ops inside."""
    for clause in ("hint", "memory_order"):
        for inner in op.regions[0].blocks[0].ops[:2]:
            if inner.has(clause):
                message = f"operations inside capture region must not have {clause} clause"
                yield op.error(message, note=(f"this op has a {clause} clause", inner))


@dialect.rule("omp.critical")
def critical_section_is_declared(op: Op) -> Iterator[Problem]:
    """A critical section's name is that of an `omp.critical.declare`."""
    if name := op.attr("name"):
        complaint = f"expected symbol reference {name} to point to a critical declaration"
        yield from resolve(op, "name", name, ["omp.critical.declare"], complaint)


@dialect.rule(*named("allocate_dir", "alloc_shared_mem", "free_shared_mem"))
def alignment_is_a_power_of_two(op: Op) -> Iterator[Problem]:
    """An allocation's alignment is a power of two."""
    name = "align" if op.name == "omp.allocate_dir" else "mem_alignment"
    alignment = op.optional_integer(name)
    if alignment and alignment.bit_count() != 1:
        fix = (
            Fix.reword(op.part(name), str(alignment), str(1 << alignment.bit_length()))
            if 0 < alignment < 2**32
            else None
        )
        yield op.error(f"ALIGN value : {alignment} must be power of 2", name, fix=fix, plain=True)


@dialect.rule("omp.teams")
def team_bounds_agree(op: Op) -> Iterator[Problem]:
    """A lower bound on the number of teams goes with an upper bound of the same type."""
    lower, upper = op.optional_type("num_teams_lower"), op.optional_type("num_teams_upper")
    if lower and not upper:
        message = "expected num_teams upper bound to be defined if the lower bound is defined"
        yield op.error(message, "num_teams_lower", plain=True)
    if lower and upper and differ(lower, upper):
        message = "expected num_teams upper bound and lower bound to be the same type"
        yield op.error(message, op.type_part("num_teams_upper"), code=Code.TYPE_MISMATCH, plain=True)


@dialect.rule("omp.distribute")
def chunks_need_a_static_schedule(op: Op) -> Iterator[Problem]:
    """A distribution with a chunk size has `dist_schedule_static`."""
    if op.has("dist_schedule_chunk_size") and not op.has("dist_schedule_static"):
        yield op.error("chunk size set without dist_schedule_static being present", "dist_schedule_chunk_size")


@dialect.rule("omp.taskloop", "omp.taskloop.context")
def taskloop_clauses_agree(op: Op) -> Iterator[Problem]:
    """A taskloop does not have both `grainsize` and `num_tasks`, nor a reduction with `nogroup`, nor one variable in
    both `reduction` and `in_reduction`.
    """
    if op.has("reduction_vars") and op.has("nogroup"):
        message = "if a reduction clause is present on the taskloop directive, the nogroup clause must not be specified"
        yield op.error(message, "nogroup", plain=True)
    if both := repeated([*op.values("in_reduction_vars"), *op.values("reduction_vars")]):
        message = "the same list item cannot appear in both a reduction and an in_reduction clause"
        yield op.error(message, both, plain=True)
    if op.has("grainsize") and op.has("num_tasks"):
        message = "the grainsize clause and num_tasks clause are mutually exclusive"
        yield op.error(f"{message} and may not appear on the same taskloop directive", "num_tasks", plain=True)
