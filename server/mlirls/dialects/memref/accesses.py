"""Loads, stores, atomics and DMA."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.memref import dialect
from mlirls.dialects.shared.fixes import (
    keyword_as,
    results_as,
)
from mlirls.dialects.shared.shapes import check_index_count, check_inferred_results, shape_of
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import INDEX, FloatType, IntegerType, MemRefType
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_WRONG_INDEX_COUNT = {
    "memref.load": "incorrect number of indices for load, expected {rank} but got {count}",
    "memref.store": "store index operand count not equal to memref rank",
    "memref.prefetch": "too few indices: expected {rank} but got {count}",
    "memref.atomic_rmw": "expects the number of subscripts to be equal to memref rank",
}
_WRONG_COUNT_ON_TRUNK = "invalid number of indices for accessed memref, expected {rank} but got {count}"
_FLOAT_KINDS = ("addf", "mulf", "maximumf", "minimumf")
_INTEGER_KINDS = ("addi", "muli", "maxs", "maxu", "mins", "minu", "andi", "ori", "xori")
_FOR_INTEGERS = {"addf": "addi", "mulf": "muli"}
_FOR_FLOATS = {"addi": "addf", "muli": "mulf", "maxs": "maximumf", "mins": "minimumf"}
_ALWAYS_WITH_EFFECTS = ("cf.assert", "llvm.load", "llvm.store", "vector.print", "bufferization.clone")
_WITH_EFFECTS_ON_BUFFERS = ("LinalgOp", "VectorTransferOpInterface")


@dialect.rule(*_WRONG_INDEX_COUNT, foreign=True)
def an_index_for_each_dimension(op: Op) -> Iterator[Problem]:
    """An access has one index for each dimension of the memref."""
    if len(op.positions("indices")) != len(shape_of(op.type("memref"))):
        message = _WRONG_COUNT_ON_TRUNK if op.since(TRUNK) else _WRONG_INDEX_COUNT[op.name]
        yield from check_index_count(op, "memref", "indices", message)


dialect.rule("memref.generic_atomic_rmw", foreign=True, since=TRUNK)(an_index_for_each_dimension)


dialect.carries_over("memref.assume_alignment", until=20)


@dialect.rule("memref.assume_alignment")
def alignment_is_a_power_of_two(op: Op) -> Iterator[Problem]:
    """An assumed alignment is a power of two."""
    if op.integer("alignment").bit_count() != 1:
        # What divides the stated alignment still holds.
        lowest = op.integer("alignment") & -op.integer("alignment")
        fix = None if op.is_generic or not lowest else Fix.replace(Part("attribute", "alignment"), str(lowest))
        yield op.error("alignment must be power of 2", "alignment", fix=fix)


@dialect.rule("memref.distinct_objects")
def results_mirror_the_operands(op: Op) -> Iterator[Problem]:
    """There is at least one operand, and each has a result of the same type."""
    if op.operand_types != op.result_types:
        yield op.error("operand types and result types must match", fix=results_as(op, *op.operand_types))
    if not op.operand_types:
        yield op.error("expected at least one operand")


@dialect.rule("memref.atomic_rmw")
def atomic_kind_fits_the_value(op: Op) -> Iterator[Problem]:
    """A float operation such as `addf` takes a float, and an integer operation such as `addi` an integer."""
    kind, type = op.enum("kind"), op.type("value")
    if kind in _FLOAT_KINDS and not isinstance(type, FloatType):
        yield op.error(
            f"with kind '{kind}' expects a floating-point type",
            "kind",
            fix=keyword_as(op, "kind", _FOR_INTEGERS.get(kind)),
        )
    if kind in _INTEGER_KINDS and not isinstance(type, IntegerType):
        yield op.error(
            f"with kind '{kind}' expects an integer type", "kind", fix=keyword_as(op, "kind", _FOR_FLOATS.get(kind))
        )


def _has_effects(op: Op) -> bool:
    """Whether it surely has some of its own. Only an op with one of the two traits can be free of them."""
    if any(map(op.has_trait, _WITH_EFFECTS_ON_BUFFERS)):
        return any(isinstance(type, MemRefType) for type in op.operand_types)
    may_be_free = op.has_trait("MemoryEffectOpInterface") or op.has_trait("HasRecursiveMemoryEffects")
    return not may_be_free or op.name in _ALWAYS_WITH_EFFECTS


@dialect.rule("memref.generic_atomic_rmw")
def body_computes_the_new_value(op: Op) -> Iterator[Problem]:
    """The body takes the current value, which has the result's type, and holds no op with side effects."""
    entry = op.regions[0].entry
    if entry is None or len(entry.argument_types) != 1:
        yield op.error("expected single number of entry block arguments")
    elif entry.argument_types != op.result_types:
        yield op.error("expected block argument of the same type result type")
    for inner in op.walk():
        if inner.is_known and _has_effects(inner):
            message = "body of 'memref.generic_atomic_rmw' should contain only operations with no side effects"
            yield inner.error(message, plain=True)


@dialect.rule("memref.atomic_yield")
def atomic_yield_gives_the_result(op: Op) -> Iterator[Problem]:
    """The yielded value has the type of the enclosing atomic op's result."""
    found, expected = op.operand_types[0], op.parent.result_type
    if found is not expected:
        yield op.error(f"types mismatch between yield op: '{found}' and its parent: '{expected}'", "result")


@dialect.rule("memref.dma_start")
def transfer_has_three_buffers(op: Op) -> Iterator[Problem]:
    """A DMA has a source, a destination, a count and a tag, and optionally a stride with its own count. Each memref has
    an `index` for each of its dimensions.
    """
    types, at, least = op.operand_types, 0, 4
    if len(types) < least:
        yield op.error("expected at least 4 operands")
    for role in ("source", "destination", "tag"):
        if role == "tag":
            if types[at] is not INDEX:
                yield op.error("expected num elements to be of index type", Part("operand", at))
            at += 1
        memref = types[at]
        if not isinstance(memref, MemRefType) or memref.rank is None:
            yield op.error(f"expected {role} to be of memref type", Part("operand", at))
            return
        least += memref.rank
        if len(types) < least:
            yield op.error(f"expected at least {least} operands")
        for index in range(at + 1, at + 1 + memref.rank):
            if types[index] is not INDEX:
                yield op.error(f"expected {role} indices to be of index type", Part("operand", index))
        at += 1 + memref.rank
    if len(types) - at not in (0, 2):
        yield op.error("incorrect number of operands")
    if any(type is not INDEX for type in types[at:]):
        yield op.error("expected stride and num elements per stride to be of type index", Part("operand", at))


@dialect.rule("memref.dma_wait")
def an_index_for_each_tag_dimension(op: Op) -> Iterator[Problem]:
    """A wait has one index for each dimension of its tag."""
    message = "expected tagIndices to have the same number of elements as the tagMemRef rank"
    yield from check_index_count(op, "tagMemRef", "tagIndices", message + ", expected {rank}, but got {count}")


@dialect.rule("memref.extract_strided_metadata")
def metadata_describes_the_source(op: Op) -> Iterator[Problem]:
    """The results are the source's buffer as a memref of rank 0, its offset, and a size and a stride for each
    dimension.
    """
    source = op.type("source")
    if isinstance(source, MemRefType) and source.rank is not None:
        buffer = MemRefType((), source.element, None, source.space)
        yield from check_inferred_results(op, [buffer, *[INDEX] * (1 + 2 * source.rank)])
