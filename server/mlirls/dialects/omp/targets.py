"""Offloading: the maps of data to a device, and the values that the host evaluates for it."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.omp import dialect
from mlirls.dialects.omp.clauses import named
from mlirls.dialects.omp.loops import children
from mlirls.dialects.omp.nesting import is_construct
from mlirls.dialects.omp.older_syntax import MAP_BITS
from mlirls.dialects.shared.symbols import resolve
from mlirls.ir.attributes import IntegerAttr
from mlirls.ir.problems import Problem
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op, Value

_MAP = "omp.map.info"
_GROUPS_OF_MAPS = {
    _MAP: {"members": "members"},
    "omp.target": {"has_device_addr_vars": "has_device_addr"},
    "omp.target_data": {"use_device_ptr_vars": "use_device_ptr", "use_device_addr_vars": "use_device_addr"},
}
_NEEDS_A_DIRECTION = "at least one of to or from map types must be specified, other map types are not permitted"
_FORBIDDEN_FLAGS = {
    **dict.fromkeys(named("target", "target_data"), ({"del"}, "to, from, tofrom and alloc map types are permitted")),
    "omp.target_enter_data": ({"from", "del"}, "to and alloc map types are permitted"),
    "omp.target_exit_data": ({"to"}, "from, release and delete map types are permitted"),
    "omp.target_update": ({"del"}, _NEEDS_A_DIRECTION),
}
_COUNTED_ON_THE_HOST = ("teams parallel distribute wsloop", "teams distribute", "teams loop")
_WITH_THREADS_FROM_THE_HOST = ("teams parallel distribute wsloop", "parallel wsloop")
"""Kernels, by the constructs between the target and its loop nest."""


def _map_flags(entry: Op) -> set[str]:
    if number := entry.get("map_type", IntegerAttr):
        return {flag for flag, bit in MAP_BITS.items() if number.value & bit}
    return set(entry.flags("map_type"))


@dialect.rule("omp.map.bounds")
def bounds_have_an_end(op: Op) -> Iterator[Problem]:
    """A map's bounds have an extent or an upper bound."""
    if not op.has("extent") and not op.has("upper_bound"):
        yield op.error("expected extent or upperbound.", plain=True)


@dialect.rule(_MAP)
def mapper_is_declared(op: Op) -> Iterator[Problem]:
    """A map's `mapper` names an `omp.declare_mapper`."""
    if mapper := op.attr("mapper_id"):
        yield from resolve(op, "mapper_id", mapper, ["omp.declare_mapper"], f"invalid mapper id {mapper}", plain=True)


@dialect.rule("omp.target_data")
def data_region_has_data(op: Op) -> Iterator[Problem]:
    """`omp.target_data` has a map, a device pointer or a device address."""
    if not any(map(op.has, ("map_vars", "map_iterated", *_GROUPS_OF_MAPS[op.name]))):
        message = "At least one of map, use_device_ptr_vars, or use_device_addr_vars operand must be present"
        yield op.error(message, plain=True)


@dialect.rule(*_GROUPS_OF_MAPS, since=21)
def operands_are_maps(op: Op) -> Iterator[Problem]:
    """A device pointer, a device address and a map's member are each the result of an `omp.map.info`."""
    for group, clause in _GROUPS_OF_MAPS[op.name].items():
        for value in op.values(group):
            if not (value.owner and value.owner.is_a(_MAP)):
                yield op.error(f"'{clause}' arguments must be defined by '{_MAP}' ops", value)


@dialect.rule(*_FORBIDDEN_FLAGS, "omp.declare_mapper.info")
def map_types_fit_the_construct(op: Op) -> Iterator[Problem]:
    """Each map is an `omp.map.info` whose type the construct allows: entering data is not `from`, leaving is not `to`,
    and only leaving may `delete`.
    """
    for value in op.values("map_vars"):
        if not (entry := value.owner):
            yield op.error("missing map operation", value, plain=True)
        elif op.name in _FORBIDDEN_FLAGS:
            forbidden, message = _FORBIDDEN_FLAGS[op.name]
            if not entry.is_a(_MAP):
                if op.since(21):
                    yield op.error("map argument is not a map entry operation", value, plain=True)
            elif forbidden & _map_flags(entry):
                yield op.error(message, value, plain=True, note=("the map is here", entry))


@dialect.rule("omp.target_update")
def each_variable_moves_one_way(op: Op) -> Iterator[Problem]:
    """An update moves each variable either `to` or `from` the device, and its maps are not `always`, `close` or
    `implicit`.
    """
    ways: dict[Value, set[str]] = {}
    for value in op.values("map_vars"):
        if (entry := value.owner) and entry.is_a(_MAP):
            flags = _map_flags(entry)
            if not (way := flags & {"to", "from"}):
                if "attach" in flags and op.versions.has(TRUNK):
                    continue
                choices = "to or from or attach" if op.since(TRUNK) else "to or from"
                yield op.error(_NEEDS_A_DIRECTION.replace("to or from", choices), value, plain=True)
            if len(way) > 1 or ways.setdefault(entry.value("var_ptr"), way) != way:
                yield op.error("either to or from map types can be specified, not both", value, plain=True)
            if flags & {"always", "close", "implicit"}:
                yield op.error("present, mapper and iterator map type modifiers are permitted", value, plain=True)


@dialect.rule("omp.target", since=20)
def target_has_one_team_and_a_map_for_each_private(op: Op) -> Iterator[Problem]:
    """A target holds at most one `omp.teams`, and its `private_maps` has an item for each private variable."""
    if op.has("private_maps") and len(op.integers("private_maps")) != len(op.positions("private_vars")):
        message = "sizes of `private` operand range and `private_maps` attribute mismatch"
        yield op.error(message, "private_maps", plain=True)
    if sum(child.name == "omp.teams" for child in children(op)) > 1:
        yield op.error("target containing multiple 'omp.teams' nested ops", plain=True)


def _kernel(target: Op) -> list[Op]:
    """The constructs that each stand alone in the one before, down to a loop nest. Empty if they do not reach one."""
    chain = [target]
    while chain[-1].name != "omp.loop_nest":
        constructs = [child for child in children(chain[-1]) if is_construct(child)]
        if len(constructs) != 1 or len(constructs[0].regions) != 1:
            return []
        chain += constructs
    return chain[1:]


def _misuse(target: Op, value: Value, user: Op) -> str | None:
    """What is wrong with one use of a value that the host evaluates."""

    def serves_as(*groups: str) -> bool:
        return any(value in user.values(group) for group in groups)

    if user.is_a("omp.teams"):
        is_legal = serves_as("num_teams_lower", "num_teams_upper", "thread_limit")
        return None if is_legal else "only legal as 'num_teams' and 'thread_limit' in 'omp.teams'"
    if not user.is_a("omp.parallel", "omp.loop_nest"):
        return f"illegal use in '{user.name}' operation"
    kernel = _kernel(target)
    form = " ".join(op.name.removeprefix("omp.") for op in kernel[:-1]).removesuffix(" simd")
    if "kernel_type" in target.definition.attributes:
        is_legal = user.name == "omp.loop_nest" or serves_as("num_threads")
        return None if is_legal else "only legal as 'num_threads' in 'omp.parallel'"
    if user.name == "omp.parallel":
        is_legal = user in kernel and form in _WITH_THREADS_FROM_THE_HOST and serves_as("num_threads")
        return None if is_legal else "only legal as 'num_threads' in 'omp.parallel' when representing target SPMD"
    if user in kernel and form in _COUNTED_ON_THE_HOST:
        return None
    return "only legal as loop bounds and steps in 'omp.loop_nest' when trip count must be evaluated in the host"


@dialect.rule("omp.target")
def host_values_only_shape_the_kernel(op: Op) -> Iterator[Problem]:
    """A `host_eval` value serves only as a number of teams or threads, or as a bound or step of the kernel's loop where
    the host must know it.
    """
    if op.has("host_eval_vars"):
        first, count = len(op.positions("has_device_addr_vars")), len(op.positions("host_eval_vars"))
        for value in op.regions[0].blocks[0].arguments[first : first + count]:
            for user, _ in value.uses:
                if complaint := _misuse(op, value, user):
                    yield op.error(f"host_eval argument {complaint}", note=("it is used here", user))
