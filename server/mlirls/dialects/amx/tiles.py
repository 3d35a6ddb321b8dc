"""The tile type, and the limits of the registers that hold one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from mlirls.dialects.amx import dialect
from mlirls.dialects.shared.shapes import as_kind, bit_width, check_index_count, has_unit_last_stride, shape_of
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import BF16, F16, F32, I8, I32, DialectType, FloatType, MemRefType, Type, VectorType
from mlirls.syntax.reader import Reader
from mlirls.verify.view import Op

_MOST_ROWS = 16
_MOST_ROW_BITS = 512
_WORD_BITS = 32
_FP8 = (FloatType("f8E4M3FN"), FloatType("f8E5M2"))
_PRODUCTS = ((BF16, BF16, F32), (F16, F16, F32), (I8, I8, I32), *((a, b, F32) for a in _FP8 for b in _FP8))

dialect.carries_over("amx.tile_load", "amx.tile_store")


def read_tile(name: str, p: Reader) -> Type:
    """`<16x32xbf16>`."""
    p.expect("<")
    shape, element = p.dimensions(allow_dynamic=False), p.read_type()
    p.expect(">")
    return p.values.make_type(name, f"<{'x'.join(map(str, (*shape, element)))}>", shape=shape, elementType=element)


dialect.type_syntax("amx.tile", since=20)(partial(read_tile, "amx.tile"))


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


@dialect.rule("amx.tile_zero")
def tile_fits_a_register(op: Op) -> Iterator[Problem]:
    yield from _check_size(op, "res")


@dialect.rule("amx.tile_load", "amx.tile_store")
def memory_has_rows(op: Op) -> Iterator[Problem]:
    yield from check_index_count(op, "base", "indices", "requires {rank} indices")
    yield from _check_size(op, "res" if op.result_types else "val")
    if not op.has("stride") and op.since(21):
        memory = as_kind(op.type("base"), MemRefType)
        if len(shape_of(memory)) < 2:
            yield op.error("requires at least 2D memref", "base")
        if not has_unit_last_stride(memory):
            yield op.error("requires memref with unit innermost stride", "base")


@dialect.rule("amx.tile_mulf", "amx.tile_muli")
def tiles_multiply(op: Op) -> Iterator[Problem]:
    """The columns of both factors count in words, which pack two 16-bit elements or four bytes."""
    groups = ("lhs", "rhs", "acc")
    for group in groups:
        yield from _check_size(op, group)
    (a_rows, a_columns, a), (b_rows, b_columns, b), (rows, columns, total) = (_tile(op, group) for group in groups)
    packed = 2 if op.name.endswith("mulf") and a not in _FP8 else 4
    if (a_rows, a_columns // packed, b_columns // packed) != (rows, b_rows, columns):
        yield op.error(f"bad mult shape: {rows} x {columns} x {a_columns // packed}")
    if (a, b, total) not in _PRODUCTS:
        yield op.error("unsupported type combination")
