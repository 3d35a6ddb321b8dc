"""The rules that OpenMP has gained since MLIR 22."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.omp import dialect
from mlirls.dialects.omp.clauses import named
from mlirls.dialects.omp.loops import children, generators_and_consumers
from mlirls.dialects.shared.functions import differ
from mlirls.ir.attributes import DialectAttr, IntegerAttr, SymbolRefAttr
from mlirls.ir.problems import Code, Fix, Problem
from mlirls.ir.types import DialectType
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_MAPPING = named("target", "target_data", "target_enter_data", "target_exit_data", "target_update")
_ALLOCATING = named("parallel", "teams", "sections", "single", "wsloop", "distribute", "task", "taskgroup")
_DEPENDING = named("task", "target", "target_enter_data", "target_exit_data", "target_update")

dialect.carries_over(
    *_MAPPING, *_ALLOCATING, *named("simd", "map.info", "declare_mapper.info", "allocate_dir", "taskwait"), since=TRUNK
)
dialect.renamed(
    {name: f"{name}_vars" for name in ("num_teams_upper", "num_threads", "thread_limit")},
    *named("parallel", "teams", "target"),
    since=TRUNK,
)


@dialect.rule("omp.critical", since=TRUNK)
def lock_is_not_taken_twice(op: Op) -> Iterator[Problem]:
    """A critical section does not stand inside one of the same name, where it would deadlock."""
    name = op.attr("name")
    for outer in op.ancestors():
        if outer.name == op.name and outer.attr("name") is name:
            which = f"omp.critical region with the same name ({name})" if name else "unnamed omp.critical region"
            yield op.error(f"cannot be nested inside another {which}", note=("it is inside this one", outer))


@dialect.rule(*_ALLOCATING, *named("scope", "taskloop.context", "target"), since=TRUNK)
def allocations_name_their_privates(op: Op) -> Iterator[Problem]:
    """Where they are given, each allocated variable has one alignment, and names a private variable of its own."""
    count = len(op.positions("allocate_vars"))
    for name, noun in (("allocate_alignments", "alignments"), ("allocate_private_indices", "private indices")):
        if op.has(name) and not count:
            yield op.error(f"unexpected allocate {noun} without allocate variables", name, plain=True)
        if op.has(name) and len(op.integers(name)) != count:
            yield op.error(f"expected as many allocate {noun} as allocate variables", name, plain=True)
    for alignment in op.integers("allocate_alignments"):
        if alignment < 0 or alignment.bit_count() > 1:
            wanted = "non-negative allocate alignments"
            wanted = wanted if alignment < 0 else "positive allocate alignments to be powers of two"
            yield op.error(f"expected {wanted}", "allocate_alignments", plain=True)
    indices, at = op.integers("allocate_private_indices"), "allocate_private_indices"
    if not all(0 <= index < len(op.positions("private_vars")) for index in indices):
        yield op.error("allocate private index is out of range", at, plain=True)
    if len(set(indices)) != len(indices):
        yield op.error("allocate private index refers to a private variable more than once", at, plain=True)


@dialect.rule(*_DEPENDING, since=TRUNK)
def each_iterated_dependence_has_a_kind(op: Op) -> Iterator[Problem]:
    """Each dependence that an iterator gives has one kind."""
    count = len(op.positions("depend_iterated"))
    if count != len(op.array("depend_iterated_kinds")):
        message = "expected as many depend iterated values as depend iterated variables"
        yield op.error(message if count else "unexpected depend iterated values", "depend_iterated_kinds")


@dialect.rule(*_MAPPING, "omp.declare_mapper.info", since=TRUNK)
def iterated_maps_come_from_iterators(op: Op) -> Iterator[Problem]:
    """Each iterated map is the result of an `omp.iterator` that yields an `omp.map.info`."""
    for value in op.values("map_iterated"):
        if not (iterator := value.owner) or not iterator.is_a("omp.iterator"):
            yield op.error("'map_iterated' arguments must be defined by 'omp.iterator' ops", value)
        elif (last := iterator.regions[0].blocks[0].last) and last.operands:
            if not (entry := last.operands[0].owner) or not entry.is_a("omp.map.info"):
                yield op.error("'map_iterated' iterator body must yield a value defined by 'omp.map.info'", value)


@dialect.rule("omp.iterator", since=TRUNK)
def iterator_yields_its_element(op: Op) -> Iterator[Problem]:
    """An iterator's steps are not zero, and it yields one value of its result's element type."""
    for step in op.values("loop_steps"):
        if isinstance(constant := step.constant, IntegerAttr) and not constant.value:
            yield op.error("loop step must not be zero", step)
    last, result = op.regions[0].blocks[0].last, op.result_type
    if not last or not last.is_a("omp.yield"):
        yield op.error("region must be terminated by omp.yield")
    elif len(last.operand_types) != 1:
        yield op.error("omp.yield in omp.iterator region must yield exactly one value", note=("it yields here", last))
    elif isinstance(result, DialectType) and differ(element := result["elementType"], found := last.operand_types[0]):
        message = f"omp.iterated element type ('{element}') does not match omp.yield operand type ('{found}')"
        fix = None if found.is_foreign else Fix.replace(op.type_part("iterated"), f"!omp.iterated<{found}>")
        yield op.error(message, "iterated", fix=fix, code=Code.TYPE_MISMATCH)


@dialect.rule(*named("wsloop", "simd", "declare_simd"), since=TRUNK)
def linear_modifiers_suit_the_directive(op: Op) -> Iterator[Problem]:
    """Each linear variable has one modifier or none, and only `declare simd` takes `ref` or `uval`."""
    modifiers = op.array("linear_modifiers")
    if op.has("linear_modifiers") and len(modifiers) != len(op.positions("linear_vars")):
        yield op.error("expected as many linear modifiers as linear variables", "linear_modifiers")
    for word in (str(each.params[0][1]) for each in modifiers if isinstance(each, DialectAttr)):
        if word != "val" and op.name != "omp.declare_simd":
            yield op.error(f"linear modifier '{word}' may only be specified on a declare simd directive", "linear_vars")


@dialect.rule("omp.declare_simd", since=TRUNK)
def variant_is_masked_or_not(op: Op) -> Iterator[Problem]:
    """`inbranch` and `notinbranch` exclude each other."""
    if op.has("inbranch") and op.has("notinbranch"):
        yield op.error("cannot have both 'inbranch' and 'notinbranch'", "notinbranch")


@dialect.rule("omp.teams", since=TRUNK)
def lower_bound_has_one_upper(op: Op) -> Iterator[Problem]:
    """A range of teams has one dimension."""
    if op.has("num_teams_lower") and len(op.positions("num_teams_upper")) != 1:
        yield op.error("expected exactly one num_teams upper bound when lower bound is specified", plain=True)


@dialect.rule("omp.target", since=TRUNK)
def kernel_holds_what_its_type_needs(op: Op) -> Iterator[Problem]:
    """A bare or loop-free kernel holds teams, and an SPMD kernel a loop nest."""
    kind = op.enum("kernel_type")
    if kind in ("bare", "spmd_no_loop") and not any(child.is_a("omp.teams") for child in children(op)):
        yield op.error(f"{kind} kernel must contain a nested 'omp.teams' operation", "kernel_type")
    if kind in ("spmd", "spmd_no_loop") and not any(inner.is_a("omp.loop_nest") for inner in op.walk()):
        yield op.error("SPMD kernel must capture an 'omp.loop_nest' operation", "kernel_type")


@dialect.rule("omp.taskloop.context", "omp.taskloop.wrapper", since=TRUNK)
def taskloop_has_both_halves(op: Op) -> Iterator[Problem]:
    """A taskloop's wrapper stands directly in its context."""
    if op.name == "omp.taskloop.wrapper":
        if not op.parent.is_a("omp.taskloop.context"):
            yield op.error("expected to be nested in a taskloop context op")
    elif not any(child.is_a("omp.taskloop.wrapper") for child in children(op)):
        yield op.error("expected a TaskloopWrapperOp directly nested in the region")


@dialect.rule("omp.groupprivate", since=TRUNK)
def group_copy_is_of_a_global(op: Op) -> Iterator[Problem]:
    """The symbol names a global variable."""
    reference = op.require("sym_name", SymbolRefAttr)
    message = f"expected symbol reference '{reference.leaf}' to point to a global variable"
    if (found := op.lookup(reference)) is None:
        yield op.undefined_symbol("sym_name", reference, message)
    elif found.has_trait("FunctionOpInterface"):
        yield op.error(f"{message}, not a function", "sym_name")


@dialect.rule("omp.fuse", since=TRUNK)
def fused_range_becomes_one_loop(op: Op) -> Iterator[Problem]:
    """A fusion takes two loops or more, and gives one for those that it fuses and one for each other."""
    given, made = len(op.positions("applyees")), len(op.positions("generatees"))
    if given < 2:
        yield op.error("must apply to at least two loops")
    if op.has("first") and op.has("count"):
        if op.integer("first") + op.integer("count") - 1 > given:
            yield op.error("the numbers of applyees must be at least first minus one plus count attributes", "count")
        if made not in (0, given + 1 - op.integer("count")):
            yield op.error("the number of generatees must be the number of aplyees plus one minus count", "generatees")
    elif made > 1:
        yield op.error("in a complete fuse the number of generatees must be exactly 1", "generatees")


@dialect.rule("omp.unroll_full", since=TRUNK)
def unrolled_loop_has_a_known_count(op: Op) -> Iterator[Problem]:
    """Only a loop with a constant trip count can be unrolled in full."""
    for loop in generators_and_consumers(op.value("applyee"))[0]:
        if loop.name == "omp.canonical_loop" and loop.value("tripCount").constant is None:
            yield op.error("applyee loop must have a constant trip count", "applyee")


@dialect.rule("omp.atomic.compare", since=TRUNK)
def atomic_comparison_compares(op: Op) -> Iterator[Problem]:
    """The region decides by a comparison whether to store."""
    if len(op.regions[0].blocks[0].ops) == 1:
        yield op.error("region must contain a comparison operation", plain=True)
