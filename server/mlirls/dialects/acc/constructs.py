"""Compute, data and loop constructs, and the standalone directives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mlirls.dialects.acc import CLAUSE_CODE, dialect
from mlirls.dialects.acc.clause_rules import ANY_DEVICE, device_types
from mlirls.dialects.acc.clauses import COLLAPSE, COMPUTE_OPS, GANG, GANG_DIM, VECTOR, WORKER
from mlirls.dialects.shared import atomics
from mlirls.dialects.shared.branches import check_edge, check_yields, exits
from mlirls.ir.problems import Part, Problem
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op, Region, Value

_ENTRY_OR_EXIT = "expect data entry/exit operation or acc.getdeviceptr as defining op"
_ENTRY = "expect data entry operation as defining op"
_DECLARED = "expect valid declare data entry operation or acc.getdeviceptr as defining op"
_SOURCES = {
    **dict.fromkeys(
        (*COMPUTE_OPS, "acc.data"), ("attach copyin create deviceptr getdeviceptr nocreate present", _ENTRY_OR_EXIT)
    ),
    **dict.fromkeys(
        ("acc.declare", "acc.declare_enter", "acc.declare_exit"),
        ("copyin create deviceptr getdeviceptr present declare_device_resident declare_link", _DECLARED),
    ),
    "acc.update": ("update_device getdeviceptr", _ENTRY_OR_EXIT),
    "acc.enter_data": ("attach copyin create", _ENTRY),
    "acc.host_data": ("use_device", _ENTRY),
}
"""The ops that may define a construct's data operands, and MLIR's words for any other."""
_WITHOUT_DATA = {
    "acc.host_data": "at least one operand must appear on the host_data operation",
    "acc.enter_data": "at least one operand must be present in dataOperands on the enter data operation",
    "acc.exit_data": "at least one operand must be present in dataOperands on the exit data operation",
    "acc.update": "at least one value must be present in dataOperands",
    **dict.fromkeys(
        ("acc.declare", "acc.declare_enter", "acc.declare_exit"),
        "at least one operand must appear on the declare operation",
    ),
}
_LOOP_MODES = ("auto_", "independent", "seq")

# These ops' verifiers are those of their interfaces, and no more.
dialect.rule("acc.atomic.read")(atomics.atomic_read_goes_elsewhere)
dialect.rule("acc.atomic.write")(atomics.atomic_write_stores_an_element)
dialect.rule("acc.atomic.update")(atomics.atomic_update_keeps_the_type)
dialect.rule("acc.atomic.capture")(atomics.capture_pairs_two_ops_on_one_variable)


def _comes_from(value: Value, *names: str) -> bool:
    return (owner := value.owner) is not None and owner.is_a(*names)


@dialect.rule(*_WITHOUT_DATA)
def construct_has_data(op: Op) -> Iterator[Problem]:
    """A directive that moves or declares data has at least one data operand."""
    if not op.has("dataClauseOperands") and not (op.name == "acc.declare_exit" and op.has("token")):
        yield op.error(_WITHOUT_DATA[op.name], plain=True)


@dialect.rule("acc.data")
def data_region_has_a_clause(op: Op) -> Iterator[Problem]:
    """`acc.data` has an operand or a `defaultAttr`."""
    if not op.operand_types and not op.has("defaultAttr"):
        yield op.error("at least one operand or the default attribute must appear on the data operation", plain=True)


@dialect.rule("acc.enter_data", "acc.exit_data", "acc.wait")
def async_and_wait_are_bare_or_have_values(op: Op) -> Iterator[Problem]:
    """A directive has `async` or `wait` with values or without, but not both ways, and a device number only with queues
    to wait for.
    """
    if op.has("async") and op.has("asyncOperand"):
        yield op.error("async attribute cannot appear with asyncOperand", "async", code=CLAUSE_CODE, plain=True)
    if op.name != "acc.wait" and op.has("wait") and op.has("waitOperands"):
        yield op.error("wait attribute cannot appear with waitOperands", "wait", code=CLAUSE_CODE, plain=True)
    if op.has("waitDevnum") and not op.has("waitOperands"):
        yield op.error("wait_devnum cannot appear without waitOperands", "waitDevnum", code=CLAUSE_CODE, plain=True)


@dialect.rule(*_SOURCES)
def data_operands_come_from_data_clauses(op: Op) -> Iterator[Problem]:
    """A data operand is the result of a data clause's op that the construct allows, such as `acc.copyin`."""
    names, message = _SOURCES[op.name]
    for operand in op.values("dataClauseOperands"):
        if not _comes_from(operand, *(f"acc.{name}" for name in (*names.split(), "map_info"))):
            # One op of the wrong kind is one mistake, however many constructs use it.
            yield replace(op.error(message, operand, plain=True), cause=operand.owner)


@dialect.rule("acc.host_data", since=TRUNK)
def each_variable_is_used_once(op: Op) -> Iterator[Problem]:
    """A variable stands in one `use_device` clause of a construct."""
    seen: set[Value] = set()
    for operand in op.values("dataClauseOperands"):
        if owner := operand.owner:
            if (variable := owner.value("var")) in seen:
                yield op.error("duplicate use_device variable", operand, plain=True)
            seen.add(variable)


@dialect.rule("acc.loop")
def each_induction_variable_has_bounds(op: Op) -> Iterator[Problem]:
    """A loop has as many lower bounds and steps as upper bounds, and `inclusiveUpperbound` has an item for each."""
    count = len(op.types("upperbound"))
    for group, noun in (("step", "steps"), ("lowerbound", "lowerbounds")):
        if len(op.types(group)) != count:
            yield op.error(f"number of upperbounds expected to be the same as number of {noun}", plain=True)
    if count and op.has("inclusiveUpperbound") and len(op.integers("inclusiveUpperbound")) != count:
        message = "inclusiveUpperbound size is expected to be the same as upperbound size"
        yield op.error(message, "inclusiveUpperbound", plain=True)


@dialect.rule("acc.loop")
def loop_has_one_mode(op: Op) -> Iterator[Problem]:
    """For each device type a loop is at most one of `auto`, `independent` and `seq`, and since MLIR 21 it says which by
    default. A `seq` loop has no `gang`, `worker` or `vector`.
    """
    modes = device_types(op, *_LOOP_MODES)
    if len(set(modes)) != len(modes):
        at = next(name for name in reversed(_LOOP_MODES) if op.has(name))
        listed = '"auto", "independent", "seq"' if op.until(20) else "auto, independent, seq"
        yield op.error(f"only one of {listed} can be present at the same time", at, plain=True)
    if ANY_DEVICE not in modes and op.since(21):
        yield op.error("at least one of auto, independent, seq must be present", plain=True)
    levels = [name for clause in (GANG, WORKER, VECTOR) for name in (clause.bare, clause.device_types)]
    if set(device_types(op, "seq")) & set(device_types(op, *levels)):
        seq = "the seq attr" if op.until(20) else "seq"
        yield op.error(f"gang, worker or vector cannot appear with {seq}", "seq", plain=True)


@dialect.rule("acc.parallel", "acc.serial", "acc.loop", since=22)
def private_operands_come_from_their_clauses(op: Op) -> Iterator[Problem]:
    """A private, firstprivate or reduced operand is the result of the op of that name, and is listed once."""
    for kind in ("private", "firstprivate", "reduction"):
        seen: set[Value] = set()
        for operand in op.values(f"{kind}Operands"):
            if not _comes_from(operand, f"acc.{kind}"):
                yield op.error(f"expected {kind} as defining op", operand)
            if operand in seen:
                yield op.error(f"{kind} operand appears more than once", operand)
            seen.add(operand)


def _is_loop(op: Op) -> bool:
    return op.has_trait("LoopLikeOpInterface")


def _collapsed_depth(op: Op) -> int:
    depths = dict(zip(device_types(op, COLLAPSE.device_types), op.integers(COLLAPSE.values), strict=False))
    return max([depths.pop(ANY_DEVICE, 1), *depths.values()])


@dialect.rule("acc.loop")
def loop_has_a_body(op: Op) -> Iterator[Problem]:
    """A loop has a body. One without bounds of its own wraps as many nested loops as it collapses, unless it is
    `unstructured`, and then it has no bounds.
    """
    body = op.regions[0]
    if not body.blocks:
        yield op.error("expected non-empty body.", Part("region"), plain=True)
    if op.has("unstructured") and not op.until(21):
        if op.has("lowerbound"):
            yield op.error("unstructured acc.loop must not have induction variables", "unstructured", plain=True)
    elif not op.has("lowerbound") and op.since(21):
        yield from _holds_a_loop_nest(op, body)


def _holds_a_loop_nest(op: Op, body: Region) -> Iterator[Problem]:
    """An `acc.loop` with no bounds of its own wraps as many nested loops as it collapses."""
    missing, outer = _collapsed_depth(op), op
    for loop in filter(_is_loop, body.walk()):
        if next(filter(_is_loop, loop.ancestors()), None) != outer:
            yield op.error("found sibling loops inside container-like acc.loop", plain=True, note=("here", loop))
        missing, outer = missing - 1, loop
        if not missing:
            return
    if missing:
        yield op.error("failed to find enough loop-like operations inside container-like acc.loop", plain=True)


@dialect.rule("acc.parallel", "acc.serial", "acc.loop", since=22)
def yields_fit_the_results(op: Op) -> Iterator[Problem]:
    """What a construct yields has the types of its results. A structured loop yields nothing and has no results."""
    if op.name == "acc.loop" and not op.has("unstructured"):
        yield from check_edge(op, None, None, (), op.result_types)
        for terminator in exits(op.regions[0]):
            yield from check_edge(op, terminator, 0, terminator.operand_types, ())
    else:
        yield from check_yields(op)


@dialect.rule("acc.routine")
def routine_has_one_level_of_parallelism(op: Op) -> Iterator[Problem]:
    """For each device type, a routine is at most one of `gang`, `worker`, `vector` and `seq`."""
    levels = [{*device_types(op, GANG_DIM.bare)}, {*device_types(op, GANG_DIM.device_types)}]
    if op.versions.has(TRUNK):
        levels = [levels[0] | levels[1]]
    levels += [set(device_types(op, name)) for name in ("worker", "vector", "seq")]
    message = "only one of `gang`, `worker`, `vector`, `seq` can be present at the same time"
    on_any_device = sum(ANY_DEVICE in level for level in levels)
    if on_any_device > 1:
        yield op.error(message, plain=True)
    # MLIR's check stops short of the last device type.
    for device in ("star", "default", "host", "multicore", "nvidia"):
        count = sum(device in level for level in levels)
        if count and count + on_any_device > 1:
            yield op.error(f"{message} for device_type `{device}`", plain=True)


@dialect.rule("acc.init", "acc.shutdown", "acc.set")
def directive_runs_on_the_host(op: Op) -> Iterator[Problem]:
    """`acc.init`, `acc.shutdown` and `acc.set` stand outside compute constructs and loops."""
    if construct := op.enclosing(*(COMPUTE_OPS if op.since(20) else ("acc.parallel",)), "acc.loop"):
        yield op.error("cannot be nested in a compute operation", note=("it is inside this one", construct))


@dialect.rule("acc.set")
def set_has_a_setting(op: Op) -> Iterator[Problem]:
    """`acc.set` sets a default queue, a device number or a device type."""
    if not any(map(op.has, ("defaultAsync", "deviceNum", "device_type"))):
        yield op.error("at least one default_async, device_num, or device_type operand must appear")
