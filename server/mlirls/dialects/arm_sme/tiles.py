"""The number that tile allocation gives an op."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.arm_sme import dialect
from mlirls.ir.attributes import IntegerAttr
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import I32
from mlirls.verify.view import Op


@dialect.trait_rule("ArmSMETileOpInterface")
def tile_id_is_an_i32(op: Op) -> Iterator[Problem]:
    """A `tile_id` is an `i32`."""
    tile = op.attributes.get("tile_id")
    if isinstance(tile, IntegerAttr) and tile.type != I32:
        fix = Fix.replace(Part("attribute", "tile_id"), f"{tile.value} : i32")
        yield op.error("tile ID should be a 32-bit signless integer", "tile_id", fix=fix)
