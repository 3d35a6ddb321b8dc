"""`transfer_read` and `transfer_write`."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.shapes import as_kind, bit_width, check_index_count
from mlirls.dialects.vector import dialect
from mlirls.ir.affine import AffineMap, Constant, Dim, Symbol
from mlirls.ir.attributes import FALSE
from mlirls.ir.base import comma
from mlirls.ir.problems import Fix, Part, Problem, Undecided
from mlirls.ir.types import I1, INDEX, ComplexType, MemRefType, ShapedType, TensorType, Type, VectorType
from mlirls.verify.view import Op

_INDEX_WIDTH = 64
_MULTIPLE = "requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the"


def storage_width(op: Op, type: Type) -> int:
    """In bits. That of `index` is undecided where a data layout may set it."""
    if isinstance(type, ComplexType):
        return 2 * storage_width(op, type.element)
    if type is INDEX and not any("dlti.dl_spec" in outer.attributes for outer in op.ancestors()):
        return _INDEX_WIDTH
    if (width := bit_width(type)) is None:
        raise Undecided
    return width


def minor_width(op: Op, type: Type) -> int:
    """Of a scalar, or of a vector's innermost dimension."""
    if isinstance(type, VectorType):
        return storage_width(op, type.element) * (type.shape[-1] if type.shape else 1)
    return storage_width(op, type)


def mask_type(vector: VectorType, permutation: AffineMap) -> VectorType:
    """A mask has the dimensions that are not broadcast, in the order that they have in memory."""
    order = sorted((dim.position, at) for at, dim in enumerate(permutation.results) if isinstance(dim, Dim))
    shape = tuple(vector.shape[at] for _, at in order)
    return VectorType(shape or (1,), I1, tuple(vector.scalable[at] for _, at in order))


def transferred_vector(op: Op) -> VectorType:
    return as_kind(op.type("vector" if op.name == "vector.transfer_read" else "valueToStore"), VectorType)


def projection_fault(permutation: AffineMap) -> str | None:
    dims = [result for result in permutation.results if result is not Constant(0)]
    if not all(isinstance(dim, Dim) for dim in dims):
        return "requires a projected permutation_map (at most one dim or the zero constant can appear in each result)"
    if len(set(dims)) != len(dims):
        return "requires a permutation_map that is a permutation (found one dim used more than once)"
    return None


@dialect.rule("vector.transfer_read", "vector.transfer_write")
def base_is_fully_indexed(op: Op) -> Iterator[Problem]:
    """A transfer works on a ranked memref or tensor, with an index for each of its dimensions."""
    base = op.type("base")
    if isinstance(base, ShapedType) and base.shape is not None:
        yield from check_index_count(op, "base", "indices", "requires {rank} indices")
    if not isinstance(base, MemRefType | TensorType) or base.shape is None:
        yield op.error("requires source to be a memref or ranked tensor type", "base")


@dialect.rule("vector.transfer_write")
def write_does_not_broadcast(op: Op) -> Iterator[Problem]:
    """The `permutation_map` of a write has no result that is 0."""
    if Constant(0) in op.require("permutation_map", AffineMap).results:
        yield op.error("should not have broadcast dimensions", "permutation_map")


@dialect.rule("vector.transfer_read", "vector.transfer_write")
def map_relates_base_and_vector(op: Op) -> Iterator[Problem]:
    """`permutation_map` takes the base's dimensions and gives a distinct one, or 0, for each of the vector's. The mask
    and `in_bounds` fit that map, and the vector's last dimension holds whole elements of the base.
    """
    base, vector = as_kind(op.type("base"), ShapedType), transferred_vector(op)
    permutation, element = op.require("permutation_map", AffineMap), base.element
    inner = element if isinstance(element, VectorType) else None
    if op.has("masked"):
        yield op.error("masked attribute has been removed. Use in_bounds instead.", "masked")
    if element is not vector.element and minor_width(op, vector) % (minor_width(op, element) or 1):
        yield op.error(f"{_MULTIPLE} {'minor 1-D vector of the source' if inner else 'source element type'}")
    if inner and inner.rank > vector.rank:
        yield op.error("requires source vector element and vector result ranks to match.")
    if len(permutation.results) != vector.rank - (inner.rank if inner else 0):
        message = "requires a permutation_map with result dims of the same rank as the vector type"
        yield op.error(message, "permutation_map")
    if inner and op.has("mask"):
        yield op.error("does not support masks with vector element type", "mask")
    if permutation.symbols:
        is_unused = not any(isinstance(part, Symbol) for result in permutation.results for part in result.walk())
        plain = AffineMap(permutation.dims, 0, permutation.results)
        fix = Fix.replace(Part("attribute", "permutation_map"), str(plain)) if is_unused else None
        yield op.error("requires permutation_map without symbols", "permutation_map", fix=fix)
    if permutation.dims != base.rank:
        yield op.error(
            "requires a permutation_map with input dims of the same rank as the source type", "permutation_map"
        )
    fault, mask = projection_fault(permutation), op.optional_type("mask")
    if mask and not fault and mask is not (expected := mask_type(vector, permutation)):
        yield op.error(f"inferred mask type ('{expected}') and mask operand type ('{mask}') don't match", "mask")
    if (count := len(op.array("in_bounds"))) != len(permutation.results):
        message = "expects the in_bounds attr of same rank as permutation_map results"
        # To claim nothing is always sound.
        claims = comma(["false"] * len(permutation.results))
        fix = Fix.replace(Part("attribute", "in_bounds"), f"[{claims}]")
        yield op.error(f"{message}: {permutation} vs inBounds of size: {count}", "in_bounds", fix=fix)
    stated = zip(permutation.results, op.array("in_bounds"), strict=True)
    if (Constant(0), FALSE) in stated and op.until(19):
        yield op.error("requires broadcast dimensions to be in-bounds", "in_bounds")
    if fault:
        yield op.error(fault, "permutation_map")


@dialect.rule("vector.transfer_read")
def padding_is_an_element(op: Op) -> Iterator[Problem]:
    """The padding value has the base's element type."""
    element, padding = as_kind(op.type("base"), ShapedType).element, op.type("padding")
    if isinstance(element, VectorType):
        if padding is not element:
            yield op.error("requires source element type and padding type to match.", "padding")
    elif isinstance(padding, ShapedType | ComplexType):
        yield op.error("requires valid padding vector elemental type", "padding")
    elif padding is not element:
        yield op.error("requires formal padding and source of the same elemental type", "padding")
