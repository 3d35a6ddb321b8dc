"""The ops keep the syntax and the rules that they had under their earlier names."""

from functools import partial

from mlirls.dialects.amx.tiles import memory_has_rows, read_tile, tile_fits_a_register, tiles_multiply
from mlirls.dialects.x86 import dialect
from mlirls.dialects.x86vector.masks import one_source_fills_the_rest
from mlirls.ir.versions import TRUNK

dialect.type_syntax("x86.amx.tile", since=TRUNK)(partial(read_tile, "x86.amx.tile"))
dialect.rule("x86.amx.tile_zero", since=TRUNK)(tile_fits_a_register)
dialect.rule("x86.amx.tile_load", "x86.amx.tile_store", since=TRUNK)(memory_has_rows)
dialect.rule("x86.amx.tile_mulf", "x86.amx.tile_muli", since=TRUNK)(tiles_multiply)
dialect.rule("x86.avx512.mask.compress", since=TRUNK)(one_source_fills_the_rest)
