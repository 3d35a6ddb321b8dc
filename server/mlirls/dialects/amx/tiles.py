"""The tile type, and the ops that make, move and multiply tiles."""

from functools import partial

from mlirls.dialects.amx import dialect
from mlirls.dialects.shared.x86 import read_tile, tile_fits_a_register, tile_memory_has_rows, tiles_multiply

dialect.carries_over("amx.tile_load", "amx.tile_store")
dialect.unconstrained["!amx.tile"] = 21
dialect.type_syntax("amx.tile", since=20)(partial(read_tile, "amx.tile"))
dialect.rule("amx.tile_zero")(tile_fits_a_register)
dialect.rule("amx.tile_load", "amx.tile_store")(tile_memory_has_rows)
dialect.rule("amx.tile_mulf", "amx.tile_muli")(tiles_multiply)
