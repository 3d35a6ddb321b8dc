"""Which constructs may stand inside which."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.omp import dialect
from mlirls.dialects.omp.loops import COMPOSITE, check_composite_mark, children
from mlirls.dialects.shared.cases import case_fix
from mlirls.ir.problems import Fix, Problem
from mlirls.verify.view import Op

_CANCELLED_REGIONS = {"parallel": "parallel", "loop": "worksharing-loop", "sections": "sections", "taskgroup": "task"}


def _is_openmp(op: Op) -> bool:
    """Undecided for an op that we could not read, whose dialect may be misspelt."""
    return op.is_a(op.name) and op.name.startswith("omp.")


def is_construct(op: Op) -> bool:
    """Whether it is an OpenMP op other than a terminator."""
    return _is_openmp(op) and not op.has_trait("IsTerminator")


def _enclosing_construct(op: Op) -> Op | None:
    return next(filter(_is_openmp, op.ancestors()), None)


@dialect.rule("omp.parallel", since=20)
def composite_parallel_holds_only_its_distribute(op: Op) -> Iterator[Problem]:
    """An `omp.parallel` is marked `omp.composite` just if it holds an `omp.distribute`, which is then its only
    construct.
    """
    inner = children(op)
    distributes = [child for child in inner if child.name == "omp.distribute"]
    if len(distributes) > 1:
        yield op.error("multiple 'omp.distribute' nested inside of 'omp.parallel'", plain=True)
    is_composite = bool(distributes) or (op.has(COMPOSITE) and any(child.is_a("omp.distribute") for child in inner))
    yield from check_composite_mark(op, is_composite, "operation")
    for child in inner if distributes else ():
        if child not in distributes and is_construct(child):
            message = f"unexpected OpenMP operation inside of composite 'omp.parallel': {child.name}"
            yield op.error(message, plain=True, note=("it is here", child))


@dialect.rule("omp.teams")
def teams_are_outermost(op: Op) -> Iterator[Problem]:
    """`omp.teams` stands directly in `omp.target`, or in no OpenMP construct."""
    if not op.parent.is_a("omp.target") and _enclosing_construct(op):
        message = "expected to be nested inside of omp.target or not nested in any OpenMP dialect operations"
        yield op.error(message, plain=True)


@dialect.rule("omp.sections")
def sections_hold_only_sections(op: Op) -> Iterator[Problem]:
    """`omp.sections` holds only `omp.section` ops and its terminator."""
    entry = op.regions[0].entry
    for child in entry.ops if entry else ():
        if not child.is_a("omp.section", "omp.terminator"):
            yield op.error("expected omp.section op or terminator op inside region", note=("found this", child))


@dialect.rule("omp.ordered", "omp.ordered.region")
def ordered_is_in_an_ordered_loop(op: Op) -> Iterator[Problem]:
    """An ordered construct's loop is a SIMD loop, or a worksharing loop with an `ordered` clause. That has a number
    above 0 for `omp.ordered`, and 0 for `omp.ordered.region`.
    """
    is_standalone = op.name == "omp.ordered"
    nest = op.enclosing("omp.loop_nest")
    if not nest:
        if is_standalone:
            yield op.error("must be nested inside of a loop")
    elif nest.parent.is_a("omp.wsloop"):
        depth = nest.parent.optional_integer("ordered")
        if depth is None:
            yield op.error("the enclosing worksharing-loop region must have an ordered clause")
        elif bool(depth) != is_standalone:
            must = "must" if is_standalone else "must not"
            yield op.error(f"the enclosing loop's ordered clause {must} have a parameter present")
    elif not nest.parent.is_a("omp.simd"):
        yield op.error("must be nested inside of a worksharing, simd or worksharing simd loop")


@dialect.rule("omp.ordered")
def dependences_span_the_ordered_loops(op: Op) -> Iterator[Problem]:
    """`doacross_num_loops` is the number in the `ordered` clause of the worksharing loop around it."""
    loop = op.enclosing("omp.wsloop")
    if not loop or loop.optional_integer("ordered") != op.optional_integer("doacross_num_loops"):
        message = "number of variables in depend clause does not match number of iteration variables"
        depth, stated = loop and loop.optional_integer("ordered"), op.optional_integer("doacross_num_loops")
        fix = Fix.reword(op.part("doacross_num_loops"), str(stated), str(depth)) if depth else None
        yield op.error(f"{message} in the doacross loop", "doacross_num_loops", fix=fix)


@dialect.rule("omp.cancel", "omp.cancellation_point")
def cancelled_construct_is_the_nearest(op: Op) -> Iterator[Problem]:
    """A cancellation names the kind of the construct nearest around it. A loop or sections that are cancelled have no
    `nowait` or `ordered`.
    """
    cancels, kind, nearest = op.name == "omp.cancel", op.enum("cancel_directive") or "", _enclosing_construct(op)
    if not nearest:
        yield op.error("Orphaned cancel construct" if cancels else "Orphaned cancellation point")
        return
    if kind == "taskgroup" and not op.since(21):
        return
    outer = nearest.parent
    fits = {
        "parallel": nearest.name == "omp.parallel",
        "loop": outer.is_a("omp.wsloop"),
        "sections": outer.is_a("omp.sections"),
        "taskgroup": nearest.name == "omp.task" or outer.is_a("omp.taskloop", "omp.taskloop.wrapper"),
    }
    if not fits[kind]:
        subject = "cancel" if cancels else "cancellation point"
        fix = next((case_fix(op, "cancel_directive", other) for other in fits if fits[other]), None)
        yield op.error(
            f"{subject} {kind} must appear inside a {_CANCELLED_REGIONS[kind]} region", "cancel_directive", fix=fix
        )
    for clause, words in (("nowait", "a nowait"), ("ordered", "an ordered")):
        if cancels and kind in ("loop", "sections") and outer.has(clause):
            construct = "worksharing" if kind == "loop" else kind
            message = f"A {construct} construct that is canceled must not have {words} clause"
            yield op.error(message, plain=True, note=("the clause is on this op", outer))


@dialect.rule("omp.scan")
def scan_is_in_a_scanning_loop(op: Op) -> Iterator[Problem]:
    """A scan is either inclusive or exclusive, and stands in a worksharing or SIMD loop whose reduction is `inscan`."""
    if op.has("inclusive_vars") == op.has("exclusive_vars"):
        yield op.error("Exactly one of EXCLUSIVE or INCLUSIVE clause is expected", plain=True)
    loops = (op.enclosing("omp.wsloop"), op.enclosing("omp.simd"))
    if not any(loop and loop.enum("reduction_mod") == "inscan" for loop in loops):
        message = "SCAN directive needs to be enclosed within a parent worksharing loop construct or SIMD construct"
        yield op.error(f"{message} with INSCAN reduction modifier", plain=True)


_NOT_IN_WORKDISTRIBUTE = {
    "omp.barrier": "explicit barriers are not allowed in workdistribute region",
    "omp.parallel": "nested parallel constructs not allowed in workdistribute",
    "omp.teams": "nested teams constructs not allowed in workdistribute",
}


@dialect.rule("omp.workdistribute")
def workdistribute_is_a_plain_block_in_teams(op: Op) -> Iterator[Problem]:
    """`omp.workdistribute` stands directly in `omp.teams`, has one `omp.terminator`, and holds no barrier, parallel
    region or teams.
    """
    blocks = op.regions[0].blocks
    if not blocks:
        yield op.error("region cannot be empty")
    exits = sum(last.is_a("omp.terminator") for block in blocks if (last := block.last))
    if exits != 1:
        yield op.error(f"region must {'have exactly one terminator' if exits else 'be terminated with omp.terminator'}")
    for inner in op.walk():
        if message := _NOT_IN_WORKDISTRIBUTE.get(inner.name):
            yield op.error(message, note=("it is here", inner))
    if not op.parent.is_a("omp.teams"):
        yield op.error("workdistribute must be nested under teams")
