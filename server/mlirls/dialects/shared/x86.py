"""The tiles and masks of x86, which trunk's `x86` took over from `amx` and `x86vector`."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.shapes import as_kind, bit_width, check_index_count, has_unit_last_stride, shape_of
from mlirls.ir.attributes import type_of
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import BF16, F16, F32, I8, I32, DialectType, FloatType, MemRefType, Type, VectorType
from mlirls.syntax.reader import Reader
from mlirls.verify.view import Op

_MOST_ROWS = 16
_MOST_ROW_BITS = 512
_WORD_BITS = 32
_FP8 = (FloatType("f8E4M3FN"), FloatType("f8E5M2"))
_PRODUCTS = ((BF16, BF16, F32), (F16, F16, F32), (I8, I8, I32), *((a, b, F32) for a in _FP8 for b in _FP8))


def read_tile(name: str, p: Reader) -> Type:
    """`<16x32xbf16>`."""
    p.expect("<")
    shape, element = p.dimensions(allow_dynamic=False), p.read_type()
    p.expect(">")
    return p.values.make_type(name, f"<{'x'.join(map(str, (*shape, element)))}>", shape=shape, elementType=element)


def _tile(op: Op, group: str) -> tuple[int, int, Type]:
    """Its rows, columns and element type. In MLIR 19 a tile is a vector."""
    tile = op.type(group)
    if isinstance(tile, VectorType):
        shape, element = tile.shape, tile.element
    else:
        shape, element = (as_kind(tile, DialectType)[name] for name in ("shape", "elementType"))
    if len(shape) < 2:
        raise Undecided
    return shape[0], shape[1], element


def _check_size(op: Op, group: str) -> Iterator[Problem]:
    rows, columns, element = _tile(op, group)
    bits = columns * (bit_width(element) or 0)
    if rows > _MOST_ROWS:
        yield op.error(f"bad row height: {rows}", op.type_part(group))
    if bits > _MOST_ROW_BITS or bits % _WORD_BITS:
        yield op.error(f"bad column width: {bits // 8}", op.type_part(group))


def tile_fits_a_register(op: Op) -> Iterator[Problem]:
    """A tile has at most 16 rows, each of whole 32-bit words and at most 64 bytes."""
    yield from _check_size(op, "res")


def tile_memory_has_rows(op: Op) -> Iterator[Problem]:
    """The tile fits a register, and the memref has an index for each dimension and rows to step through."""
    yield from check_index_count(op, "base", "indices", "requires {rank} indices")
    yield from _check_size(op, "res" if op.result_types else "val")
    if not op.has("stride") and op.since(21):
        memory = as_kind(op.type("base"), MemRefType)
        if len(shape_of(memory)) < 2:
            yield op.error("requires at least 2D memref", "base")
        if not has_unit_last_stride(memory):
            yield op.error("requires memref with unit innermost stride", "base")


def tiles_multiply(op: Op) -> Iterator[Problem]:
    """Each tile fits a register, the shapes multiply, and the hardware has a product of these element types."""
    # The columns of both factors count in words, which pack two 16-bit elements or four bytes.
    groups = ("lhs", "rhs", "acc")
    for group in groups:
        yield from _check_size(op, group)
    (a_rows, a_columns, a), (b_rows, b_columns, b), (rows, columns, total) = (_tile(op, group) for group in groups)
    packed = 2 if op.name.endswith("mulf") and a not in _FP8 else 4
    if (a_rows, a_columns // packed, b_columns // packed) != (rows, b_rows, columns):
        yield op.error(f"bad mult shape: {rows} x {columns} x {a_columns // packed}")
    if (a, b, total) not in _PRODUCTS:
        yield op.error("unsupported type combination")


def compress_has_one_filler(op: Op) -> Iterator[Problem]:
    """At most one of `src` and `constant_src` fills the other lanes, and it has the result's type."""
    if op.has("src") and op.has("constant_src"):
        yield op.error("cannot use both src and constant_src", "constant_src", plain=True)
    for name, type in (("src", op.optional_type("src")), ("constant_src", type_of(op.attr("constant_src")))):
        if type not in (None, op.result_type):
            yield op.error(f"failed to verify that {name} and dst have same type", name, plain=True)
