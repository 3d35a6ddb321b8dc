"""Matrix products by a warp or by a group of warps."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.nvgpu import dialect
from mlirls.dialects.shared.literals import number_fix
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import as_kind, bit_width, shape_of, show_size
from mlirls.ir.problems import Problem
from mlirls.ir.types import BF16, F16, F32, F64, DialectType, FloatType, IntegerType, ShapedType, Type, VectorType
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_WARP_SIZE = 32
_TILE_SIDE = 8
_GROUP_ROWS = 64
_TF32 = FloatType("tf32")
_FP8 = (FloatType("f8E5M2"), FloatType("f8E4M3FN"))


def _is_integer(type: Type, *widths: int) -> bool:
    return isinstance(type, IntegerType) and type.width in widths


@dialect.rule("nvgpu.mma.sp.sync")
def selector_picks_a_half(op: Op) -> Iterator[Problem]:
    """The sparsity selector is 0 or 1."""
    if op.integer("sparsitySelector") not in (0, 1):
        fix = number_fix(op, "sparsitySelector", 0, 1)
        yield op.error("sparsity selector should be 0 or 1", "sparsitySelector", fix=fix)


@dialect.rule("nvgpu.mma.sync", "nvgpu.mma.sp.sync")
def fragments_are_whole_tiles(op: Op) -> Iterator[Problem]:
    """The element type is supported, and each operand is a thread's share of its matrix in `mmaShape`: a row for each
    tile of 8 by 8 by 128 bits, or half as many for a sparse A. Only `f32` has `tf32Enabled`."""
    fragments = {name: as_kind(op.type(f"matrix{name}"), VectorType) for name in "ABC"}
    element, is_sparse = fragments["A"].element, op.name == "nvgpu.mma.sp.sync"
    if len(op.integers("mmaShape")) != 3 and op.since(TRUNK):
        yield op.error("mmaShape must have exactly 3 elements", "mmaShape")
    if is_sparse and element == F64:
        yield op.error("f64 is not supported for sparse mode", "matrixA", plain=True)
    is_supported = element in (F16, BF16, F32, F64) or _is_integer(element, 4, 8)
    if not is_supported and (element not in _FP8 or op.until(BASE)):
        types = "i4,i8,f16,bf16,tf32,f64" + ",f8E4M3FN,f8E5M2" * op.since(TRUNK)
        message = f"expected input data type ({types}) supported by {op.name}"
        yield op.error(message, "matrixA", plain=True)
    for name, fragment in fragments.items():
        if fragment.rank != 2:
            yield op.error(f"matrix{name} must be 2 dimensional vector", f"matrix{name}", plain=True)
    if len(sizes := op.integers("mmaShape")) < 3:
        yield op.error("expected mmaShape to hold the three sizes m, n and k", "mmaShape")
    m, n, k = sizes[:3]
    thinning = {"A": 2 if is_sparse else 1, "B": 1, "C": 1}
    for name, count in (("A", m * k), ("B", k * n), ("C", m * n)):
        if fragments[name].element_count * _WARP_SIZE != count // thinning[name]:
            yield op.error(f"expected {count} warp-wide matrix {name} elements", f"matrix{name}")
    if op.has("tf32Enabled") and element != F32:
        yield op.error("expected tf32 tensor cores only for F32 operands", "tf32Enabled")
    packed = max(1, 32 // (bit_width(element) or 32))
    m, n, k = m // _TILE_SIDE, n // _TILE_SIDE, k // (4 * packed)
    for name, tiles, columns in (("A", m * k, packed), ("B", k * n, packed), ("C", m * n, 2)):
        if fragments[name].shape != (tiles // thinning[name], columns):
            yield op.error(f"expected matrix {name} to be shaped ({tiles} x {columns})", f"matrix{name}")


def _matrix(op: Op, group: str) -> ShapedType:
    """What a descriptor or an accumulator holds."""
    return as_kind(as_kind(op.type(group), DialectType).params[0][1], ShapedType)


def _accumulates(total: Type, a: Type, b: Type) -> bool:
    if isinstance(a, IntegerType):
        return a.width in (1, 16) and _is_integer(b, a.width) and _is_integer(total, 32)
    if a == _TF32:
        return b == _TF32 and total == F32
    return total in (F16, F32) and (b in _FP8 if a in _FP8 else a == b and a in (F16, BF16))


def _has_supported_columns(columns: int | None, element: Type) -> bool:
    if not columns or columns > 256 or columns % 8:
        return False
    if _is_integer(element, 1, 8):
        return columns <= 32 or columns % 16 == 0
    return element in (F16, BF16, F32, _TF32, *_FP8)


@dialect.rule("nvgpu.warpgroup.mma")
def group_matrices_multiply(op: Op) -> Iterator[Problem]:
    """An M by K and a K by N matrix add to an M by N one, which has the result's type. The hardware supports their
    element types, N and the transposition."""
    if op.has("transposeA") and not op.has("transposeB"):
        message = "supports non-transpose A (Row Major) and transpose B (Column Major) for the time being "
        yield op.error(message, "transposeA")
    a, b, c = (_matrix(op, group) for group in ("descriptorA", "descriptorB", "matrixC"))
    if c != _matrix(op, "matrixD"):
        fix = with_type(op, op.type("matrixC"))
        yield op.error("type of matrix C and matrix D must be the same", "matrixD", fix=fix)
    if not a.rank == b.rank == c.rank == 2:
        yield op.error("has matrices A, B, C and D, they must be 2 dimensional")
    (a_rows, a_columns), (b_rows, b_columns), (c_rows, c_columns) = (map(show_size, shape_of(x)) for x in (a, b, c))
    if a_columns != b_rows:
        yield op.error(f"2nd dim matrix-A ({a_columns})!= 1st dim matrix-B ({b_rows} )", "descriptorB")
    if a_rows != c_rows:
        yield op.error(f"1st dim matrix-A ( {a_rows} )!= 1st dim matrix-C ( {c_rows} )", "matrixC")
    if b_columns != c_columns:
        yield op.error(f"2nd dim matrix-B ( {b_columns} ) != 2nd dim matrix-C ( {c_columns} )", "matrixC")
    product = f"'{c.element}' += '{a.element}' * '{b.element}'"
    if not _accumulates(c.element, a.element, b.element):
        yield op.error(f"{product}, it is not supported.")
    if not _has_supported_columns(shape_of(b)[1], a.element):
        yield op.error(f"has input type '{b}' n is set to {b_columns}, it is not supported", "descriptorB")
    if c.element != F32 and a.element not in (F16, BF16):
        yield op.error(f"hit a limitation: {product}, it is not supported yet")


@dialect.rule("nvgpu.warpgroup.mma.store")
def accumulator_fills_the_memref(op: Op) -> Iterator[Problem]:
    """The accumulator holds `f32`, and has the memref's rows and columns."""
    result, target = _matrix(op, "matrixD"), as_kind(op.type("dstMemref"), ShapedType)
    if result.element != F32:
        yield op.error("hit a limitation: only f32 results for the time being", "matrixD")
    if shape_of(result)[:2] != shape_of(target)[:2]:
        columns, written = (
            "".join(f"[{show_size(size)}]" for size in sizes) for sizes in (shape_of(result)[1:2], shape_of(target)[:2])
        )
        yield op.error(
            f"results ['{result}']{columns} values. "
            f"However, destination memref{written}  does not have same size as results",
            "dstMemref",
        )


@dialect.rule("nvgpu.warpgroup.mma.init.accumulator")
def accumulator_has_a_supported_shape(op: Op) -> Iterator[Problem]:
    """The rows are a multiple of 64, and the columns a multiple of 8 up to 256 that the element type supports."""
    matrix = _matrix(op, "matrixC")
    rows, columns = (*shape_of(matrix), None, None)[:2]
    if not rows or rows % _GROUP_ROWS or not _has_supported_columns(columns, matrix.element):
        yield op.error(
            f"has type '{matrix}'. It does not fit into warp-group level (wgmma) matrix multiplication instruction "
            "(or not supported yet)",
            "matrixC",
        )
