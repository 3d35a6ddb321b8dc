"""`pack` and `unpack`, which move between a tensor and its tiles. They were tensor's before they were linalg's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.shared.fixes import (
    integers_as,
)
from mlirls.dialects.shared.index_lists import static_values
from mlirls.dialects.shared.shapes import Size, shape_of, shapes_compatible, show_size
from mlirls.ir.attributes import DYNAMIC, IntegerAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import MemRefType, Shape, TensorType, element_or_self
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_TILES, _INNER, _OUTER = "static_inner_tiles", "inner_dims_pos", "outer_dims_perm"


def _known_tiles(op: Op) -> list[Size]:
    """With the values of the operands that are constants."""
    constants = (value.constant for value in op.values("inner_tiles"))
    values = (constant.value if isinstance(constant, IntegerAttr) else None for constant in constants)
    return [next(values, None) if size is None else size for size in static_values(op, _TILES)]


def _may_be_the_tiles(op: Op, sizes: Shape) -> bool:
    return all(size in (None, tile) for size, tile in zip(sizes, _known_tiles(op), strict=True))


def _are_distinct_dims(dims: Sequence[int], rank: int) -> bool:
    return len(set(dims)) == len(dims) and all(0 <= dim < rank for dim in dims)


def _tile_fault(op: Op, found: Shape, tiles: Shape) -> str:
    at = next(at for at, (size, tile) in enumerate(zip(found, tiles, strict=True)) if size != tile)
    size, fault = DYNAMIC if found[at] is None else found[at], "mismatch in inner tile sizes specified"
    if tiles[at] is None and op.since(TRUNK):
        return f"{fault} at index {at}: got static shape {size} but dynamic tile size"
    place = f"of tiled dimension in the packed type at index {at}"
    return f"{fault} and shaped {place}: got {size} != {show_size(tiles[at])}"


def packed_type_has_the_tiles(op: Op) -> Iterator[Problem]:
    """Each tile size is not zero and belongs to a dimension of its own. The packed shape is the number of tiles along
    each dimension, in the order of `outer_dims_perm`, and then the tile sizes.
    """
    plain_side, packed_side = ("source", "dest") if op.name.endswith(".pack") else ("dest", "source")
    plain, packed = shape_of(op.type(plain_side)), shape_of(op.type(packed_side))
    tiles, inner, outer, rank = static_values(op, _TILES), op.integers(_INNER), op.integers(_OUTER), len(plain)
    if tiles.count(None) > len(op.positions("inner_tiles")):
        yield op.error(f"expected {tiles.count(None)} dynamic tile sizes", _TILES)
    if 0 in tiles:
        yield op.error("invalid zero tile factor", _TILES, plain=True)
    for name, dims in ((_INNER, inner), (_OUTER, outer)):
        if not _are_distinct_dims(dims, rank):
            yield op.error(f"invalid {name} vector", name, plain=True)
    if len(outer) not in (0, rank):
        yield op.error("outer_dims_perm must be a permutation or empty", _OUTER, plain=True)
    if len(tiles) > rank:
        message = "tiling factors must be less than or equal to the input rank for pack or output rank for unpack"
        yield op.error(message, _TILES, plain=True)
    if len(tiles) != len(inner):
        yield op.error("tiling factors must equal the number of dimensions to tile", _TILES, plain=True)
    if len(packed) != rank + len(tiles):
        message = f"packed rank != (unpacked rank + num tiling factors), got {len(packed)} != {rank + len(tiles)}"
        yield op.error(message, packed_side, plain=True)
    if packed[rank:] != tiles and (op.since(20) or not _may_be_the_tiles(op, packed[rank:])):
        sizes = [size for size in packed[rank:] if size]
        fix = integers_as(op, _TILES, sizes) if len(sizes) == len(tiles) and None not in tiles else None
        yield op.error(_tile_fault(op, packed[rank:], tiles), _TILES, plain=True, fix=fix)
    counts = list(plain)
    for dim, tile in zip(inner, tiles, strict=True):
        size = plain[dim]
        counts[dim] = None if size is None or tile is None else -(-size // tile)
    shape = (*(counts[dim] for dim in outer or range(rank)), *tiles)
    if not shapes_compatible(shape, packed) and op.since(22):
        found = op.type(packed_side)
        kind = MemRefType if isinstance(found, MemRefType) else TensorType
        expected = kind(shape, element_or_self(op.type(plain_side)))
        message = f"expected '{expected}' for the packed domain value, got '{found}'"
        yield op.error(message, op.type_part(packed_side), plain=True)
    if any(least is not None and size is not None and least > size for least, size in zip(shape, packed, strict=True)):
        needed = TensorType(shape, element_or_self(op.type(plain_side)))
        message = f"the shape of output is not large enough to hold the packed data. Expected at least '{needed}'"
        yield op.error(f"{message}, got '{op.type(packed_side)}'", op.type_part(packed_side), plain=True)
    if 0 in _known_tiles(op) and op.until(BASE):
        yield op.error("invalid zero tile factor", _TILES, plain=True)


def partial_tiles_are_padded(op: Op) -> Iterator[Problem]:
    """Either the tiles divide their dimensions evenly, or there is a `padding_value` of the source's element type."""
    source, packed, element = shape_of(op.type("source")), shape_of(op.type("dest")), element_or_self(op.type("source"))
    if padding := op.optional_type("padding_value"):
        if padding is not element:
            yield op.error(f"expected padding_value has '{element}' but got: '{padding}'", "padding_value")
        return
    counts = dict(zip(op.integers(_OUTER) or range(len(source)), packed, strict=False))
    for dim, tile in zip(op.integers(_INNER), _known_tiles(op), strict=True):
        size, divisor = source[dim], tile or counts[dim]
        if size and divisor and size % divisor:
            yield op.error(
                "invalid tile factor or output size provided. Only full tiles are supported when "
                "padding_value is not set",
                _TILES,
            )
