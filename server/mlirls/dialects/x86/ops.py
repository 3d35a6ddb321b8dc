"""The ops keep the syntax and the rules that they had under their earlier names."""

from functools import partial

from mlirls.dialects.shared.x86 import (
    compress_has_one_filler,
    read_tile,
    tile_fits_a_register,
    tile_memory_has_rows,
    tiles_multiply,
)
from mlirls.dialects.x86 import dialect
from mlirls.ir.versions import TRUNK

dialect.type_syntax("x86.amx.tile", since=TRUNK)(partial(read_tile, "x86.amx.tile"))
dialect.rule("x86.amx.tile_zero", since=TRUNK)(tile_fits_a_register)
dialect.rule("x86.amx.tile_load", "x86.amx.tile_store", since=TRUNK)(tile_memory_has_rows)
dialect.rule("x86.amx.tile_mulf", "x86.amx.tile_muli", since=TRUNK)(tiles_multiply)
dialect.rule("x86.avx512.mask.compress", since=TRUNK)(compress_has_one_filler)
