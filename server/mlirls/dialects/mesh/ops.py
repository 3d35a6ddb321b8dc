"""The syntax and the rules of `shard`, under their older names."""

from __future__ import annotations

from mlirls.dialects.mesh import dialect
from mlirls.dialects.registry import Registry
from mlirls.dialects.shard.grids import read_grid_shape
from mlirls.syntax.reader import Reader

dialect.directive("DimensionList")(read_grid_shape)

for name, rules in Registry().hooks("shard").op_rules.items():
    older = name.replace("shard.", "mesh.").replace("grid", "mesh")
    dialect.renamed({"grid": "mesh", "grid_axes": "mesh_axes"}, older)
    for rule in rules:
        dialect.rule(older)(rule.check)


@dialect.parameter("mesh.shard.partial_axes")
def axes(p: Reader) -> tuple[int, ...]:
    return tuple(p.separated(lambda: p.integer(16)))
