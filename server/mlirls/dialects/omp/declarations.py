"""The recipes that clauses name: reductions, privatizers and mappers."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.omp import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.functions import differ
from mlirls.ir.attributes import TypeAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Problem
from mlirls.ir.types import MemRefType, Type, is_dialect_type
from mlirls.verify.view import Op, Region


def _arguments(region: Region) -> tuple[Type, ...]:
    return region.entry.argument_types if region.entry else ()


def _are(types: tuple[Type, ...], count: int, type: Type) -> bool:
    return len(types) == count and not any(differ(each, type) for each in types)


def _check_yields(op: Op, region: Region, noun: str, type: Type) -> Iterator[Problem]:
    for block in region.blocks:
        if (last := block.last) and last.name == "omp.yield" and not _are(last.operand_types, 1, type):
            message = f"expects {noun} region to yield a value of the reduction type"
            yield op.error(message, note=(f"this must yield one '{type}'", last))


def _can_hold(pointer: Type, type: Type) -> bool:
    if isinstance(pointer, MemRefType):
        return pointer.shape is not None and not differ(pointer.element, type)
    return pointer.is_foreign or is_dialect_type(pointer, "llvm.ptr")


@dialect.rule("omp.declare_reduction")
def reduction_regions_work_on_its_type(op: Op) -> Iterator[Problem]:
    """A reduction's regions take and yield values of its type: the initializer takes one, or two after an `alloc`, the
    combiner two and the cleanup one. The atomic region takes two pointers.
    """
    type = op.require("type", TypeAttr).value
    initializer, combiner, atomic, cleanup = (
        op.region(f"{name}Region") for name in ("initializer", "reduction", "atomicReduction", "cleanup")
    )
    allocates = op.since(20) and op.region("allocRegion").entry is not None
    if allocates:
        yield from _check_yields(op, op.region("allocRegion"), "alloc", type)
    if not initializer.entry:
        yield op.error("expects non-empty initializer region")
    count = len(_arguments(initializer))
    if op.until(19) and not _are(_arguments(initializer), 1, type):
        yield op.error("expects initializer region with one argument of the reduction type")
    if count not in (1, 2):
        yield op.error("expects one or two arguments to the initializer region")
    if count == 1 and allocates:
        yield op.error("expects two arguments to the initializer region when an allocation region is used")
    if count == 2 and not allocates:
        yield op.error("expects one argument to the initializer region when no allocation region is used")
    if not _are(_arguments(initializer), count, type):
        yield op.error("expects initializer region argument to match the reduction type", "type")
    yield from _check_yields(op, initializer, "initializer", type)
    if not combiner.entry:
        yield op.error("expects non-empty reduction region")
    if not _are(_arguments(combiner), 2, type):
        yield op.error("expects reduction region with two arguments of the reduction type")
    yield from _check_yields(op, combiner, "reduction", type)
    if atomic.entry:
        pointers = _arguments(atomic)
        if len(pointers) != 2 or differ(*pointers):
            yield op.error("expects atomic reduction region with two arguments of the same type")
        if not _can_hold(pointers[0], type):
            yield op.error("expects atomic reduction region arguments to be accumulators containing the reduction type")
    if cleanup.entry and not _are(_arguments(cleanup), 1, type):
        yield op.error("expects cleanup region with one argument of the reduction type")


def privatized_type(privatizer: Op) -> Type | None:
    """What its regions work on, if it has any."""
    if "alloc_region" in (region.name for region in privatizer.definition.regions):
        return privatizer.type_attr("type")
    return next((type for region in privatizer.regions for type in _arguments(region)), None)


def _wrong_sharing(op: Op, message: str) -> Problem:
    other = "firstprivate" if op.enum("data_sharing_type") == "private" else "private"
    return op.error(message, "data_sharing_type", fix=case_fix(op, "data_sharing_type", other), plain=True)


def _check_private_region(op: Op, name: str, argument_count: int, yielded: Type | None) -> Iterator[Problem]:
    region = op.regions[0] if name in ("alloc", "init") else op.region(f"{name}_region")
    if region.entry and (count := len(_arguments(region))) != argument_count:
        yield op.error(f"`{name}`: expected {argument_count} region arguments, got: {count}", plain=True)
    for block in region.blocks:
        last = block.last
        if not last or last.successor_count or not last.has_trait("IsTerminator"):
            continue
        if last.name != "omp.yield":
            yield last.error("expected exit block terminator to be an `omp.yield` op.", plain=True)
        elif yielded is None and last.operand_types:
            yield last.error("Did not expect any values to be yielded.", "results", plain=True)
        elif yielded and not _are(last.operand_types, 1, yielded):
            found = comma(f"'{type}'" for type in last.operand_types) or "None"
            yield last.error(f"Invalid yielded value. Expected type: '{yielded}', got: {found}", "results", plain=True)


@dialect.rule("omp.private", until=20)
def privatizer_allocates_its_type(op: Op) -> Iterator[Problem]:
    """A privatizer's regions work on its type, and only a `firstprivate` one copies."""
    type = op.require("type", TypeAttr).value
    yield from _check_private_region(op, "alloc", 1, type)
    copies = op.region("copy_region").entry is not None
    if copies and op.enum("data_sharing_type") == "private":
        yield _wrong_sharing(op, "`private` clauses require only an `alloc` region.")
    if not copies and op.enum("data_sharing_type") == "firstprivate":
        message = "`firstprivate` clauses require both `alloc` and `copy` regions."
        yield _wrong_sharing(op, message)
    yield from _check_private_region(op, "copy", 2, type)
    yield from _check_private_region(op, "dealloc", 1, None)


@dialect.rule("omp.private", since=21)
def privatizer_regions_work_on_one_type(op: Op) -> Iterator[Problem]:
    """A privatizer's regions work on one type: `init` and `copy` take two values and yield one, and `dealloc` takes
    one. It has a `copy` just if it is `firstprivate`.
    """
    type = privatized_type(op)
    for found in (each for region in op.regions for each in _arguments(region)):
        if type and differ(found, type):
            message = f"Region argument type mismatch: got '{found}' expected '{type}'."
            yield op.error(message, code=Code.TYPE_MISMATCH, plain=True)
    yield from _check_private_region(op, "init", 2, type)
    copies = op.region("copy_region").entry is not None
    if copies and op.enum("data_sharing_type") == "private":
        yield _wrong_sharing(op, "`private` clauses do not require a `copy` region.")
    if not copies and op.enum("data_sharing_type") == "firstprivate":
        yield _wrong_sharing(op, "`firstprivate` clauses require at least a `copy` region.")
    yield from _check_private_region(op, "copy", 2, type)
    yield from _check_private_region(op, "dealloc", 1, None)


@dialect.rule("omp.declare_mapper")
def mapper_ends_in_its_maps(op: Op) -> Iterator[Problem]:
    """A mapper's region ends in `omp.declare_mapper.info`."""
    last = entry.last if (entry := op.regions[0].entry) else None
    if not last or not last.is_a("omp.declare_mapper.info"):
        yield op.error("expected terminator to be a DeclareMapperInfoOp")
