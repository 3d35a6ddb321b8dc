"""The rules of the gpu ops that allocate, copy, load and store, and of matrix multiplication."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.gpu import dialect
from mlirls.dialects.gpu.kernels import address_space
from mlirls.dialects.shared.shapes import as_kind, has_unit_last_stride, shape_of, types_have_compatible_shapes
from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import StridedLayoutAttr
from mlirls.ir.problems import Fix, Part, Problem, Undecided
from mlirls.ir.types import DialectType, MemRefType, element_or_self
from mlirls.verify.view import Op


@dialect.rule("gpu.alloc")
def alloc_operands_fit_the_memref(op: Op) -> Iterator[Problem]:
    """There is a size for each dynamic dimension of the memref, and a symbol operand for each symbol of its layout."""
    memref = as_kind(op.type("memref"), MemRefType)
    sizes, expected = len(op.types("dynamicSizes")), shape_of(memref).count(None)
    if sizes != expected:
        yield op.error(f"incorrect number of dynamic sizes, has {sizes}, expected {expected}", "memref")
    layout = memref.layout
    if isinstance(layout, StridedLayoutAttr):
        symbols = (*layout.strides, layout.offset).count(None)
    elif layout is None or isinstance(layout, AffineMap):
        symbols = layout.symbols if layout else 0
    else:
        raise Undecided
    if len(op.types("symbolOperands")) != symbols:
        yield op.error("symbol operand count does not equal memref symbol count", "memref")


@dialect.rule("gpu.memcpy")
def source_and_target_are_alike(op: Op) -> Iterator[Problem]:
    """The source and the destination have one element type and compatible shapes."""
    source, target = op.type("src"), op.type("dst")
    if element_or_self(source) is not element_or_self(target):
        yield op.error("arguments have incompatible element type", op.type_part("src"))
    if not types_have_compatible_shapes(source, target):
        yield op.error("arguments have incompatible shape", op.type_part("src"))


@dialect.rule("gpu.dynamic_shared_memory")
def result_is_workgroup_bytes(op: Op) -> Iterator[Problem]:
    """The result is a `memref<?xi8>` in the workgroup's address space."""
    memref, place = as_kind(op.result_type, MemRefType), Part("result_type", 0)
    expected = "memref<?xi8, #gpu.address_space<workgroup>>"
    if address_space(memref) != "workgroup":
        yield op.error("address space must be address_space<workgroup>", place, fix=Fix.replace(place, expected))
    if memref.element_count is not None:
        yield op.error(f"result memref type must be {expected}", place, fix=Fix.replace(place, expected))


@dialect.rule("gpu.subgroup_mma_load_matrix")
def loaded_rows_are_contiguous(op: Op) -> Iterator[Problem]:
    """The memref's last dimension has stride 1."""
    if not has_unit_last_stride(as_kind(op.type("srcMemref"), MemRefType)):
        yield op.error("expected source memref most minor dim must have unit stride", "srcMemref", plain=True)


@dialect.rule("gpu.subgroup_mma_store_matrix")
def an_accumulator_is_stored_in_contiguous_rows(op: Op) -> Iterator[Problem]:
    """The stored matrix is a `"COp"`, and the memref's last dimension has stride 1."""
    if not has_unit_last_stride(as_kind(op.type("dstMemref"), MemRefType)):
        yield op.error("expected destination memref most minor dim must have unit stride", "dstMemref", plain=True)
    if as_kind(op.type("src"), DialectType)["operand"] != "COp":
        yield op.error("expected the operand matrix being stored to have 'COp' operand type", "src", plain=True)


@dialect.rule("gpu.subgroup_mma_compute")
def matrices_can_be_multiplied(op: Op) -> Iterator[Problem]:
    """The operands are an M by K `"AOp"`, a K by N `"BOp"` and an M by N `"COp"`, in that order."""
    matrices = [as_kind(type, DialectType) for type in op.operand_types]
    if [matrix["operand"] for matrix in matrices] != ["AOp", "BOp", "COp"]:
        yield op.error("operands must be in the order AOp, BOp, COp", plain=True)
    (rows, inner), (other_inner, columns), accumulator = (matrix["shape"] for matrix in matrices)
    if inner != other_inner or accumulator != (rows, columns):
        yield op.error("operand shapes do not satisfy matmul constraints", plain=True)
