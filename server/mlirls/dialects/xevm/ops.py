"""Block loads, stores and prefetches, and the matrix product. MLIR does not verify a `#xevm.target` that it parses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlirls.dialects.shared.literals import number_fix
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import as_kind, bit_width
from mlirls.dialects.xevm import dialect
from mlirls.ir.attributes import IntegerAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import VectorType
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

Choices = range | tuple[int, ...]

_SUBGROUP_SIZE = 16
_BITS = "elem_size_in_bits"


class Tile(NamedTuple):
    """What the hardware can do for one size of element."""

    heights: Choices
    widths: Choices
    blocks: Choices
    longest_row: int | None = None


def _between(least: int, most: int) -> range:
    return range(least, most + 1)


_PLAIN_LOADS = {
    8: Tile(_between(1, 32), _between(4, 64), (1, 2, 4), 64),
    16: Tile(_between(1, 32), _between(2, 32), (1, 2, 4), 32),
    32: Tile(_between(1, 32), _between(1, 16), (1, 2), 16),
    64: Tile(_between(1, 32), _between(1, 8), (1,)),
}
_TRANSPOSED_LOADS = {32: Tile(_between(1, 32), _between(1, 8), (1,)), 64: Tile((8,), (1, 2, 4), (1,))}
_PACKED_LOADS = {
    8: Tile(_between(4, 32), _between(4, 16), (1, 2, 4)),
    16: Tile(_between(2, 32), _between(2, 16), (1, 2, 4), 32),
}
_STORES = {bits: Tile(_between(1, 8), tile.widths, (1,)) for bits, tile in _PLAIN_LOADS.items()}
_EXACT_WIDTHS = {
    "xevm.blockstore2d": {8: (16, 32), 16: (16,), 32: (16,)},
    "xevm.blockprefetch2d": {8: (16, 32), 16: (16,), 32: (8, 16)},
}
_ANY_ELEMENT = f"expecting {_BITS} to be 8, 16, 32, or 64"


def _spell(choices: Choices) -> str:
    if isinstance(choices, range):
        return f"between {choices[0]} and {choices[-1]}"
    *others, last = map(str, choices)
    return f"{', '.join(others)}{',' * (len(others) > 1)} or {last}" if others else last


def _check_choice(op: Op, name: str, choices: Choices, shown: str = "") -> Iterator[Problem]:
    if op.integer(name) not in choices:
        fix = None if name == _BITS else number_fix(op, name, *choices)
        yield op.error(f"expecting {shown or name} to be {_spell(choices)}", name, fix=fix)


def _check_tile(op: Op, tiles: dict[int, Tile], unsupported: str) -> Iterator[Problem]:
    bits = op.integer(_BITS)
    if (tile := tiles.get(bits)) is None:
        yield op.error(unsupported, _BITS)
        return
    yield from _check_choice(op, "tile_height", tile.heights)
    yield from _check_choice(op, "tile_width", tile.widths)
    if "v_blocks" in op.definition.attributes:
        yield from _check_choice(op, "v_blocks", tile.blocks)
    if tile.longest_row and op.integer("tile_width") * op.integer("v_blocks") > tile.longest_row:
        message = f"tile_width * v_blocks should be less than or equal to {tile.longest_row} for {bits} bit elements"
        yield op.error(message, "v_blocks")


@dialect.rule("xevm.blockload2d")
def loaded_tile_fills_the_result(op: Op) -> Iterator[Problem]:
    """The result is one of 16 lanes' share of the tiles, whose sizes the hardware can load. A load is transposed or
    packed, but not both."""
    result = as_kind(op.result_type, VectorType)
    width = bit_width(result.element) or 0
    size = result.element_count * width
    tile_bits = op.integer(_BITS) * op.integer("tile_height") * op.integer("tile_width") * op.integer("v_blocks")
    if size != (expected := tile_bits % 2**32 // _SUBGROUP_SIZE):
        fix = (
            with_type(op, VectorType((expected // width,), result.element))
            if width and expected and not expected % width
            else None
        )
        yield op.error(
            f"result size of {size} bits does not match the expected size of {expected} bits", "res", fix=fix
        )
    if op.flag("transpose") and op.flag("pack_register"):
        yield op.error("transpose and pack_register are mutually exclusive", "transpose")
    elif op.flag("transpose"):
        yield from _check_tile(op, _TRANSPOSED_LOADS, "transpose is only supported for 32 and 64 bit elements")
    elif op.flag("pack_register"):
        yield from _check_tile(op, _PACKED_LOADS, "pack_register is only supported for 8 and 16 bit elements")
    else:
        yield from _check_tile(op, _PLAIN_LOADS, _ANY_ELEMENT)


@dialect.rule("xevm.blockstore2d")
def stored_tile_is_supported(op: Op) -> Iterator[Problem]:
    """The tile has at most 8 rows, each of 4 to 64 bytes."""
    return _check_tile(op, _STORES, _ANY_ELEMENT)


@dialect.rule("xevm.blockload2d", "xevm.blockstore2d", "xevm.blockprefetch2d")
def sizes_are_powers_of_two(op: Op) -> Iterator[Problem]:
    """An element has 8, 16 or 32 bits. The tile's height is a power of two up to 32, and `v_blocks` one up to 8."""
    yield from _check_choice(op, _BITS, (8, 16, 32), f"'{_BITS}'")
    yield from _check_choice(op, "tile_height", (1, 2, 4, 8, 16, 32))
    if "v_blocks" in op.definition.attributes:
        yield from _check_choice(op, "v_blocks", (1, 2, 4, 8))


@dialect.rule(*_EXACT_WIDTHS)
def tile_is_as_wide_as_a_subgroup(op: Op) -> Iterator[Problem]:
    """The tile is 16 elements wide. It may also be 32 wide for bytes, and 8 wide in a prefetch of 32-bit elements."""
    bits = op.integer(_BITS)
    if op.integer("tile_width") not in (widths := _EXACT_WIDTHS[op.name][bits]):
        fix = number_fix(op, "tile_width", *widths)
        yield op.error(f"tile_width for {bits} bit elements should be equal to {_spell(widths)}", "tile_width", fix=fix)


@dialect.rule("xevm.blockload2d")
def registers_hold_whole_words(op: Op) -> Iterator[Problem]:
    """A load of 32-bit or packed elements gives 32-bit ones, and a packed tile is 16 wide."""
    is_packed = op.flag("pack_register")
    if (is_packed or op.integer(_BITS) == 32) and bit_width(as_kind(op.result_type, VectorType).element) != 32:
        yield op.error("expecting result element type to be 32 bits", "res")
    if is_packed and op.integer("tile_width") != _SUBGROUP_SIZE:
        message = "tile_width when pack_register is true should be equal to subgroup size (16 elements)"
        yield op.error(message, "tile_width")


@dialect.rule("xevm.blockload2d", "xevm.blockstore2d", "xevm.blockprefetch2d")
def pitch_covers_the_width(op: Op) -> Iterator[Problem]:
    """The base's pitch is at least its width."""
    width, pitch = op.value("base_width").constant, op.value("base_pitch").constant
    if isinstance(width, IntegerAttr) and isinstance(pitch, IntegerAttr) and pitch.value < width.value:
        yield op.error("4th operand (base pitch) should be >= 2nd operand (base width)", "base_pitch")


@dialect.rule("xevm.blockload", "xevm.blockstore")
def block_has_a_supported_length(op: Op) -> Iterator[Problem]:
    """A vector has 2, 4 or 8 elements, or 16 if they are bytes."""
    group = "res" if op.result_types else "val"
    if not isinstance(block := op.type(group), VectorType):
        return
    if bit_width(block.element) == 8:
        if block.element_count not in (2, 4, 8, 16):
            yield op.error("vector size must be 2, 4, 8 or 16 for 8-bit element type", group)
    elif block.element_count not in (2, 4, 8):
        yield op.error("vector size must be 2, 4 or 8 for element type > 8 bits", group)


@dialect.rule("xevm.mma_mx", since=TRUNK)
@dialect.rule("xevm.mma")
def accumulator_has_the_result_type(op: Op) -> Iterator[Problem]:
    """The accumulator has the result's type."""
    if op.optional_type("c") not in (None, op.result_type):
        yield op.error("type of C operand must match result type", "c", fix=with_type(op, op.type("c")))


@dialect.rule("xevm.truncf", "xevm.extf", since=TRUNK)
def vector_converts_to_a_vector(op: Op) -> Iterator[Problem]:
    """A vector is converted to a vector."""
    if isinstance(op.type("src"), VectorType) and not isinstance(op.result_type, VectorType):
        yield op.error("both src and dst should be vector types or both should be scalar types", "dst")
