"""Loop nests, the wrappers around them, and transformations of canonical loops."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from mlirls.dialects.omp import dialect
from mlirls.dialects.shared.functions import differ, first_difference
from mlirls.ir.problems import Code, Fix, Part, Problem, Undecided
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op, Value

WRAPPER = "LoopWrapperInterface"
COMPOSITE = "omp.composite"
_GENERATED = {"omp.canonical_loop": "cli", "omp.tile": "generatees", "omp.fuse": "generatees"}
_TRANSFORMATIONS = (*_GENERATED, "omp.unroll_heuristic", "omp.unroll_partial", "omp.unroll_full")
_ONLY_SIMD = "only supported nested wrapper is 'omp.simd'"


def children(op: Op) -> list[Op]:
    """The ops that stand directly in its only region."""
    return [child for block in op.regions[0].blocks for child in block.ops]


def _nested_wrapper(op: Op) -> Op | None:
    return next((child for child in children(op) if child.has_trait(WRAPPER)), None)


def check_composite_mark(op: Op, is_composite: bool, noun: str) -> Iterator[Problem]:
    if is_composite and not op.has(COMPOSITE):
        yield op.error(f"'{COMPOSITE}' attribute missing from composite {noun}", plain=True)
    elif op.has(COMPOSITE) and not is_composite:
        message = f"'{COMPOSITE}' attribute present in non-composite {noun}"
        yield op.error(message, Part("attribute_name", COMPOSITE), plain=True)


@dialect.trait_rule(WRAPPER, late=True, since=20)
def wrapper_holds_one_loop(op: Op) -> Iterator[Problem]:
    """A loop wrapper holds just one op: a loop nest, or a wrapper that may be combined with it. Wrappers that are
    combined, and only those, are marked `omp.composite`.
    """
    inner = children(op)
    if len(inner) != 1:
        if not all(child.is_known for child in inner):
            raise Undecided
        yield op.error("loop wrapper does not contain exactly one nested op")
    elif not inner[0].is_a("omp.loop_nest") and not inner[0].has_trait(WRAPPER):
        yield op.error("nested in loop wrapper is not another loop wrapper or `omp.loop_nest`")
    elif op.name in ("omp.loop", "omp.workshare.loop_wrapper"):
        if _nested_wrapper(op) or op.parent.has_trait(WRAPPER):
            yield op.error("expected to be a standalone loop wrapper")
    else:
        yield from _check_composition(op, _nested_wrapper(op))


def _check_composition(op: Op, nested: Op | None) -> Iterator[Problem]:
    """A composite construct is a chain of wrappers, each marked as such, in one of a few orders."""
    if op.name == "omp.simd":
        yield from check_composite_mark(op, op.parent.has_trait(WRAPPER), "wrapper")
        if nested:
            yield op.error("must wrap an 'omp.loop_nest' directly")
        return
    is_composite = nested is not None or (op.name == "omp.wsloop" and op.parent.has_trait(WRAPPER))
    yield from check_composite_mark(op, is_composite, "wrapper")
    if not nested or nested.name == "omp.simd":
        return
    if op.name != "omp.distribute":
        yield op.error(_ONLY_SIMD, plain=True)
    elif nested.name != "omp.wsloop":
        yield op.error("only supported nested wrappers are 'omp.simd' and 'omp.wsloop'", plain=True)
    elif not (op.parent.is_a("omp.parallel") and op.parent.has(COMPOSITE)):
        message = "an 'omp.wsloop' nested wrapper is only allowed when a composite 'omp.parallel' is the direct parent"
        yield op.error(message, plain=True)


@dialect.rule("omp.workshare.loop_wrapper")
def wrapper_is_in_a_workshare(op: Op) -> Iterator[Problem]:
    """`omp.workshare.loop_wrapper` stands inside `omp.workshare`."""
    if not op.enclosing("omp.workshare"):
        yield op.error(
            "expects ancestor op 'omp.workshare'" if op.since(TRUNK) else "must be nested in an omp.workshare"
        )


@dialect.rule("omp.loop_nest")
def nest_has_a_range_for_each_variable(op: Op) -> Iterator[Problem]:
    """A loop nest stands in a loop wrapper, and has at least one variable, each with a range of its type. It collapses
    and tiles no more loops than it has.
    """
    bounds = op.types("loop_lower_bounds")
    variables = entry.argument_types if (entry := op.regions[0].entry) else ()
    if not bounds:
        yield op.error("must represent at least one loop")
    if len(bounds) != len(variables):
        yield op.error("number of range arguments and IVs do not match")
    if (at := first_difference(bounds, variables)) is not None:
        message = "range argument type does not match corresponding IV type"
        yield op.error(message, Part("operand", at), code=Code.TYPE_MISMATCH)
    if (op.optional_integer("collapse_num_loops") or 1) > len(variables):
        fix = Fix.reword(op.part("collapse_num_loops"), str(op.integer("collapse_num_loops")), str(len(variables)))
        yield op.error("collapse value is larger than the number of loops", "collapse_num_loops", fix=fix)
    if len(op.integers("tile_sizes")) > len(variables):
        yield op.error("too few canonical loops for tile dimensions", "tile_sizes")
    if not op.parent.has_trait(WRAPPER):
        yield op.error("expects parent op to be a loop wrapper")


@dialect.rule("omp.canonical_loop")
def variable_has_the_type_of_the_count(op: Op) -> Iterator[Problem]:
    """A canonical loop has one variable, of the type of its trip count."""
    if entry := op.regions[0].entry:
        if len(entry.argument_types) != 1:
            yield op.error("Canonical loop region must have exactly one argument")
        if differ(entry.argument_types[0], op.type("tripCount")):
            message = "Region argument must be the same type as the trip count"
            yield op.error(message, "tripCount", code=Code.TYPE_MISMATCH)


def generators_and_consumers(handle: Value) -> tuple[list[Op], list[Op]]:
    generators: list[Op] = []
    consumers: list[Op] = []
    for user, position in handle.uses:
        if user.name not in _TRANSFORMATIONS or user.operand_types[position] is not handle.type:
            raise Undecided
        generates = user.name in _GENERATED and position in user.positions(_GENERATED[user.name])
        (generators if generates else consumers).append(user)
    return generators, consumers


@dialect.rule("omp.new_cli")
def handle_names_one_loop_once(op: Op) -> Iterator[Problem]:
    """A loop's handle is generated by at most one op and consumed by at most one, and it is only consumed if it is
    generated.
    """
    generators, consumers = generators_and_consumers(op.results[0])
    for role, users in (("generator", generators), ("consumer", consumers)):
        if len(users) > 1:
            yield op.error(f"CLI must have at most one {role}", note=(f"second {role} here", users[1]))
    if consumers and not generators:
        yield op.error("CLI has no generator", note=("see consumer here", consumers[0]))


@dialect.rule("omp.tile")
def tiled_loops_form_a_rectangular_nest(op: Op) -> Iterator[Problem]:
    """Each tiled loop has a size and generates two loops, if any are named. Together they are a perfect nest of
    canonical loops, whose counts are not outer variables.
    """
    handles = op.values("applyees")
    if not handles:
        yield op.error("must apply to at least one loop")
    if len(op.positions("sizes")) != len(handles):
        yield op.error("there must be one tile size for each applyee", "sizes")
    if len(op.positions("generatees")) not in (0, 2 * len(handles)):
        yield op.error("expecting two times the number of generatees than applyees", "generatees")
    loops: list[Op] = []
    for handle in handles if len(handles) > 1 else ():
        generators, _ = generators_and_consumers(handle)
        if len(generators) != 1:
            raise Undecided  # The handle's own op reports it.
        if generators[0].name != "omp.canonical_loop":
            if op.versions.has(TRUNK):
                return
            yield op.error("currently only supports omp.canonical_loop as applyee", handle)
        loops += generators
    outer_variables: list[Value] = []
    for (outer, inner), handle in zip(pairwise(loops), handles[1:], strict=False):
        body = children(outer)
        if len(outer.regions[0].blocks) != 1 or body[:-1] != [inner] or not body[-1].is_a("omp.terminator"):
            is_apart = op.since(TRUNK) and inner.parent != outer
            yield op.error(
                f"tiled loop nest must be {'nested within each other' if is_apart else 'perfectly nested'}", handle
            )
        outer_variables += outer.regions[0].blocks[0].arguments
        if inner.value("tripCount") in outer_variables:
            yield op.error("tiled loop nest must be rectangular", handle)
