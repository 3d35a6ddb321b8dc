"""Access to rectangular blocks of memory."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.index_lists import wrapped
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import as_kind, product, shape_of
from mlirls.dialects.xegpu import dialect
from mlirls.dialects.xegpu.access import NO_LAYOUT_PER_LANE, check_cache_hints, check_memory_space, vector_of
from mlirls.dialects.xegpu.descriptors import Descriptor, listed
from mlirls.ir.attributes import DYNAMIC, DenseArrayAttr
from mlirls.ir.problems import Problem, Severity, Undecided
from mlirls.ir.types import I64, MemRefType, Shape, VectorType
from mlirls.ir.versions import BASE
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op

_SCATTERED = "Expects a non-scattered TensorDesc."
_TRANSFERS = ("xegpu.load_nd", "xegpu.store_nd")

dialect.carries_over("xegpu.create_nd_tdesc", "xegpu.prefetch_nd", *_TRANSFERS, since=21)


@dialect.directive("OptionalDynamicIndexList")
def read_offsets(p: OpParser, *_: str) -> tuple[list[Use], DenseArrayAttr | None]:
    """`[0, %i]` or nothing, but never `[]`."""
    start = p.position
    values: list[Use] = []

    def offset() -> int:
        if p.at("%"):
            values.append(p.operand())
            return DYNAMIC
        if not (p.at("-") or p.peek()[:1].isdigit() or p.sees("true") or p.sees("false")):
            p.fail("expected integer value: expected a list of SSA values or integers")
        return wrapped(p.integer())

    if not p.accept("["):
        return values, None
    static = DenseArrayAttr(I64, tuple(p.separated(offset)))
    p.expect("]")
    p.mark("value", start, static)
    return values, static


def _descriptor(op: Op) -> Descriptor:
    return Descriptor.of(op.type("TensorDesc"))


@dialect.rule("xegpu.create_nd_tdesc", since=21)
def block_fits_its_source(op: Op) -> Iterator[Problem]:
    """The descriptor has its source's memory space and element type, and no more dimensions. The shape, the strides and
    any offsets have one rank, and a pointer states its shape and strides."""
    descriptor, source = _descriptor(op), op.type("source")
    yield from check_memory_space(op, descriptor)
    has_offsets = "offsets" in op.definition.groups
    own_rank = len(shape_of(source)) if isinstance(source, MemRefType) else 0
    rank, strides = (len(op.integers(name)) if op.has(name) else own_rank for name in ("const_shape", "const_strides"))
    if not isinstance(source, MemRefType) and not (rank and strides):
        yield op.error("expecting strides and shape to be present for integer source.", "source")
    if strides != rank or len(op.integers("const_offsets")) not in (0, rank):
        yield op.error(
            f"Expecting the rank of shape, strides, {'offsets, ' * has_offsets}and source (if source is a memref) "
            "should match with each other.",
            "const_strides" if strides != rank else "const_offsets",
        )
    if len(descriptor.shape) > rank:
        yield op.error(
            f"Expecting the TensorDesc rank is not greater than the ranks of shape, strides{', offsets' * has_offsets} "
            "or the memref source.",
            "TensorDesc",
        )
    if isinstance(source, MemRefType) and source.element != descriptor.element:
        yield op.error("TensorDesc should have the same element type with the source if it is a memref.", "TensorDesc")


@dialect.rule("xegpu.create_nd_tdesc", "xegpu.prefetch_nd", "xegpu.update_nd_offset", *_TRANSFERS, since=21)
def descriptor_is_a_block(op: Op) -> Iterator[Problem]:
    """The descriptor is not a scattered one."""
    if _descriptor(op).is_scattered:
        yield op.error(_SCATTERED, "TensorDesc")


@dialect.rule("xegpu.update_nd_offset", since=21)
def offset_for_each_dimension(op: Op) -> Iterator[Problem]:
    """There is an offset for each dimension of the descriptor."""
    if len(op.integers("const_offsets")) != len(_descriptor(op).shape):
        yield op.error("Invalid number of offsets.", "const_offsets")


def _check_optional_offsets(op: Op) -> Iterator[Problem]:
    if len(op.integers("const_offsets")) not in (0, len(_descriptor(op).shape)):
        yield op.error("Mismatched ranks between offsets and tensor descriptor", "const_offsets")


@dialect.rule("xegpu.prefetch_nd", since=21)
def prefetch_has_read_hints_and_all_offsets(op: Op) -> Iterator[Problem]:
    """The cache hints are those for reading, and there is an offset for each dimension or for none."""
    yield from check_cache_hints(op)
    yield from _check_optional_offsets(op)


@dialect.rule(*_TRANSFERS, since=21)
def value_is_the_block_or_a_share_of_it(op: Op) -> Iterator[Problem]:
    """The value is the descriptor's block, transposed and packed as stated, or one lane's equal share of a block with
    no layout. The cache hints suit the access, and there is an offset for each dimension or for none."""
    descriptor, value = _descriptor(op), as_kind(op.type("value"), VectorType)
    is_load, place = op.name == "xegpu.load_nd", op.type_part("value")
    if len(descriptor.shape) > 2 and op.until(BASE):
        yield op.error("Expects a 1D or 2D TensorDesc.", "TensorDesc")
    yield from check_cache_hints(op)
    if not is_load and descriptor.array_length > 1:
        yield op.error("array length is not supported by store_nd.", "TensorDesc")
    total = product((*descriptor.shape, descriptor.array_length if is_load else 1))
    subject = f"{'Result' if is_load else 'Value'} shape {listed(value.shape)}"
    if value.rank == 1 and total and value.element_count < total:
        if descriptor.layout:
            yield op.error(NO_LAYOUT_PER_LANE, "TensorDesc")
        if total % value.element_count:
            yield op.error(f"{subject} is not a valid distribution for tensor descriptor '{descriptor.type}'", place)
        return
    shape = _loaded_shape(op, descriptor, value) if is_load else descriptor.shape
    if value.shape != shape and not (is_load and _is_stacked(op, descriptor, shape, value)):
        fix = with_type(op, vector_of(shape, value.element), "value")
        yield op.error(f"{subject} is not consistent with tensor descriptor '{descriptor.type}'", place, fix=fix)
    yield from _check_optional_offsets(op)
    if not _transposes_within(op, descriptor):
        yield op.error("Invalid transpose attr. It is ignored.", "transpose", plain=True, severity=Severity.WARNING)
    if is_load and op.has("packed") and len(descriptor.shape) != 2:
        message = "Invalid Packed Attr. It is ignored (available for 2D TensorDesc only)."
        yield op.error(message, "packed", plain=True, severity=Severity.WARNING)


def _is_stacked(op: Op, descriptor: Descriptor, shape: Shape, value: VectorType) -> bool:
    """Trunk may also give an array's blocks one below the other."""
    return descriptor.array_length > 1 and value.shape == (product(shape[:2]), *shape[2:]) and not op.until(BASE)


def _transposes_within(op: Op, descriptor: Descriptor) -> bool:
    return op.name != "xegpu.load_nd" or all(0 <= dim < len(descriptor.shape) for dim in op.integers("transpose"))


def _loaded_shape(op: Op, descriptor: Descriptor, value: VectorType) -> Shape:
    shape = descriptor.shape
    if op.has("transpose") and _transposes_within(op, descriptor):
        order = op.integers("transpose")
        if len(order) != len(shape):
            raise Undecided
        shape = tuple(shape[dim] for dim in order)
    if op.has("packed") and len(shape) == 2:
        rows, factor = shape[0], value.shape[-1]
        shape = (rows and rows // factor, shape[1], factor)
    return (descriptor.array_length, *shape) if descriptor.array_length > 1 else shape
